import { hasFailed, type ScenarioResult } from "../../snapshot/results.ts";
import { log } from "../terminal/log.ts";
import type { ReportFolder } from "./report-folder.ts";

const MAX_FAILURES_SHOWN = 10;
const INDENT = "      ";

/** A scenario's verdict, as soon as it has one. */
export function logResult(result: ScenarioResult): void {
  if (hasFailed(result)) log(`FAIL  ${result.name}`, "red");
  else log(`ok    ${result.name}`);
  if (result.repair && !hasFailed(result)) log(indent(result.repair), "green");
  for (const { verb, path } of result.changes) log(indent(`${verb} ${path}`), "green");
  for (const warning of result.warnings) log(indent(`warning: ${warning}`), "yellow");
}

/** Why a scenario failed, and where its images are. What kept one from running is an error message, on stderr. */
export function logFailures(result: ScenarioResult, report: ReportFolder): void {
  const stream = result.unusable ? process.stderr : process.stdout;
  const lines = result.failures.slice(0, MAX_FAILURES_SHOWN).flatMap(({ message, evidence }) => {
    const images = evidence ? report.imagesOf(result.name, evidence) : [];
    return [message, ...images.map(([path]) => `  ${path}`)];
  });
  const unshown = result.failures.length - MAX_FAILURES_SHOWN;
  if (unshown > 0) lines.push(`The report has ${unshown} more.`);
  if (result.description) lines.unshift(result.description);
  if (result.repair) lines.push(result.repair);
  if (result.printed) lines.push("The game printed:", result.printed.trimEnd().replace(/^/gm, "  "));
  if (result.command) lines.push(`Open it in the player: ${result.command}`);
  log(`\n${result.name}`, "red", stream);
  log(indent(lines.join("\n")), undefined, stream);
}

function indent(text: string): string {
  return text.replace(/^/gm, INDENT);
}
