import { GameFailure } from "../board/errors.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import { GameCard } from "./card/game-card.ts";
import { FirmwareMachine } from "./firmware-machine.ts";

/** A game that has not woken its card by now is taken to have no use for one. */
const START_UP_MS = 2000;

/** The folder that a game makes for itself on an empty card, or "" if it makes none. */
export function findGameFolder(bundle: FirmwareBundle): string {
  // The card looks for the folder only if it has a file to put there.
  const card = new GameCard(new Map([["file", new Uint8Array()]]));
  const machine = new FirmwareMachine(bundle, card);
  try {
    for (let playedMs = 0; card.awaitsFiles && playedMs < START_UP_MS; ) playedMs += machine.step(0);
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
  }
  return card.save().place ?? "";
}
