import { type CardFiles, foldPath } from "../../board/card.ts";
import { GameFailure } from "../../board/errors.ts";
import type { Machine } from "../../board/machine.ts";
import { SdCard } from "./sd-card.ts";

/** The program that the bootloader returns to. Where it lies is the root of a card. */
export const LOADER_PATH: string = "loader.bin";

/** Games make their folder within a few tenths of a second. This allows for one that does something else first. */
const PROBE_MS = 3000;
const PROBE_FRAMES = 100;

type Boot = (card: SdCard) => Pick<Machine, "step">;

/**
 * Lays out a card for the files that came with a game. The name of the game's folder is compiled into it, and only
 * shows when it makes that folder, so the game is first booted on an empty card and watched.
 */
export function placeFiles(files: CardFiles, boot: Boot): CardFiles {
  if (files.size === 0 || [...files.keys()].map(foldPath).includes(LOADER_PATH)) return files;
  const folder = findGameFolder(boot);
  if (folder === undefined) return files;
  const placed = new Map([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
  // Folders appear at the root too, for games that use absolute paths. Games seed their random numbers from the time
  // that they take to search the root, so loose files and the user's letter case are kept out of it.
  for (const [path, bytes] of files) {
    const slash = path.indexOf("/");
    if (slash >= 0) placed.set(path.slice(0, slash).toUpperCase() + path.slice(slash), bytes);
  }
  return placed;
}

function findGameFolder(boot: Boot): string | undefined {
  const card = new SdCard(new Map());
  const machine = boot(card);
  try {
    for (let frame = 0, elapsedMs = 0; frame < PROBE_FRAMES && elapsedMs < PROBE_MS; frame++) {
      elapsedMs += machine.step(0);
      if (card.listFolders().length > 0) break;
    }
  } catch (error) {
    // A game may well crash for want of its files, and has made its folder by then.
    if (!(error instanceof GameFailure)) throw error;
  }
  return card.listFolders()[0];
}
