// Sorts what the user has picked into games. Only zips and the starts of programs are read here, so that a collection may be far
// larger than a card.
import { InputError } from "../../../board/errors.ts";
import { stem } from "../../../firmware/loading/bundle-firmware.ts";
import { findPrograms, hasBinName, shareOut } from "../../../firmware/loading/find-programs.ts";
import { belongsToGame, checkFileCount, checkTotalSize, type FolderEntry } from "../../../formats/folder-entries.ts";
import { listZip } from "../../../formats/zip.ts";
import { bytesOf } from "../../ui/files.ts";
import type { LocalFiles } from "./local-games.ts";

/** The first two vectors tell a program from data. */
const VECTOR_BYTES = 8;

export interface FoundFile {
  path: string;
  size: number;
  read(): File;
}

export interface FoundGame {
  name: string;
  /** The folder or zip and the path within it, to tell games of one name apart. */
  place: string;
  /** Its program comes first. */
  contents: FoundFile[];
  /** What the user would have picked to open this game alone. */
  pick(): LocalFiles;
}

/** In order of name. Zips in a folder count only if it has no program of its own. */
export async function findGames(chosen: LocalFiles): Promise<FoundGame[]> {
  const wanted = [...chosen].filter(([path]) => path.split("/").slice(1).every(belongsToGame));
  const zips = wanted.filter(([path]) => /\.zip$/i.test(path));
  const looseZips = new Set(zips.filter(([path]) => !path.includes("/")));
  const games = await gamesAmong(wanted.filter((file) => !looseZips.has(file)));
  const opened = games.length === 0 ? zips : [...looseZips];
  checkTotalSize(
    "What you picked",
    opened.map(([, file]) => file),
  );
  for (const [path, file] of opened) games.push(...gamesInZip(path, file, await bytesOf(file)));
  return games.sort((one, other) => one.name.localeCompare(other.name) || one.place.localeCompare(other.place));
}

async function gamesAmong(files: [string, File][]): Promise<FoundGame[]> {
  checkFileCount("What you picked", files.length);
  const entries = await Promise.all(
    files.map(async ([path, file]): Promise<FolderEntry> => {
      const start = hasBinName({ path }) ? await bytesOf(file.slice(0, VECTOR_BYTES)) : new Uint8Array();
      return { path, size: file.size, read: () => start };
    }),
  );
  return describe(
    findPrograms(entries),
    files.map(([path, file]) => ({ path, size: file.size, read: () => file })),
  );
}

/** A zip that cannot be read is listed as it is, and says what is wrong when it is chosen. */
function gamesInZip(zipPath: string, file: File, bytes: Uint8Array): FoundGame[] {
  const whole = { name: stem(zipPath), place: zipPath, contents: [], pick: () => new Map([[file.name, file]]) };
  try {
    const entries = listZip(zipPath, bytes)
      .filter(({ path }) => path.split("/").every(belongsToGame))
      .map((entry) => ({ ...entry, path: `${stem(zipPath)}/${entry.path}` }));
    const games = describe(findPrograms(entries), entries.map(unpacking));
    return games.length === 1 ? [{ ...games[0], pick: whole.pick }] : games;
  } catch (error) {
    if (error instanceof InputError) return [whole];
    throw error;
  }
}

/** Build tools give every game's program one name, so such a game goes by its folder. */
function nameOf(path: string): string {
  const name = stem(path).replace(/\.ino(\..*)?$/i, "");
  return (/^(firmware|sketch|main)$/i.test(name) && path.split("/").at(-2)) || name;
}

function unpacking(entry: FolderEntry): FoundFile {
  return { path: entry.path, size: entry.size, read: () => new File([entry.read() as BlobPart], entry.path) };
}

function describe(programs: readonly FolderEntry[], files: FoundFile[]): FoundGame[] {
  return shareOut(programs, files).map((contents) => {
    const [{ path: place }] = contents;
    const pick = (): LocalFiles => {
      checkTotalSize(place, contents);
      return new Map(contents.map((file) => [file.path, file.read()]));
    };
    return { name: nameOf(place), place, contents, pick };
  });
}
