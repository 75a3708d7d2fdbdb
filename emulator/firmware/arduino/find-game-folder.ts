import type { FirmwareBundle } from "../../board/game-bundle.ts";
import { SdCard } from "../card/sd-card.ts";
import { MetaConsole } from "../console/meta-console.ts";
import { knownImage } from "./known-image.ts";

/** The folder that a game makes for itself on an empty card, or "" if it makes none. */
export function findGameFolder(bundle: FirmwareBundle): string {
  const { guesses } = knownImage(bundle);
  const lender = new MetaConsole(new SdCard(), {});
  return guesses.folderWith(guesses.usb(lender), lender);
}
