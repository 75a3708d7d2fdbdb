import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { knownImage } from "./known-image.ts";

/** The folder that a game makes for itself on an empty card, or "" if it makes none. */
export function findGameFolder(bundle: FirmwareBundle): string {
  const { guesses } = knownImage(bundle);
  return guesses.folderWith(guesses.usb());
}
