import { resolve } from "node:path";
import { MAX_SCRIPT_MIB, parseInputScript } from "../../playback/input-script.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";

/** The file that `@file` names, if `input` is that rather than a script. */
export function inputFileOf(input: string, baseFolder: string = "."): string | undefined {
  const trimmed = input.trim();
  return trimmed.startsWith("@") ? resolve(baseFolder, trimmed.slice(1)) : undefined;
}

/** The text of a script or of `@file`, checked. `source` is what messages call a script that is not in a file. */
export function readInput(input: string, source: string, baseFolder?: string): string {
  const file = inputFileOf(input, baseFolder);
  const script = file ? readUserText(file, MAX_SCRIPT_MIB) : input;
  parseInputScript(script, file ? displayPath(file) : source);
  return script;
}
