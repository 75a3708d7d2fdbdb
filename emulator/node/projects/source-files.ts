import { lstatSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { listNames } from "../files/read.ts";

const SOURCE_NAME =
  /\.(ino|pde|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|tpp|s|ld|mk|rs|zig)$|^(platformio\.ini|sketch\.yaml|makefile|cmakelists\.txt)$/i;
/** Tools copy a project's sources into their build folders. The rest are ours and npm's. */
const PASSED_OVER = /^\.|^(build|target|node_modules|gbmeta-report)$|\.(snapshots|sd)$/i;
/** The search goes level by level, so in a far larger tree it is the deepest files that are missed. */
const MAX_NAMES = 20_000;

export interface SourceTree {
  files: Map<string, Stats>;
  /** Every folder that was looked in. */
  folders: string[];
}

/** What a compiler may read under these absolute paths, told by name. Links to folders are not followed. */
export function listSourceFiles(roots: readonly string[]): SourceTree {
  const files = new Map<string, Stats>();
  const folders = new Set(roots);
  let namesSeen = 0;
  for (const folder of folders) {
    const names = listNames(folder).filter((name) => !PASSED_OVER.test(name));
    namesSeen += names.length;
    if (namesSeen > MAX_NAMES) break;
    for (const name of names) {
      const path = join(folder, name);
      const isSource = SOURCE_NAME.test(name);
      const stats = (isSource ? statSync : lstatSync)(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) folders.add(path);
      else if (stats && isSource) files.set(path, stats);
    }
  }
  return { files, folders: [...folders] };
}
