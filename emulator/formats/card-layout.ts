import { type CardFiles, foldPath } from "../board/card.ts";

/** The program that the bootloader returns to. Where it lies is the root of a card. */
export const LOADER_PATH: string = "loader.bin";

export function isWholeCard(files: CardFiles): boolean {
  return [...files.keys()].some((path) => foldPath(path) === LOADER_PATH);
}

/** Where the files that came with a game lie on its card. `folder` is the game's own, or "" if it has none. */
export function layOutFiles(files: CardFiles, folder: string): CardFiles {
  if (folder === "" || isWholeCard(files)) return files;
  const placed = new Map([...files].map(([path, bytes]) => [`${folder}/${path}`, bytes]));
  // Folders appear at the root too, for games that use absolute paths. A search of the root takes time, which games
  // can see, so loose files and the user's letter case are kept out of it.
  for (const [path, bytes] of files) {
    const slash = path.indexOf("/");
    if (slash >= 0) placed.set(path.slice(0, slash).toUpperCase() + path.slice(slash), bytes);
  }
  return placed;
}
