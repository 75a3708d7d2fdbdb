// Every ordinary cart pays for this once a frame, so each of the display's three modes has a loop of its own.
import { swapBytes } from "../../../core/color.ts";
import { PixelFormat, type Surface } from "../../../core/surface.ts";

/** What each byte of two indices becomes. */
const pairOfByte = new Int32Array(256);

/** Turns a picture into a screen of byte-swapped pixels, two to an element, if its size is one that a mode has. */
export function expandToScreen(source: Surface, pairs: Int32Array, width: number, height: number): boolean {
  const indexed = source.format === PixelFormat.indexed4;
  if (source.width * 2 === width && source.height * 2 === height) {
    if (indexed) doubleIndices(source, pairs);
    else doubleColors(source, pairs);
  } else if (indexed && source.width === width && source.height === height) expandIndices(source, pairs);
  else return false;
  return true;
}

function doubleColors({ view, width, height }: Surface, pairs: Int32Array): void {
  for (let y = 0, read = 0, write = 0; y < height; y++, write += width) {
    for (const end = write + width; write < end; write++, read += 2) {
      pairs[write] = pairs[write + width] = Math.imul(view.getUint16(read), 0x10001);
    }
  }
}

function doubleIndices({ view, width, height, palette }: Surface, pairs: Int32Array): void {
  for (let index = 0; index < 16; index++) pairOfByte[index] = Math.imul(swapBytes(palette[index]), 0x10001);
  for (let y = 0, read = 0, write = 0; y < height; y++, write += width) {
    for (const end = write + width; write < end; write += 2, read++) {
      const byte = view.getUint8(read);
      pairs[write] = pairs[write + width] = pairOfByte[byte >> 4];
      pairs[write + 1] = pairs[write + width + 1] = pairOfByte[byte & 15];
    }
  }
}

function expandIndices({ view, palette }: Surface, pairs: Int32Array): void {
  for (let byte = 0; byte < 256; byte++) {
    pairOfByte[byte] = swapBytes(palette[byte >> 4]) | (swapBytes(palette[byte & 15]) << 16);
  }
  for (let i = 0; i < pairs.length; i += 4) {
    const bytes = view.getInt32(i, true);
    pairs[i] = pairOfByte[bytes & 0xff];
    pairs[i + 1] = pairOfByte[(bytes >> 8) & 0xff];
    pairs[i + 2] = pairOfByte[(bytes >> 16) & 0xff];
    pairs[i + 3] = pairOfByte[bytes >>> 24];
  }
}
