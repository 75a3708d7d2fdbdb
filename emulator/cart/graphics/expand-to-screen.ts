// Every ordinary cart pays for this once a frame, so each of the display's three modes has a loop of its own.
import { colorPairs } from "../../../core/blit/copy-loops.ts";
import { PixelFormat, type Surface } from "../../../core/pixels/surface.ts";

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
  for (let y = 0, read = 0; y < height; y++) {
    const start = 2 * y * width;
    for (
      let write = start | 0, end = (start + width) | 0;
      write < end;
      write = (write + 4) | 0, read = (read + 8) | 0
    ) {
      const first = view.getInt32(read);
      const second = view.getInt32((read + 4) | 0);
      pairs[write] = (first & ~0xffff) | (first >>> 16);
      pairs[(write + 1) | 0] = (first << 16) | (first & 0xffff);
      pairs[(write + 2) | 0] = (second & ~0xffff) | (second >>> 16);
      pairs[(write + 3) | 0] = (second << 16) | (second & 0xffff);
    }
    pairs.copyWithin(start + width, start, start + width);
  }
}

function doubleIndices({ view, width, height, palette }: Surface, pairs: Int32Array): void {
  const pairOfByte = colorPairs(palette, PixelFormat.rgb565Swapped);
  for (let y = 0, read = 0; y < height; y++) {
    const start = 2 * y * width;
    for (
      let write = start | 0, end = (start + width) | 0;
      write < end;
      write = (write + 2) | 0, read = (read + 1) | 0
    ) {
      const pair = pairOfByte[view.getUint8(read)];
      pairs[write] = (pair << 16) | (pair & 0xffff);
      pairs[(write + 1) | 0] = (pair & ~0xffff) | (pair >>> 16);
    }
    pairs.copyWithin(start + width, start, start + width);
  }
}

function expandIndices({ view, palette }: Surface, pairs: Int32Array): void {
  const pairOfByte = colorPairs(palette, PixelFormat.rgb565Swapped);
  for (let i = 0, end = pairs.length | 0; i < end; i = (i + 4) | 0) {
    const bytes = view.getInt32(i, true);
    pairs[i] = pairOfByte[bytes & 0xff];
    pairs[(i + 1) | 0] = pairOfByte[(bytes >> 8) & 0xff];
    pairs[(i + 2) | 0] = pairOfByte[(bytes >> 16) & 0xff];
    pairs[(i + 3) | 0] = pairOfByte[bytes >>> 24];
  }
}
