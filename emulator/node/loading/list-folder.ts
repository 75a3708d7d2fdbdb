import { readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { MAX_CARD_MIB } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { checkFileCount, type FolderEntry } from "../../firmware/loading/folder-entries.ts";
import { displayPath, fileError, isInside, readUserFile } from "../files.ts";

/** The files at every depth of a folder whose names are wanted. A game may read them all, so links must stay inside. */
export function listFolder(root: string, isWanted: (name: string) => boolean): FolderEntry[] {
  const entries: FolderEntry[] = [];
  let visited = 0;

  /** `ancestors` are real paths, the root's first, and end the loops that links can make. */
  function visit(folder: string, prefix: string, ancestors: readonly string[]): void {
    for (const item of readdirSync(folder, { withFileTypes: true }).filter(({ name }) => isWanted(name))) {
      // Folders count too, at half weight, or a tree of empty ones would be walked to its end.
      checkFileCount(displayPath(root), Math.max(entries.length, ++visited / 2));
      const file = join(folder, item.name);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const real = item.isSymbolicLink() ? realpathSync(file) : join(ancestors[ancestors.length - 1], item.name);
      const path = prefix + item.name;
      if (!isInside(real, ancestors[0])) entries.push({ path, size: 0, read: () => refuseLink(file) });
      else if (stats.isFile()) entries.push({ path, size: stats.size, read: () => readCardFile(file) });
      else if (stats.isDirectory() && !ancestors.includes(real)) visit(file, `${path}/`, [...ancestors, real]);
    }
  }

  try {
    visit(root, "", [realpathSync(root)]);
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", (error as NodeJS.ErrnoException).path ?? root, error);
  }
  return entries;
}

function refuseLink(path: string): never {
  throw new InputError(`${displayPath(path)} is a link that leads out of its folder. Put a copy in its place.`);
}

/** A plain array: the `slice` of a Buffer is a view, which code that is not written for Node does not expect. */
export function readCardFile(path: string): Uint8Array {
  const { buffer, byteOffset, length } = readUserFile(path, MAX_CARD_MIB);
  return new Uint8Array(buffer, byteOffset, length);
}
