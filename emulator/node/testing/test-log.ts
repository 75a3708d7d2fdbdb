import { styleText } from "node:util";
import type { Spinner } from "yocto-spinner";
import { defuseCommands } from "../../snapshot/reports/github.ts";
import { printable } from "../../snapshot/reports/markup.ts";
import { hasFailed, type ScenarioResult } from "../../snapshot/results.ts";
import { displayPath } from "../files.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import type { ReportFolder } from "./report-folder.ts";

const MAX_FAILURES_SHOWN = 10;
const INDENT = "      ";

/** Writes text that may hold a game's or a file's words: nothing in it reaches a terminal or a CI as a command. */
export function log(
  text: string,
  color?: "red" | "green" | "yellow",
  stream: NodeJS.WriteStream = process.stdout,
): void {
  const safe = printable(text).split("\n").map(defuseCommands).join("\n");
  stream.write(`${color && stream.isTTY && stream.hasColors() ? styleText(color, safe) : safe}\n`);
}

/** What messages call a game. */
export function gameLabel({ bundled, name, path }: GameLocation): string {
  return bundled ? name : displayPath(path);
}

/** A line for each scenario as it ends, above a running count on a terminal. */
export class Progress {
  private done = 0;

  private constructor(
    private readonly total: number,
    private readonly spinner?: Spinner,
  ) {
    process.once("exit", this.stop);
  }

  static async start(total: number): Promise<Progress> {
    if (!process.stdout.isTTY || process.env.CI || process.env.TERM === "dumb") return new Progress(total);
    const { default: createSpinner } = await import("yocto-spinner");
    const spinner = createSpinner({ text: `0 of ${total}`, stream: process.stdout, handleSignals: false });
    return new Progress(total, spinner.start());
  }

  add(result: ScenarioResult): void {
    this.spinner?.clear();
    if (hasFailed(result)) log(`FAIL  ${result.name}`, "red");
    else log(`ok    ${result.name}`);
    for (const { verb, path } of result.changes) log(indent(`${verb} ${path}`), "green");
    for (const warning of result.warnings) log(indent(`warning: ${warning}`), "yellow");
    if (this.spinner) this.spinner.text = `${++this.done} of ${this.total}`;
  }

  readonly stop = (): void => {
    process.off("exit", this.stop);
    this.spinner?.stop();
  };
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
  if (result.printed) lines.push("The game printed:", result.printed.trimEnd().replace(/^/gm, "  "));
  log(`\n${result.name}`, "red", stream);
  log(indent(lines.join("\n")), undefined, stream);
}

function indent(text: string): string {
  return text.replace(/^/gm, INDENT);
}
