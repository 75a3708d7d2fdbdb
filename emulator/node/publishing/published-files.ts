/** What of a compiled game's folder goes into a page for the public. */
import { statSync } from "node:fs";
import { basename, extname } from "node:path/posix";
import { type CardFiles, foldPath } from "../../board/card.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { isWholeCard } from "../../formats/card-layout.ts";
import { belongsToGame, readEntries } from "../../formats/folder-entries.ts";
import { isZip, listZip } from "../../formats/zip.ts";
import { displayPath } from "../files/paths.ts";
import { listFolder, readCardFile } from "../loading/list-folder.ts";

/** Source code, and the files of a project or a compiler. One of these makes a folder a source tree. */
const SOURCE =
  /\.(ino|pde|c|cc|cpp|cxx|h|hh|hpp|s|rs|zig|[cm]?[jt]s|o|a|d|ld|mk|cmake)$|(^|\/)(platformio\.ini|makefile|cmakelists\.txt|cargo\.toml|package\.json|sketch\.(yaml|json)|build\.options\.json)$/i;
/** What lies beside a game for people or for tools. */
const NOT_DATA: readonly RegExp[] = [
  // Notes and pages. But note.wav is a game's.
  /\.(md|markdown|rst|pdf|docx?|xlsx?|od[st]|html?)$/i,
  /(^|\/)(readme|notes?|todo)\b[^/.]*(\.txt)?$/i,
  // Backups, and the files of paint programs.
  /(~|#|\.(bak|orig|rej|psd|xcf|kra|ase|aseprite))$/i,
  // What builds and tests leave.
  /\.(elf|hex|uf2|lst|log|ino\.map)$/i,
  /(^|\/)(junit[^/]*\.xml|compile_commands\.json)$/i,
  // Archives, programs and keys.
  /\.(zip|tgz|gz|7z|exe|bat|sh|pem|key)$/i,
];
/** What any game might read. A file of another kind is data only if the program names it, or its extension. */
const USUAL_DATA = /\.(wav|bmp|gmv|png|sav|raw|dat|bin|txt|map|lvl|csv)$|\/$/i;
/** A level may be a .map too. */
const LINKER_MAP = "Linker script and memory map";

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
  return sourceFile ? { files: new Map(), leftOut: [], sourceFile } : sift(bundle.files, readerOf(bundle));
}

/** Tells whether the game, or any game on its card, might open a file. */
function readerOf({ image, files }: FirmwareBundle): (path: string) => boolean {
  const programs = [image, ...[...files].flatMap(([path, bytes]) => (/\.bin$/i.test(path) ? [bytes] : []))];
  const texts = programs.flatMap(
    (bytes) =>
      Buffer.from(bytes)
        .toString("latin1")
        .match(/[ -~]{2,}(?=\0)/g) ?? [],
  );
  const endings = new Set(texts.flatMap((text) => [extname(`_${text}`), basename(text)]).map(foldPath));
  return (path) => USUAL_DATA.test(path) || endings.has(foldPath(extname(path) || basename(path)));
}

function sift(files: CardFiles, mayRead: (path: string) => boolean = () => true): PublishedFiles {
  const data = new Map([...files].filter(([path, bytes]) => isData(path, bytes) && mayRead(path)));
  return { files: data, leftOut: [...files.keys()].filter((path) => !data.has(path)) };
}

function isData(path: string, bytes: Uint8Array): boolean {
  if (/\.map$/i.test(path) && Buffer.from(bytes).includes(LINKER_MAP)) return false;
  return ![SOURCE, ...NOT_DATA].some((pattern) => pattern.test(path));
}

function listPaths(gamePath: string): string[] {
  if (statSync(gamePath).isDirectory()) return listFolder(gamePath, belongsToGame).map(({ path }) => path);
  const bytes = readCardFile(gamePath);
  return isZip(bytes) ? listZip(displayPath(gamePath), bytes).map(({ path }) => path) : [];
}
