/**
 * Files on an SD card. A path runs from the card's root, with `/` between its parts and none in front. One that ends
 * with `/` has no bytes, and stands for a folder that is there even with nothing in it.
 */
export type CardFiles = ReadonlyMap<string, Uint8Array>;

/** Files to lay over a card: new contents, or null for a file that is gone. */
export type CardOverlay = ReadonlyMap<string, Uint8Array | null>;

/** A large file's new size, and its changed parts by their offsets. */
export interface FilePatch {
  size: number;
  parts: Map<number, Uint8Array>;
}

/** A change that is whole. A patch applies to what the last write gave for that path. */
export type CardWrite = readonly [path: string, contents: Uint8Array | FilePatch | null];

/** Gives a host what a game saves, as it goes, and never a file that is halfway through a rewrite. */
export interface CardFollower {
  /** The writes since the last call, in order. */
  take(): CardWrite[];
  /** False while a change is held back, since it may not be whole yet. */
  readonly isAtRest: boolean;
  /** The host has the files that the card started with, so even the first change to a large one may be a patch. */
  assumeStartingCard?(): void;
  /** The run is over. Further frames only show whether what is held back was whole, and add no changes of their own. */
  seal(): void;
}

/** Where an overlay is stored as a folder, this file lists the deleted paths, one a line. A file that is there wins. */
export const DELETED_LIST: string = ".gbmeta-deleted";

/** Keeps a stored folder that is otherwise empty, as git would not. It does not go onto the card. */
export const FOLDER_MARK: string = ".gbmeta-folder";

/** Every file takes at least a cluster of the card, so their number is limited as well as their size. */
export const MAX_CARD_FILES: number = 10_000;
export const MAX_CARD_MIB: number = 256;
const MAX_CARD_PATH = 512;

/** A card ignores letter case, and the two ways to encode an accent: paths that fold alike name the same file. */
export function foldPath(path: string): string {
  return path.normalize().toLowerCase();
}

/** Whether FAT allows this name for a file or folder. None that it allows can lead out of a folder. */
export function isCardName(name: string): boolean {
  return /^[^\p{Cc}\p{Cs}"*/:<>?\\|]{1,255}$/u.test(name) && !/[. ]$/.test(name);
}

/** A game's folder as a user may write it: "/Pong/" and "Pong." are "Pong", and "/" is the root, "". */
export function readFolderName(text: string): string | undefined {
  const name = text
    .trim()
    .replace(/^[/\\]|[/\\]$/g, "")
    .replace(/[. ]+$/, "");
  return isCardName(name) || text.trim() === "/" ? name : undefined;
}

export function isCardPath(path: string): boolean {
  return path.length <= MAX_CARD_PATH && path.replace(/\/$/, "").split("/").every(isCardName);
}

export function isFolderPath(path: string): boolean {
  return path.endsWith("/");
}

/** Whether a path lies under a folder, at any depth. */
export function isInFolder(folder: string, path: string): boolean {
  return foldPath(path).startsWith(foldPath(`${folder}/`));
}

/** For a/b/c, a and a/b. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}

/** Whether a path is named as the files of `gb.save` and `gb.settings` are. */
export function isSaveFile(path: string): boolean {
  return /\.sav$/i.test(path);
}

/** Joins overlays, or files and overlays. Where two name the same file, the later one wins. */
export function mergeOverlays(...overlays: (CardOverlay | undefined)[]): CardOverlay {
  const entries = overlays.flatMap((overlay) => [...(overlay ?? [])]);
  return new Map(new Map(entries.map((entry) => [foldPath(entry[0]), entry])).values());
}

export function overlayCard(files: CardFiles, overlay?: CardOverlay): CardFiles {
  return new Map([...mergeOverlays(files, overlay)].filter((entry): entry is [string, Uint8Array] => !!entry[1]));
}

/** What a file holds after a write. A patch changes `old` itself, unless the size changes too. */
export function applyWrite(old: Uint8Array | null | undefined, contents: CardWrite[1]): Uint8Array | null {
  if (!contents || contents instanceof Uint8Array) return contents;
  const bytes = old?.length === contents.size ? old : new Uint8Array(contents.size);
  if (old && old !== bytes) bytes.set(old.subarray(0, contents.size));
  for (const [offset, part] of contents.parts) bytes.set(part, offset);
  return bytes;
}
