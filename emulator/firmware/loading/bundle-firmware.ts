import { foldPath } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { LOADER_PATH } from "../../formats/card-layout.ts";
import { belongsToGame, checkTotalSize, type FolderEntry, readEntries } from "../../formats/folder-entries.ts";
import { isZip, listZip } from "../../formats/zip.ts";
import { MAX_IMAGE_BYTES, startsLikeProgram } from "./flash-image.ts";
import { type ElfEntry, isElfOf, readProgram } from "./read-program.ts";

const CHOICES_SHOWN = 20;

/**
 * A `.bin`, an `.elf` or a zip, whatever its extension. `source` is its path or name, for messages. `findElf` gives
 * the `.elf` beside a `.bin`.
 */
export function bundleFile(source: string, bytes: Uint8Array, findElf?: () => ElfEntry | undefined): FirmwareBundle {
  if (isZip(bytes)) return bundleFolder(source, listZip(source, bytes));
  return { kind: "firmware", name: stem(source), ...readProgram(source, bytes, findElf), files: new Map() };
}

/** The game is the one `.bin` at any depth, or else the one `.elf`. Its files are those beside and below it. */
export function bundleFolder(source: string, allEntries: readonly FolderEntry[]): FirmwareBundle {
  const entries = allEntries.filter(({ path }) => path.split("/").every(belongsToGame));
  const program = chooseProgram(source, entries);
  checkTotalSize(source, [program]);
  const { image, ...symbols } = readProgram(`${program.path} in ${source}`, program.read(), () => {
    const elf = entries.find(({ path }) => isElfOf(program.path, path));
    if (elf) checkTotalSize(source, [elf]);
    return elf && { name: `${source}/${elf.path}`, read: () => elf.read() };
  });
  const folder = folderOf(program);
  // The loader stays on the card to be returned to. Another program's name must not change what the game finds.
  const files = entries
    .filter((entry) => isUnder(entry, folder) && (entry !== program || isLoader(entry)) && !hasBootloader(entry))
    .filter((entry) => !hasElfName(entry))
    .map((entry) => ({ ...entry, path: entry.path.split("/").slice(folder.length).join("/") }));
  return { kind: "firmware", name: stem(program.path), image, files: readEntries(source, files), ...symbols };
}

function chooseProgram(source: string, entries: readonly FolderEntry[]): FolderEntry {
  const bins = entries.filter(({ path }) => /\.bin$/i.test(path));
  const elfs = entries.filter(hasElfName);
  if (bins.length === 0 && elfs.length > 0) return chooseOne(source, ".elf", elfs);
  if (bins.length === 0) {
    // The file's own message says what it is.
    const other = entries.find(({ path }) => /\.(hex|uf2)$/i.test(path));
    if (other) return other;
    throw new InputError(`${source} holds no .bin file. If it is a sketch, compile it; if a cart, give its .ts file.`);
  }
  const plain = preferring(bins, (entry) => !hasBootloader(entry));
  const loader = plain.find((entry) => isLoader(entry) && isRootOfCard(folderOf(entry), plain));
  if (loader) return loader;
  // Games keep levels and pictures in .bin files too.
  const choices = preferring(plain, (entry) => entry.size <= MAX_IMAGE_BYTES && startsLikeProgram(entry.read()));
  return chooseOne(source, ".bin", choices);
}

function chooseOne(source: string, extension: string, choices: readonly FolderEntry[]): FolderEntry {
  if (choices.length === 1) return choices[0];
  const paths = choices.map(({ path }) => `  ${path}`).sort();
  if (paths.length > CHOICES_SHOWN) paths.splice(CHOICES_SHOWN, Infinity, `  and ${paths.length - CHOICES_SHOWN} more`);
  throw new InputError(
    `${source} holds several ${extension} files. Give one of them, or its folder:\n${paths.join("\n")}`,
  );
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

function isLoader({ path }: FolderEntry): boolean {
  return `/${foldPath(path)}`.endsWith(`/${LOADER_PATH}`);
}

function hasElfName({ path }: FolderEntry): boolean {
  return /\.elf$/i.test(path);
}

function hasBootloader({ path }: FolderEntry): boolean {
  return /\.with_bootloader\.bin$/i.test(path);
}

function folderOf({ path }: FolderEntry): string[] {
  return foldPath(path).split("/").slice(0, -1);
}

function isUnder(entry: FolderEntry, folder: readonly string[]): boolean {
  const own = folderOf(entry);
  return folder.every((name, depth) => name === own[depth]);
}

function stem(path: string): string {
  return path.replace(/^.*[/\\]|\.\w*$/g, "");
}
