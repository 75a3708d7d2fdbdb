import { existsSync, readdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { cartProjectFiles } from "../starter/cart-project.ts";
import { describeNextSteps } from "../starter/next-steps.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";

/** A folder with only these is as good as empty, as is a fresh clone of an empty repository. */
const HARMLESS = [".git", ".DS_Store"];

export function createProject(folder: string): void {
  exitOnSignals();
  const name = displayPath(folder);
  const present = listFolder(folder).find((entry) => !HARMLESS.includes(entry));
  if (present) throw new InputError(`${name} is not empty: it has ${present}. Give a new or an empty folder.`);
  const files = cartProjectFiles(basename(resolve(folder)));
  try {
    for (const [path, contents] of files) writeAtomically(join(folder, path), contents);
  } catch (error) {
    // Half a project would stand in the way of a second try.
    for (const path of files.keys()) rmSync(join(folder, path.split("/")[0]), { recursive: true, force: true });
    throw error;
  }
  log(`Made a project in ${name}. ${describeNextSteps(folder, ["npm install", "npm start", "npm test"])}`);
}

function listFolder(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch (error) {
    throw fileError("make a project in", folder, error);
  }
}
