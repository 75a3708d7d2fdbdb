/** A folder of the user's as an SD card's root: `--sd`, a scenario's `sd`, or `--save-dir`. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type CardOverlay, DELETED_LIST, mergeOverlays } from "../../board/card.ts";
import { isCardData, isElfName, readEntries } from "../../formats/folder-entries.ts";
import { ORIGINALS_LIST } from "../../formats/shipped-files.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { listFolder } from "../loading/list-folder.ts";
import { readShared } from "../loading/shared-files.ts";

const MAX_LIST_MIB = 16;

/** What to lay over the game's own files. */
export function readCardFolders({ sd }: { sd?: string }): CardOverlay {
  return sd === undefined
    ? new Map()
    : readOverlay(sd, (name) => (isCardData(name) && !isElfName(name)) || name === ORIGINALS_LIST);
}

export function readOverlay(folder: string, isWanted: (name: string) => boolean): CardOverlay {
  const files = readEntries(displayPath(folder), listFolder(folder, isWanted), readShared);
  return mergeOverlays(new Map(readDeletedList(folder).map((path) => [path, null])), files);
}

function readDeletedList(folder: string): string[] {
  const file = join(folder, DELETED_LIST);
  const lines = existsSync(file) ? readUserText(file, MAX_LIST_MIB).split(/[\r\n]/) : [];
  return lines.map((line) => line.trim()).filter(Boolean);
}
