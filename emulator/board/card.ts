/** Files on an SD card. A path runs from the card's root, with `/` between its parts and none in front. */
export type CardFiles = ReadonlyMap<string, Uint8Array>;

/** Files to lay over a card: new contents, or null for a file that is gone. */
export type CardOverlay = ReadonlyMap<string, Uint8Array | null>;

/** Where an overlay is stored as a folder, this file lists the deleted paths, one a line. A file that is there wins. */
export const DELETED_LIST: string = ".gbmeta-deleted";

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

export function isCardPath(path: string): boolean {
  return path.length <= MAX_CARD_PATH && path.split("/").every(isCardName);
}

/** Joins overlays, or files and overlays. Where two name the same file, the later one wins. */
export function mergeOverlays(...overlays: (CardOverlay | undefined)[]): CardOverlay {
  const entries = overlays.flatMap((overlay) => [...(overlay ?? [])]);
  return new Map(new Map(entries.map((entry) => [foldPath(entry[0]), entry])).values());
}

export function overlayCard(files: CardFiles, overlay?: CardOverlay): CardFiles {
  return new Map([...mergeOverlays(files, overlay)].filter((entry): entry is [string, Uint8Array] => !!entry[1]));
}
