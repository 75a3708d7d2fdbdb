/**
 * A game's change to its card stands on an original: the file that came with the game at that path, or the lack of
 * one. When the user ships another file there, the change is outdated, and must not hide theirs.
 */
import { type CardFiles, type CardOverlay, foldPath, isFolderPath, isSaveFile, overlayCard } from "../board/card.ts";
import { fingerprintOf } from "./crc32.ts";

/** The fingerprint of a shipped file, or "" for none. */
export type Original = string;

/** An overlay that is stored, in a save state or a test, holds this file: an original and a path on each line. */
export const ORIGINALS_LIST: string = ".gbmeta-originals";

/** The files on a card before any saves. */
export class ShippedFiles {
  private readonly files: CardFiles;
  private readonly originals = new Map<string, Original>();

  constructor(files: CardFiles) {
    this.files = new Map([...files].map(([path, bytes]) => [foldPath(path), bytes]));
  }

  read(path: string): Uint8Array | undefined {
    return isFolderPath(path) ? undefined : this.files.get(foldPath(path));
  }

  originalAt(path: string): Original {
    const key = foldPath(path);
    const bytes = this.read(key);
    if (bytes && !this.originals.has(key)) this.originals.set(key, fingerprintOf(bytes));
    return this.originals.get(key) ?? "";
  }

  /** A change whose original is not known was put there by the user, or by 0.1.0, and holds. */
  outdates(path: string, original: Original | undefined): boolean {
    if (original === undefined || original === this.originalAt(path)) return false;
    // Progress that grew from a shipped save outlives it, as when the .bin is opened without its folder.
    return this.originalAt(path) !== "" || !isSaveFile(path);
  }

  /** Adds the list of originals. Saves are left off it: a recording needs the ones that it started with. */
  withOriginals(overlay: CardOverlay): CardOverlay {
    const paths = [...overlay.keys()].filter((path) => !isSaveFile(path) && this.originalAt(path));
    const list = paths.map((path) => `${this.originalAt(path)} ${path}\n`).join("");
    return list ? new Map([...overlay, [ORIGINALS_LIST, new TextEncoder().encode(list)]]) : overlay;
  }
}

/** Lays an overlay over the shipped files, less whatever its list of originals shows to be outdated. */
export function overlayShipped(files: CardFiles, overlay?: CardOverlay): CardFiles {
  const list = overlay?.get(ORIGINALS_LIST);
  if (!overlay || !list) return overlayCard(files, overlay);
  const shipped = new ShippedFiles(files);
  const lines = [...new TextDecoder().decode(list).matchAll(/^ *(\S+) +(.*\S)/gm)];
  const outdated = lines.filter(([, original, path]) => shipped.outdates(path, original));
  const dropped = new Set([ORIGINALS_LIST, ...outdated.map(([, , path]) => foldPath(path))]);
  return overlayCard(files, new Map([...overlay].filter(([path]) => !dropped.has(foldPath(path)))));
}
