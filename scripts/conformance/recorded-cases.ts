import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../../emulator/board/errors.ts";
import { readUserText } from "../../emulator/node/files/read.ts";
import { checkDisplay } from "./display-cases.ts";
import { checkLed, checkMotion, checkShadingFrame } from "./effect-cases.ts";
import { checkButtons, checkCollide } from "./input-cases.ts";

export interface CaseResult {
  id: string;
  group: string;
  failure?: string;
}

/** Throws if the emulator does not give what the case recorded. */
type Check = (recorded: never) => void;

const FILES: [file: string, check: Check][] = [
  ["display.jsonl", checkDisplay],
  ["buttons.jsonl", checkButtons],
  ["collide.jsonl", checkCollide],
  ["shading/frames.jsonl", checkShadingFrame],
  ["shading/motion.jsonl", checkMotion],
  ["led.json", checkLed],
];

const MAX_FILE_MIB = 256;

/** Runs the cases of whichever of the known files `folder` has: one for each line, and one for led.json. */
export function runRecordedCases(folder: string): CaseResult[] {
  const results = FILES.filter(([file]) => existsSync(join(folder, file))).flatMap(([file, check]) => {
    const name = file.replace(/\.jsonl?$/, "");
    return readCases(join(folder, file)).map((recorded) => ({
      id: recorded.id ?? name,
      group: recorded.group ? `${name}/${recorded.group}` : name,
      failure: failureOf(() => check(recorded as never)),
    }));
  });
  if (results.length === 0) {
    throw new InputError(
      `${folder} has no cases. Choose a folder with any of ${FILES.map(([file]) => file).join(", ")}.`,
    );
  }
  return results;
}

function readCases(path: string): { id?: string; group?: string }[] {
  const text = readUserText(path, MAX_FILE_MIB);
  return (path.endsWith(".jsonl") ? text.split(/\r\n?|\n/) : [text]).flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [{ ...JSON.parse(line) }];
    } catch (error) {
      throw new InputError(`${path}:${index + 1} is not JSON (${messageOf(error)}). Copy the file again, as UTF-8.`);
    }
  });
}

function failureOf(check: () => void): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}
