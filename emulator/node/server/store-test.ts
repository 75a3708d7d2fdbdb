import { lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { SNAPSHOT_NAME } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { Refusal } from "./refusal.ts";

export const MAX_TEST_BYTES: number = 256 << 20;

const MAX_NAME_BYTES = 255;
const SCENARIO = /^([\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,99})\.scenario\.json$/u;
const BASELINE = /^\.snapshots\/(.+)\.png$/;
/** A FAT name has none of these characters, and cannot end in a dot, which rules out `.` and `..`. */
const CARD_FILE = /^\.sd(\/[^\p{Cc}/\\:*?"<>|]*[^\p{Cc}/\\:*?"<>|.])+$/u;

/**
 * Writes a test that the player recorded into `folder`, and returns the scenario's path.
 * The zip may hold one new scenario, its baselines and its card, and nothing else.
 */
export function storeTest(zip: Uint8Array, folder: string): string {
  const files = unzip(zip);
  const [scenario, name] = Object.keys(files).flatMap((path) => SCENARIO.exec(path) ?? []);
  if (!scenario) throw new Refusal(400, "A test's name takes up to 100 letters, digits, spaces, dots, - and _.");
  if (Buffer.byteLength(scenario) > MAX_NAME_BYTES) {
    throw new Refusal(400, "That name is too long for a file. Choose a shorter one.");
  }
  const companions = Object.keys(files).filter((path) => path !== scenario);
  for (const path of companions) {
    const rest = path.slice(name.length);
    if (!path.startsWith(name) || !(SNAPSHOT_NAME.test(BASELINE.exec(rest)?.[1] ?? "") || CARD_FILE.test(rest))) {
      throw new Refusal(400, `${path} is not a baseline or a card file of ${scenario}.`);
    }
  }
  // Since all three are new, no link can lead the writes out of the folder.
  const roots = [scenario, `${name}.snapshots`, `${name}.sd`].map((root) => join(folder, root));
  const taken = roots.find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken) throw new Refusal(409, `${displayPath(taken)} exists already. Choose another name.`);
  try {
    // The scenario comes last, so that it is never there without its baselines.
    for (const path of [...companions, scenario]) writeAtomically(join(folder, path), files[path]);
  } catch (error) {
    for (const root of roots) rmSync(root, { recursive: true, force: true });
    throw error;
  }
  return displayPath(roots[0]);
}

function unzip(zip: Uint8Array): Record<string, Uint8Array> {
  let bytes = 0;
  try {
    return unzipSync(zip, {
      filter: ({ name, originalSize }) => {
        bytes += originalSize;
        if (bytes > MAX_TEST_BYTES) throw new Error();
        return !name.endsWith("/");
      },
    });
  } catch {
    throw new Refusal(400, `A test must be a zip of at most ${MAX_TEST_BYTES >> 20} MiB.`);
  }
}
