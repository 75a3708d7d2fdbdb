import { describeMisplay, findWavChunk } from "../../formats/wav.ts";
import type { CartBoard } from "../cart-board.ts";
import { MIXER_RATE, type WavSound } from "./voices.ts";

/** Like the library, this ignores the file's format, and takes its samples for 8-bit mono at the mixer's rate. */
export function openCardWav(board: CartBoard, path: string): WavSound | undefined {
  const file = board.card.read(path);
  const samples = file && findWavChunk(file, "data");
  if (samples) {
    const misplay = describeMisplay(file);
    if (misplay) board.warn(`wav ${path}`, `${board.card.resolve(path)} ${misplay}`);
    return { samples, sampleRate: MIXER_RATE };
  }
  board.warn(
    `wav ${path}`,
    `the card has no WAV file ${board.card.resolve(path)}. To carry a sound in the cart, import it and play that.`,
  );
  return undefined;
}
