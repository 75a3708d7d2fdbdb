import { type Dirent, opendirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { MAX_CARD_FILES, MAX_CARD_MIB } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { grouped } from "../../board/wording.ts";
import { checkFileCount, type FolderEntry } from "../../formats/folder-entries.ts";
import { fileError } from "../files/file-error.ts";
import { settledStamp } from "../files/file-stamp.ts";
import { displayPath, isInside } from "../files/paths.ts";
import { readInto, readUserFile } from "../files/read.ts";

/** Files, folders and names that are passed over all count, so that no tree takes long to refuse. */
const MAX_NAMES = 2 * MAX_CARD_FILES;

/** The files and empty folders, at every depth, whose names are wanted. A game may read them, so links must stay inside. */
export function listFolder(root: string, isWanted: (name: string) => boolean): FolderEntry[] {
  const entries: FolderEntry[] = [];
  const source = displayPath(root);
  let namesLeft = MAX_NAMES;

  /** `ancestors` are real paths, the root's first, and end the loops that links can make. */
  function visit(folder: string, prefix: string, ancestors: readonly string[]): void {
    const items = readAtMost(folder, namesLeft + 1);
    namesLeft -= items.length;
    if (namesLeft < 0) refuseTree(source);
    const countBefore = entries.length;
    for (const item of items.filter(({ name }) => isWanted(name))) {
      const file = join(folder, item.name);
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats) continue;
      const isLink = item.isSymbolicLink();
      const real = isLink ? realpathSync.native(file) : join(ancestors[ancestors.length - 1], item.name);
      const path = prefix + item.name;
      if (isLink && !isInside(real, ancestors[0])) entries.push({ path, size: 0, read: () => refuseLink(file) });
      else if (stats.isFile()) entries.push(fileEntry(path, file, stats));
      else if (stats.isDirectory() && !ancestors.includes(real)) visit(file, `${path}/`, [...ancestors, real]);
      checkFileCount(source, entries.length);
    }
    if (prefix && entries.length === countBefore)
      entries.push({ path: prefix, size: 0, stamp: "", read: () => new Uint8Array() });
  }

  try {
    visit(root, "", [realpathSync.native(root)]);
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", (error as NodeJS.ErrnoException).path ?? root, error);
  }
  return entries;
}

function fileEntry(path: string, file: string, stats: Stats): FolderEntry {
  const stamp = settledStamp(stats);
  return { path, size: stats.size, stamp, read: (into) => (into && readInto(file, into) ? into : readCardFile(file)) };
}

/** In order of name. Unlike `readdirSync`, it can stop early in a folder of millions. */
function readAtMost(folder: string, count: number): Dirent[] {
  const items: Dirent[] = [];
  const listing = opendirSync(folder);
  try {
    for (let item = listing.readSync(); item && items.length < count; item = listing.readSync()) items.push(item);
  } finally {
    listing.closeSync();
  }
  return items.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function refuseTree(source: string): never {
  const limit = grouped(MAX_NAMES);
  throw new InputError(
    `${source} holds more than ${limit} files and folders. Give a folder with only the game's files.`,
  );
}

function refuseLink(path: string): never {
  throw new InputError(`${displayPath(path)} is a link that leads out of its folder. Put a copy in its place.`);
}

/** A plain array: the `slice` of a Buffer is a view, which code that is not written for Node does not expect. */
export function readCardFile(path: string): Uint8Array {
  const { buffer, byteOffset, length } = readUserFile(path, MAX_CARD_MIB);
  return new Uint8Array(buffer, byteOffset, length);
}
