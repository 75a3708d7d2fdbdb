import { explainFailures, hasFailed, type ScenarioResult } from "../results.ts";
import { escapeMarkup } from "./markup.ts";

/** A test case for each scenario. One that could not be run is an `<error>`. */
export function junitReport(results: readonly ScenarioResult[]): string {
  const errors = results.filter(({ unusable }) => unusable).length;
  const failures = results.filter(hasFailed).length - errors;
  const time = seconds(results.reduce((sum, { durationMs }) => sum + durationMs, 0));
  const totals = `name="gbmeta" tests="${results.length}" failures="${failures}" errors="${errors}" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...results.flatMap(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function testCase(result: ScenarioResult): string[] {
  const name = escapeMarkup(result.name);
  const lines = [
    `    <testcase name="${name}" classname="gbmeta" file="${name}" time="${seconds(result.durationMs)}">`,
  ];
  if (hasFailed(result)) {
    const tag = result.unusable ? "error" : "failure";
    const text = escapeMarkup(explainFailures(result));
    lines.push(`      <${tag} message="${text.split("\n", 1)[0]}">${text}</${tag}>`);
  }
  if (result.printed) lines.push(`      <system-out>${escapeMarkup(result.printed)}</system-out>`);
  if (result.warnings.length > 0) {
    lines.push(`      <system-err>${escapeMarkup(result.warnings.join("\n"))}</system-err>`);
  }
  return [...lines, "    </testcase>"];
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
