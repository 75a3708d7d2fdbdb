// The loops of a blit that blends nothing. They go down strips of eight pixels, in the manner of byte-strips.ts.

import { swapBytes } from "../pixels/color.ts";
import { PALETTE_SIZE, type Palette, PaletteCopy } from "../pixels/palette.ts";
import { PixelFormat, type Surface } from "../pixels/surface.ts";
import type { Blend } from "./blend.ts";
import { copyStrips } from "./byte-strips.ts";

/** Moves a rectangle that is already clipped. `to` and `from` are the offsets of its first pixel. */
export type BlitLoop = (
  target: Surface,
  to: number,
  source: Surface,
  from: number,
  width: number,
  height: number,
  blend?: Blend,
) => void;

export const STRIP_WIDTH: number = 8;

/** From this many bytes on, the engine's own copy repays the cost of calling it. */
const NATIVE_COPY_BYTES = 128;

/** Pixels that need no change. With indices, `to`, `from` and `width` are even. */
export const copyUnchanged: BlitLoop = (target, to, source, from, width, height) => {
  // Doubling and then shifting turns a number of pixels into bytes.
  const shift = target.format === PixelFormat.indexed4 ? 2 : 0;
  const bytes = (width << 1) >> shift;
  if (bytes < NATIVE_COPY_BYTES) {
    copyStrips(
      target.view,
      (to << 1) >> shift,
      (target.stride << 1) >> shift,
      source.view,
      (from << 1) >> shift,
      (source.stride << 1) >> shift,
      bytes,
      height,
    );
    return;
  }
  const half = shift >> 1;
  for (let row = 0, start = from; row < height; row++, start += source.stride) {
    target.pixels.set(
      source.pixels.subarray(start >> half, (start + width) >> half),
      (to + row * target.stride) >> half,
    );
  }
};

/** RGB565 onto RGB565, in either byte order. */
export const copyColors: BlitLoop = (target, to, source, from, width, height) => {
  const { view: output } = target;
  const { view: input } = source;
  const swaps = target.format !== source.format;
  const key = (swaps && source.key >= 0 ? swapBytes(source.key) : source.key) | 0;
  const readStep = source.stride << 1;
  const writeStep = target.stride << 1;
  for (let done = 0; done < width; done += STRIP_WIDTH) {
    const column = Math.min(done, width - STRIP_WIDTH);
    let read = (from + column) << 1;
    let write = (to + column) << 1;
    const end = (read + Math.imul(height, readStep)) | 0;
    if (swaps) {
      for (; read < end; read = (read + readStep) | 0, write = (write + writeStep) | 0) {
        putPair(output, write, swapPair(input.getInt32(read, true)), key);
        putPair(output, (write + 4) | 0, swapPair(input.getInt32((read + 4) | 0, true)), key);
        putPair(output, (write + 8) | 0, swapPair(input.getInt32((read + 8) | 0, true)), key);
        putPair(output, (write + 12) | 0, swapPair(input.getInt32((read + 12) | 0, true)), key);
      }
      continue;
    }
    for (; read < end; read = (read + readStep) | 0, write = (write + writeStep) | 0) {
      const first = input.getInt32(read, true);
      const second = input.getInt32((read + 4) | 0, true);
      const third = input.getInt32((read + 8) | 0, true);
      const fourth = input.getInt32((read + 12) | 0, true);
      putPair(output, write, first, key);
      putPair(output, (write + 4) | 0, second, key);
      putPair(output, (write + 8) | 0, third, key);
      putPair(output, (write + 12) | 0, fourth, key);
    }
  }
};

function putPair(output: DataView, write: number, pair: number, key: number): void {
  const right = (pair >>> 16) | 0;
  if ((pair & 0xffff) !== key) {
    if (right !== key) output.setInt32(write, pair, true);
    else output.setInt16(write, pair, true);
  } else if (right !== key) output.setInt16((write + 2) | 0, right, true);
}

function swapPair(pair: number): number {
  return ((pair & 0x00ff00ff) << 8) | ((pair >> 8) & 0x00ff00ff);
}

/** What each byte of two indices becomes in one byte order, under the palette last asked for. */
class ColorPairs {
  private readonly palette = new PaletteCopy();
  private readonly pairs = new Int32Array(256);

  constructor(private readonly swapped: boolean) {}

  under(palette: Palette): Int32Array {
    if (this.palette.update(palette)) {
      const { colors } = this.palette;
      for (let byte = 0; byte < 256; byte++) {
        const pair = colors[byte >> 4] | (colors[byte & 15] << 16);
        this.pairs[byte] = this.swapped ? swapPair(pair) : pair;
      }
    }
    return this.pairs;
  }
}

const plainPairs = new ColorPairs(false);
const swappedPairs = new ColorPairs(true);

/** For each byte of two indices, their two colours in this format, the left one lowest. Good until the next call. */
export function colorPairs(palette: Palette, format: PixelFormat): Int32Array {
  return (format === PixelFormat.rgb565 ? plainPairs : swappedPairs).under(palette);
}

/** Indices with no key onto RGB565, where each byte of them becomes one of the target's `pairs`. */
export const expandPairs: BlitLoop = (target, to, source, from, width, height) => {
  const output = target.pairs as Int32Array;
  const { view: input } = source;
  const pairs = colorPairs(source.palette, target.format);
  const readStep = source.stride >> 1;
  const writeStep = target.stride >> 1;
  for (let done = 0; done < width; done += STRIP_WIDTH) {
    const column = Math.min(done, width - STRIP_WIDTH);
    let read = (from + column) >> 1;
    let write = (to + column) >> 1;
    const end = (read + Math.imul(height, readStep)) | 0;
    for (; read < end; read = (read + readStep) | 0, write = (write + writeStep) | 0) {
      const eight = input.getInt32(read);
      output[write] = pairs[eight >>> 24];
      output[(write + 1) | 0] = pairs[(eight >> 16) & 0xff];
      output[(write + 2) | 0] = pairs[(eight >> 8) & 0xff];
      output[(write + 3) | 0] = pairs[eight & 0xff];
    }
  }
};

/** Indices onto RGB565, through the source's palette. */
export const expandIndices: BlitLoop = (target, to, source, from, width, height) => {
  const { view: output } = target;
  const { view: input, key } = source;
  const stride = source.stride | 0;
  const pairs = colorPairs(source.palette, target.format);
  const keyed = key >>> 0 < PALETTE_SIZE;
  const keys = Math.imul(key, 0x11111111);
  const writeStep = target.stride << 1;
  for (let done = 0; done < width; done += STRIP_WIDTH) {
    const column = Math.min(done, width - STRIP_WIDTH);
    let read = (from + column) | 0;
    let write = (to + column) << 1;
    const end = (read + Math.imul(height, stride)) | 0;
    for (; keyed && read < end; read = (read + stride) | 0, write = (write + writeStep) | 0) {
      const eight = readEight(input, read);
      const shown = eight ^ keys;
      putShown(output, write, pairs[eight >>> 24], shown >> 24);
      putShown(output, (write + 4) | 0, pairs[(eight >> 16) & 0xff], shown >> 16);
      putShown(output, (write + 8) | 0, pairs[(eight >> 8) & 0xff], shown >> 8);
      putShown(output, (write + 12) | 0, pairs[eight & 0xff], shown);
    }
    for (; read < end; read = (read + stride) | 0, write = (write + writeStep) | 0) {
      const eight = readEight(input, read);
      const first = pairs[eight >>> 24];
      const second = pairs[(eight >> 16) & 0xff];
      const third = pairs[(eight >> 8) & 0xff];
      const fourth = pairs[eight & 0xff];
      output.setInt32(write, first, true);
      output.setInt32((write + 4) | 0, second, true);
      output.setInt32((write + 8) | 0, third, true);
      output.setInt32((write + 12) | 0, fourth, true);
    }
  }
};

/** Stores each of two colours whose nibble in `shown` is not 0. */
function putShown(output: DataView, write: number, pair: number, shown: number): void {
  if (!(shown & 0xf0)) {
    if (shown & 0x0f) output.setInt16((write + 2) | 0, pair >> 16, true);
  } else if (shown & 0x0f) output.setInt32(write, pair, true);
  else output.setInt16(write, pair, true);
}

/** Indices onto indices. */
export const copyIndices: BlitLoop = (target, to, source, from, width, height) => {
  const { view: output } = target;
  const { view: input, stride, key } = source;
  const unkeyed = key >>> 0 < PALETTE_SIZE ? 0 : -1;
  const keys = Math.imul(key, 0x11111111);
  const writeStep = target.stride >> 1;
  for (let done = 0; done < width; ) {
    const column = Math.min(done, width - STRIP_WIDTH);
    // A strip that would start in the middle of a byte moves seven pixels: its first seven, or at the end its last.
    const odd = ((to + column) & 1) << 2;
    const dropFirst = column < done ? odd : 0;
    const dropLast = odd - dropFirst;
    const inside = ((-1 << dropFirst) >>> dropLast) | 0;
    let read = (from + column) | 0;
    let write = (to + column + (dropFirst >> 2)) >> 1;
    for (
      const end = (read + Math.imul(height, stride)) | 0;
      read < end;
      read = (read + stride) | 0, write = (write + writeStep) | 0
    ) {
      const eight = ((readEight(input, read) << dropFirst) >>> dropLast) | 0;
      const under = output.getInt32(write);
      const shown = inside & (nonZeroNibbles(eight ^ keys) | unkeyed);
      output.setInt32(write, under ^ ((under ^ eight) & shown));
    }
    done = column + STRIP_WIDTH - (dropLast >> 2);
  }
};

/** Eight indices, the first in the top nibble. */
function readEight(input: DataView, offset: number): number {
  const eight = input.getInt32(offset >> 1);
  return offset & 1 ? (eight << 4) | (input.getUint8((offset >> 1) + 4) >> 4) : eight;
}

/** 0xF in place of each nibble that is not 0. */
function nonZeroNibbles(word: number): number {
  const folded = word | (word >> 2);
  return Math.imul((folded | (folded >> 1)) & 0x11111111, 15);
}

/** A rectangle too narrow for a strip, onto a surface of the same format. */
export const copyPixels: BlitLoop = (target, to, source, from, width, height) => {
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const pixel = source.read(from + row * source.stride + column);
      if (pixel !== source.key) target.write(to + row * target.stride + column, pixel);
    }
  }
};
