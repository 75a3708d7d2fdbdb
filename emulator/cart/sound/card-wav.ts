import type { CartBoard } from "../cart-board.ts";
import { MIXER_RATE, type WavSound } from "./voices.ts";

const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
/** "data", as a big-endian word. */
const DATA_CHUNK = 0x64617461;

/** Like the library, this ignores the file's format, and takes its samples for 8-bit mono at the mixer's rate. */
export function openCardWav(board: CartBoard, path: string): WavSound | undefined {
  const file = board.card.read(path) ?? new Uint8Array(0);
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  for (let chunk = RIFF_HEADER_BYTES; chunk + CHUNK_HEADER_BYTES <= file.length; ) {
    const start = chunk + CHUNK_HEADER_BYTES;
    const size = view.getUint32(chunk + 4, true);
    if (view.getUint32(chunk) === DATA_CHUNK) {
      return { samples: file.subarray(start, start + size), sampleRate: MIXER_RATE };
    }
    chunk = start + size + (size & 1);
  }
  board.warn(
    `wav ${path}`,
    `the card has no WAV file ${board.card.resolve(path)}. To carry a sound in the cart, import it and play that.`,
  );
  return undefined;
}
