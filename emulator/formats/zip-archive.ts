import { zipSync } from "fflate";
import type { CardFiles } from "../board/card.ts";
import type { FolderEntry } from "./folder-entries.ts";
import { listZip } from "./zip.ts";

/** Holds a card's files, folders and all, in one. */
export interface Archive {
  pack(files: CardFiles): Uint8Array;
  list(name: string, bytes: Uint8Array): FolderEntry[];
}

export const zipArchive: Archive = {
  pack: (files) => zipSync(Object.fromEntries(files)),
  list: listZip,
};
