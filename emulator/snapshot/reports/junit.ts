import { explainFailures, hasFailed, type ScenarioResult } from "../results.ts";
import { escapeMarkup } from "./markup.ts";

/** The paths of a scenario's images, as the CI server should look for them. */
export type Attachments = (result: ScenarioResult) => string[];

/** A test case for each scenario. One that could not be run is an `<error>`. */
export function junitReport(results: readonly ScenarioResult[], attachmentsOf: Attachments = () => []): string {
  const errors = results.filter(({ unusable }) => unusable).length;
  const failures = results.filter(hasFailed).length - errors;
  const time = seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = `name="gbmeta" tests="${results.length}" failures="${failures}" errors="${errors}" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...results.flatMap((result) => testCase(result, attachmentsOf(result))),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function testCase(result: ScenarioResult, attachments: string[]): string[] {
  const name = escapeMarkup(result.name);
  const lines = [
    `    <testcase name="${name}" classname="gbmeta" file="${name}" time="${seconds(result.durationMs)}">`,
  ];
  if (hasFailed(result)) {
    const tag = result.unusable ? "error" : "failure";
    const text = escapeMarkup(explainFailures(result));
    lines.push(`      <${tag} message="${text.split("\n", 1)[0]}">${text}</${tag}>`);
  }
  // GitLab and Jenkins attach whatever file such a line names, so a game may not print one.
  const output = [...attachments.map((path) => `[[ATTACHMENT|${path}]]\n`), defuseAttachments(result.printed)].join("");
  if (output) lines.push(`      <system-out>${escapeMarkup(output)}</system-out>`);
  if (result.warnings.length > 0) {
    lines.push(`      <system-err>${escapeMarkup(defuseAttachments(result.warnings.join("\n")))}</system-err>`);
  }
  return [...lines, "    </testcase>"];
}

function defuseAttachments(text: string): string {
  return text.replaceAll("[[ATTACHMENT|", "[[ATTACHMENT |");
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
