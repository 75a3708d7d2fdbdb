import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import type { FirmwareBundle, SourceFile } from "../../board/game-bundle.ts";
import { symbolsOf } from "../../firmware/debug/symbols.ts";
import { withoutSymbols } from "../../firmware/loading/read-program.ts";
import { displayPath } from "../files/paths.ts";

/** An ELF file may name any path, and what is read ends up in reports. So only C, C++ and assembly are read. */
const SOURCE_NAME = /\.(ino|pde|c|cc|cpp|cxx|h|hh|hpp|hxx|inl|inc|tpp|s)$/i;
/** A longer file is a table of pictures or sounds, with no line worth quoting. */
const MAX_TEXT_BYTES = 512 << 10;
const MAX_FILES = 1000;
const MAX_FOLDERS = 12;
/** PlatformIO builds three folders below its project, and the Arduino IDE exports two below its sketch. */
const LEVELS_UP = 3;

/** Adds those of the author's source files that are on this machine. `gamePath` is the game's file or folder. */
export function withSources(bundle: FirmwareBundle, gamePath: string): FirmwareBundle {
  const { symbols, ...plain } = bundle;
  if (!symbols) return bundle;
  try {
    const folders = [gamePath, dirname(gamePath)];
    for (let level = 0; level < LEVELS_UP; level++) folders.push(dirname(folders[folders.length - 1]));
    const sources = new Map<string, SourceFile>();
    for (const file of [...(symbolsOf(bundle)?.ownFiles ?? [])].slice(0, MAX_FILES)) {
      const source = SOURCE_NAME.test(file) && findSource(file, [...new Set([...folders, process.cwd()])]);
      if (source) sources.set(file, source);
    }
    symbols.sources = sources;
    return bundle;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...plain, symbolsWarning: withoutSymbols(error) };
  }
}

/** The file where it was compiled or, if that was elsewhere, the one near the game with the most of its path. */
function findSource(recorded: string, folders: readonly string[]): SourceFile | undefined {
  const names = recorded.split("/").slice(-MAX_FOLDERS);
  const endings = names.map((_, first) => join(...names.slice(first)));
  const nearby = endings.flatMap((ending) => folders.map((folder) => join(folder, ending)));
  for (const path of isAbsolute(recorded) ? [resolve(recorded), ...nearby] : nearby) {
    const text = readSource(path);
    if (text !== undefined) return { path: displayPath(path), text };
  }
  return undefined;
}

function readSource(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || !SOURCE_NAME.test(realpathSync.native(path))) return undefined;
    return stats.size > MAX_TEXT_BYTES ? "" : readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}
