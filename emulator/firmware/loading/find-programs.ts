// Which of a folder's files are programs, and which files are whose when there are several.
import { foldPath } from "../../board/card.ts";
import { LOADER_PATH } from "../../formats/card-layout.ts";
import { type FolderEntry, isElfName } from "../../formats/folder-entries.ts";
import { MAX_IMAGE_BYTES, startsLikeProgram } from "./flash-image.ts";

type Placed = Pick<FolderEntry, "path">;

/** The `.bin` files that are games, or else the `.elf` files. On a whole card, only its loader. */
export function findPrograms(entries: readonly FolderEntry[]): readonly FolderEntry[] {
  const bins = entries.filter(hasBinName);
  if (bins.length === 0) return entries.filter(hasElfName);
  const plain = preferring(bins, (entry) => !hasBootloader(entry));
  const loader = plain.find((entry) => isLoader(entry) && isRootOfCard(folderOf(entry), plain));
  if (loader) return [loader];
  // Games keep levels and pictures in .bin files too.
  return preferring(plain, (entry) => entry.size <= MAX_IMAGE_BYTES && startsLikeProgram(entry.read()));
}

/** Each program with the files that are nearer to it than to any in another folder, itself first. */
export function shareOut<File extends Placed>(programs: readonly Placed[], files: readonly File[]): File[][] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const data = new Map(programs.map((program) => [folderOf(program).join("/"), [] as File[]]));
  const programPaths = new Set(programs.map(({ path }) => path));
  for (const file of files.filter(({ path }) => !programPaths.has(path))) {
    const folder = folderOf(file);
    while (folder.length > 0 && !data.has(folder.join("/"))) folder.pop();
    data.get(folder.join("/"))?.push(file);
  }
  return programs.map((program) => [
    byPath.get(program.path) as File,
    ...(data.get(folderOf(program).join("/")) ?? []),
  ]);
}

export function hasBinName({ path }: Placed): boolean {
  return /\.bin$/i.test(path);
}

export function hasElfName({ path }: Placed): boolean {
  return isElfName(path);
}

/** Whether `path` is the `.elf` with the same name as this `.bin`. */
export function isElfOf(bin: string, path: string): boolean {
  return path.toLowerCase() === `${bin.toLowerCase().replace(/(\.with_bootloader)?\.bin$/, "")}.elf`;
}

export function hasBootloader({ path }: Placed): boolean {
  return /\.with_bootloader\.bin$/i.test(path);
}

export function isLoader({ path }: Placed): boolean {
  return `/${foldPath(path)}`.endsWith(`/${LOADER_PATH}`);
}

export function folderOf({ path }: Placed): string[] {
  return foldPath(path).split("/").slice(0, -1);
}

export function isUnder(entry: Placed, folder: readonly string[]): boolean {
  const own = folderOf(entry);
  return folder.every((name, depth) => name === own[depth]);
}

/** The entries that pass the test, or all of them if none does. */
function preferring(entries: readonly FolderEntry[], test: (entry: FolderEntry) => boolean): readonly FolderEntry[] {
  const passed = entries.filter(test);
  return passed.length > 0 ? passed : entries;
}

/** A card keeps its games in folders below the loader. */
function isRootOfCard(folder: readonly string[], bins: readonly FolderEntry[]): boolean {
  return bins.every((bin) => isUnder(bin, folder)) && bins.some((bin) => folderOf(bin).length > folder.length);
}
