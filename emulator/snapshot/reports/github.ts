import { explainFailures, hasFailed, type ScenarioResult } from "../results.ts";
import { printable } from "./markup.ts";

/** The workflow commands that pin a scenario's failure and warnings to `file`, its path in the repository. */
export function githubAnnotations(result: ScenarioResult, file: string): string[] {
  const [path, title] = [file, result.name].map((text) => encode(text, /[%\n:,]/g));
  const annotate = (level: string, text: string, line: number = 1): string =>
    `::${level} file=${path},line=${line},title=${title}::${encode(text, /[%\n]/g)}`;
  const errors = hasFailed(result) ? [annotate("error", explainFailures(result), result.failures[0].line)] : [];
  return [...errors, ...result.warnings.map((warning) => annotate("warning", warning))];
}

/** Keeps a game's or a file name's text from being taken for a workflow command when it is logged. */
export function defuseCommands(line: string): string {
  return line.replace(/^(\s*):(?=:)/, "$1: ").replaceAll("##[", "## [");
}

function encode(text: string, reserved: RegExp): string {
  return printable(text).replace(reserved, encodeURIComponent);
}
