import { findQuotedLine } from "../../board/call-stack.ts";
import { explainFailures, hasFailed, type ScenarioResult } from "../results.ts";
import { printable } from "./markup.ts";

/**
 * The workflow commands that pin a scenario's failure and warnings to the author's line if they name one, and otherwise
 * to the scenario. `inRepository` turns a path as messages give it into one from the repository's root.
 */
export function githubAnnotations(result: ScenarioResult, inRepository: (path: string) => string): string[] {
  const annotate = (level: string, text: string, scenarioLine: number = 1): string => {
    const source = findQuotedLine(text);
    const isInRepository = source && !inRepository(source.path).startsWith("../");
    const { path, line } = isInRepository ? source : { path: result.name, line: scenarioLine };
    const [file, title] = [inRepository(path), result.name].map((property) => encode(property, /[%\n:,]/g));
    return `::${level} file=${file},line=${line},title=${title}::${encode(text, /[%\n]/g)}`;
  };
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
