import { existsSync } from "node:fs";
import { join } from "node:path";
import { isCardName } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { KnownGame } from "../../formats/known-games.ts";
import type { Original } from "../../formats/shipped-files.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";

const RECORDS = ".gbmeta-saves.json";
const VERSION = 1;
const MAX_MIB = 16;

/** What a save folder knows besides its files. A folder without any, as 0.1.0 made, is whole as it is. */
export interface SaveRecords {
  /** By folded path: what each change stands on, and the card folder of the game that made it. */
  changes: Map<string, { original: Original; owner: string }>;
  /** Each one's key is its folder on the card. */
  carts: KnownGame[];
}

export function readRecords(saveDir: string): SaveRecords {
  const file = join(saveDir, RECORDS);
  if (!existsSync(file)) return { changes: new Map(), carts: [] };
  const text = readUserText(file, MAX_MIB);
  try {
    const { version, changes, carts } = JSON.parse(text);
    if (version === VERSION && carts.every(isCart)) return { changes: new Map(Object.entries(changes)), carts };
  } catch {
    // Reported below.
  }
  throw new InputError(
    `${displayPath(file)} is damaged, or is from a later gbmeta. Delete it: the saves beside it will still be used.`,
  );
}

export function writeRecords(saveDir: string, { changes, carts }: SaveRecords): void {
  const records = { version: VERSION, changes: Object.fromEntries(changes), carts };
  writeAtomically(join(saveDir, RECORDS), `${JSON.stringify(records)}\n`);
}

function isCart({ key, names, builds, places, marks }: KnownGame): boolean {
  return isCardName(key) && [names, builds, places, marks].every(Array.isArray);
}
