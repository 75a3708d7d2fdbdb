/** What of a compiled game's folder goes into a page for the public. */
import { statSync } from "node:fs";
import type { CardFiles } from "../../board/card.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { isWholeCard } from "../../formats/card-layout.ts";
import { belongsToGame, readEntries } from "../../formats/folder-entries.ts";
import { isZip, listZip } from "../../formats/zip.ts";
import { displayPath } from "../files/paths.ts";
import { listFolder, readCardFile } from "../loading/list-folder.ts";

/** Source code, and the files of a project or a compiler. One of these makes a folder a source tree. */
const SOURCE =
  /\.(ino|pde|c|cc|cpp|cxx|h|hh|hpp|s|rs|zig|[cm]?[jt]s|o|a|d|ld|mk|cmake)$|(^|\/)(platformio\.ini|makefile|cmakelists\.txt|cargo\.toml|package\.json|sketch\.(yaml|json)|build\.options\.json)$/i;
/** What lies beside a game for people or for tools: notes, pages, reports, other builds and archives. */
const NOT_DATA =
  /\.(md|markdown|rst|pdf|docx?|odt|html?|log|bak|hex|uf2|lst|zip|tgz|gz|7z|exe|bat|sh|pem|key)$|(^|\/)(readme|notes?|todo)\b[^/]*$|\.ino\.map$|(^|\/)junit[^/]*\.xml$/i;

export interface PublishedFiles {
  files: CardFiles;
  leftOut: string[];
  /** The file that shows the game's folder to be a source tree, if it is one. */
  sourceFile?: string;
}

/** `gamePath` is what the game was loaded from, and `dataFolder` what the user has named as its data. */
export function chooseFiles(bundle: FirmwareBundle, gamePath: string, dataFolder?: string): PublishedFiles {
  if (dataFolder !== undefined) {
    const files = readEntries(displayPath(dataFolder), listFolder(dataFolder, belongsToGame));
    return sift(files);
  }
  // A card's games often come with their sources, and the loader is no use alone.
  const sourceFile = isWholeCard(bundle.files) ? undefined : listPaths(gamePath).find((path) => SOURCE.test(path));
  return sourceFile ? { files: new Map(), leftOut: [], sourceFile } : sift(bundle.files);
}

function sift(files: CardFiles): PublishedFiles {
  const isData = (path: string): boolean => !SOURCE.test(path) && !NOT_DATA.test(path);
  return {
    files: new Map([...files].filter(([path]) => isData(path))),
    leftOut: [...files.keys()].filter((path) => !isData(path)),
  };
}

function listPaths(gamePath: string): string[] {
  if (statSync(gamePath).isDirectory()) return listFolder(gamePath, belongsToGame).map(({ path }) => path);
  const bytes = readCardFile(gamePath);
  return isZip(bytes) ? listZip(displayPath(gamePath), bytes).map(({ path }) => path) : [];
}
