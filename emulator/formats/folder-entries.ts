import { type CardFiles, foldPath, MAX_CARD_FILES, MAX_CARD_MIB } from "../board/card.ts";
import { InputError } from "../board/errors.ts";
import { grouped } from "../board/wording.ts";

/** A file in a folder or a zip, not yet read. */
export interface FolderEntry {
  /** With `/` between its parts. */
  path: string;
  size: number;
  /** Alike only for the same contents. Absent if that cannot be told without reading them. */
  stamp?: string;
  /** `into` is an offer of memory, of `size` bytes. */
  read(into?: Uint8Array): Uint8Array;
}

/** How a host reads a whole card's files, in order. */
export type EntriesReader = (entries: readonly FolderEntry[]) => Uint8Array[];

/** What operating systems and tools leave in a folder, and the drafts of our own atomic writes. */
const LITTER =
  /^(\.(_.*|.*\.tmp|git|ds_store|trash.*|fseventsd|spotlight-.*)|__macosx|thumbs\.db|desktop\.ini|system volume information|node_modules)$/i;
/** What else lies beside a game without being its data. Saving a test there must not change the card. */
const PROJECT_FILES = /^\.|\.(scenario\.json|snapshots|sd)$|^gbmeta-report$/i;

function belongsOnCard(name: string): boolean {
  return !LITTER.test(name);
}

/** Whether a name in a folder or zip of saves is the card's, rather than litter or a record of our own. */
export function isCardData(name: string): boolean {
  return belongsOnCard(name) && !foldPath(name).startsWith(".gbmeta-");
}

export function belongsToGame(name: string): boolean {
  return belongsOnCard(name) && !PROJECT_FILES.test(name);
}

export function checkFileCount(source: string, count: number): void {
  if (count <= MAX_CARD_FILES) return;
  const limit = grouped(MAX_CARD_FILES);
  throw new InputError(`${source} holds more than ${limit} files, the limit for a card. Keep only the game's files.`);
}

export function checkTotalSize(source: string, entries: readonly Pick<FolderEntry, "size">[]): void {
  const mib = Math.ceil(entries.reduce((sum, { size }) => sum + size, 0) / 2 ** 20);
  if (mib <= MAX_CARD_MIB) return;
  throw new InputError(
    `${source} holds ${mib} MiB of files, and the limit for a card is ${MAX_CARD_MIB} MiB. Keep only the game's files.`,
  );
}

/** Reads the files, once it is clear that a card can hold them. */
export function readEntries(source: string, entries: readonly FolderEntry[], readAll?: EntriesReader): CardFiles {
  checkFileCount(source, entries.length);
  checkTotalSize(source, entries);
  const paths = new Map<string, string>();
  for (const { path } of entries) {
    const twin = paths.get(foldPath(path));
    if (twin) throw new InputError(`${source} holds ${twin} and ${path}, which a card takes for one file. Remove one.`);
    paths.set(foldPath(path), path);
  }
  const contents = readAll?.(entries) ?? entries.map((entry) => entry.read());
  return new Map(entries.map(({ path }, index) => [path, contents[index]]));
}

/** An ELF file holds a game's symbols, and the paths of the machine that built it. It goes onto no card. */
export function isElfName(name: string): boolean {
  return /\.elf$/i.test(name);
}
