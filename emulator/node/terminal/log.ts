import { styleText } from "node:util";
import { messageOf } from "../../board/errors.ts";
import { defuseCommands } from "../../snapshot/reports/github.ts";
import { printable } from "../../snapshot/reports/markup.ts";

/** Writes text that may hold a game's or a file's words: nothing in it reaches a terminal or a CI as a command. */
export function log(
  text: string,
  color?: "red" | "green" | "yellow",
  stream: NodeJS.WriteStream = process.stdout,
): void {
  const safe = printable(text).split("\n").map(defuseCommands).join("\n");
  stream.write(`${color && stream.isTTY && stream.hasColors() ? styleText(color, safe) : safe}\n`);
}

/** For an error that the command outlives. */
export function logError(error: unknown): void {
  log(`error: ${messageOf(error)}`, "red", process.stderr);
}
