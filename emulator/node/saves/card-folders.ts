/** Folders of the user's as an SD card: `--sd`, which is only read, and `--save-dir`, which keeps what a game writes. */
import { accessSync, constants, existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import {
  type CardFiles,
  type CardOverlay,
  DELETED_LIST,
  foldPath,
  isCardPath,
  mergeOverlays,
} from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { belongsOnCard, readEntries } from "../../formats/folder-entries.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath, isInside } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { listFolder } from "../loading/list-folder.ts";
import { CaseBlindFolder, foldersAbove } from "./case-blind-folder.ts";

const MAX_LIST_MIB = 16;

export interface CardFolders {
  sd?: string;
  saveDir?: string;
}

/** What to lay over the game's own files. Each folder stands for the card's root; the save folder need not exist. */
export function readCardFolders({ sd, saveDir }: CardFolders): CardOverlay {
  const folders = saveDir !== undefined && existsSync(saveDir) ? [sd, saveDir] : [sd];
  return mergeOverlays(...folders.map((folder) => (folder === undefined ? undefined : readOverlay(folder))));
}

export interface FolderCard {
  card: CardOverlay;
  /** Present with a save folder. */
  keep?(changes: CardOverlay): void;
}

/** `game` is the path of the game's file or folder. */
export function openFolderCard({ sd, saveDir }: CardFolders, game: string): FolderCard {
  if (saveDir === undefined) return { card: readCardFolders({ sd }) };
  if (sd !== undefined) checkSaveDir(saveDir, sd);
  if (statSync(game).isDirectory()) checkSaveDir(saveDir, game);
  try {
    // Now, rather than after the run whose saves would be lost.
    mkdirSync(saveDir, { recursive: true });
    accessSync(saveDir, constants.W_OK);
  } catch (error) {
    throw fileError("keep saves in", saveDir, error);
  }
  return { card: readCardFolders({ sd, saveDir }), keep: (changes) => writeSaveDir(saveDir, changes) };
}

/** Refuses a save folder through which a game could change a folder that its card is read from. */
function checkSaveDir(saveDir: string, source: string): void {
  const [saves, original] = [saveDir, source].map(realPath);
  if (!isInside(saves, original) && !isInside(original, saves)) return;
  throw new InputError(
    `--save-dir ${displayPath(saveDir)} overlaps ${displayPath(source)}, which a game must not change. ` +
      "Keep the saves in a folder of their own, outside it.",
  );
}

/** Each file is replaced in one step, and nothing is deleted until the files that may stand in for it are there. */
export function writeSaveDir(saveDir: string, changes: CardOverlay): void {
  const safe = [...changes].filter(
    ([path]) => isCardPath(path) && !path.endsWith("/") && path.split("/").every(isData),
  );
  const written = new Map(safe.filter((change): change is [string, Uint8Array] => change[1] !== null));
  const deleted = safe.map(([path]) => path).filter((path) => !written.has(path));
  const folder = new CaseBlindFolder(saveDir);
  deleteFiles(folder, findInTheWay(deleted, written));
  const failures: unknown[] = [];
  for (const [path, bytes] of written) {
    try {
      writeAtomically(folder.locate(path), bytes);
    } catch (error) {
      // One name that the host refuses must not cost the other saves.
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
  deleteFiles(folder, deleted);
}

function isData(name: string): boolean {
  return belongsOnCard(name) && foldPath(name) !== DELETED_LIST;
}

function readOverlay(folder: string): CardOverlay {
  const files = readEntries(displayPath(folder), listFolder(folder, isData));
  return mergeOverlays(new Map(readDeletedList(folder).map((path) => [path, null])), files);
}

function readDeletedList(folder: string): string[] {
  const file = join(folder, DELETED_LIST);
  const lines = existsSync(file) ? readUserText(file, MAX_LIST_MIB).split(/[\r\n]/) : [];
  return lines.map((line) => line.trim()).filter(Boolean);
}

function deleteFiles(folder: CaseBlindFolder, deleted: readonly string[]): void {
  if (deleted.length === 0) return;
  const list = mergeOverlays(new Map([...readDeletedList(folder.root), ...deleted].map((path) => [path, null])));
  writeAtomically(join(folder.root, DELETED_LIST), `${[...list.keys()].join("\n")}\n`);
  for (const path of deleted) folder.remove(path);
}

/** The deleted files that stand where a new file needs a folder, or in a folder where it needs to be. */
function findInTheWay(deleted: readonly string[], written: CardFiles): string[] {
  const files = new Set([...written.keys()].map(foldPath));
  const folders = new Set([...files].flatMap(foldersAbove));
  return deleted.filter((path) => {
    return folders.has(foldPath(path)) || foldersAbove(foldPath(path)).some((above) => files.has(above));
  });
}

/** With links resolved as far as the path exists. */
function realPath(path: string): string {
  const full = resolve(path);
  if (existsSync(full)) return realpathSync.native(full);
  return dirname(full) === full ? full : join(realPath(dirname(full)), basename(full));
}
