import { type CardFiles, type CardOverlay, foldPath, isCardName } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { belongsOnCard, checkTotalSize, type FolderEntry, readEntries } from "../../formats/folder-entries.ts";
import { isZip } from "../../formats/zip.ts";
import type { Archive } from "../../formats/zip-archive.ts";
import { bytesOf } from "../ui/files.ts";

export interface ImportTarget {
  /** The saves so far. A file takes the place of the one of its name. */
  card: CardOverlay;
  /** Where any other file that comes with no folder goes. */
  gameFolder: string;
  archive?: Archive;
}

/** What a browser adds to a second download of the same name. */
const COPY_NUMBER = / ?\(\d+\)(?=\.\w+$)/;

/** Reads one file such as SAVE.SAV, or a zip of a card's folders. */
export async function importSaves(file: File, { card, gameFolder, archive }: ImportTarget): Promise<CardFiles> {
  const entries = (await list(file, archive)).filter(({ path }) => path.split("/").every(belongsOnCard));
  const misnamed = entries.find(({ path }) => !path.split("/").every(isCardName));
  if (misnamed) throw new InputError(`A card cannot hold a file called "${misnamed.path}". Rename it.`);
  if (entries.length === 0) throw new InputError(`${file.name} holds no saves.`);
  const place = (path: string): string =>
    [...card.keys()].find((other) => foldPath(`/${other}`).endsWith(foldPath(`/${path}`))) ??
    (path.includes("/") ? path : `${gameFolder}/${path}`);
  return readEntries(
    file.name,
    entries.map((entry) => ({ ...entry, path: place(entry.path) })),
  );
}

async function list(file: File, archive: Archive | undefined): Promise<FolderEntry[]> {
  const { name, size } = file;
  checkTotalSize(name, [file]);
  const bytes = await bytesOf(file);
  if (!isZip(bytes)) return [{ path: name.replace(COPY_NUMBER, ""), size, read: () => bytes }];
  if (!archive) throw new InputError(`${name} is a zip. Unpack it, and import the file inside.`);
  return archive.list(name, bytes);
}
