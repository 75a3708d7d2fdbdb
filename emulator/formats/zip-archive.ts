import { zipSync } from "fflate";
import type { CardFiles } from "../board/card.ts";
import type { FolderEntry } from "./folder-entries.ts";
import { listZip } from "./zip.ts";

/** Holds a card's files, folders and all, in one. */
export interface Archive {
  pack(files: CardFiles): Uint8Array;
  list(name: string, bytes: Uint8Array): FolderEntry[];
}

/** `unzip` reads the names of entries that were made on FAT in a DOS code page, even if they are marked as UTF-8. */
const MADE_ON_UNIX = { os: 3, attrs: 0o100644 * 2 ** 16 };

export const zipArchive: Archive = {
  pack: (files) => zipSync(Object.fromEntries(files), MADE_ON_UNIX),
  list: listZip,
};
