// The inner loops of a blit, one for each pairing of formats. `to` and `from` are the offsets of the first pixel,
// and the rectangle is already clipped.
import { type Blend, blendLinear } from "./blend.ts";
import { swapBytes } from "./color.ts";
import { PALETTE_SIZE, PaletteMatcher } from "./palette.ts";
import { NO_KEY, PixelFormat, type Surface } from "./surface.ts";

/** From this width on, the engine's own copy repays the cost of calling it. */
const NATIVE_COPY_PIXELS = 128;

/** RGB565 onto RGB565, in either byte order. */
export function copyColors(
  target: Surface,
  to: number,
  source: Surface,
  from: number,
  width: number,
  height: number,
): void {
  const { view: output, stride: targetStride } = target;
  const { view: input, stride: sourceStride, key } = source;
  const sameOrder = target.format === source.format;
  for (let row = 0; row < height; row++) {
    const start = from + row * sourceStride;
    if (width >= NATIVE_COPY_PIXELS && sameOrder && key === NO_KEY) {
      target.pixels.set(source.pixels.subarray(start, start + width), to + row * targetStride);
      continue;
    }
    const end = (start + width) << 1;
    let read = start << 1;
    let write = (to + row * targetStride) << 1;
    for (; read + 4 <= end; read += 4, write += 4) {
      const pair = input.getInt32(read, true);
      const shown = sameOrder ? pair : ((pair & 0x00ff00ff) << 8) | ((pair >> 8) & 0x00ff00ff);
      if ((pair & 0xffff) === key) {
        if (pair >>> 16 !== key) output.setInt16(write + 2, shown >> 16, true);
      } else if (pair >>> 16 === key) output.setInt16(write, shown, true);
      else output.setInt32(write, shown, true);
    }
    if (read < end) {
      const last = input.getUint16(read, true);
      if (last !== key) output.setInt16(write, sameOrder ? last : swapBytes(last), true);
    }
  }
}

const inks = new Uint16Array(PALETTE_SIZE);

/** Indices onto RGB565, through the source's palette. */
export function expandIndices(
  target: Surface,
  to: number,
  source: Surface,
  from: number,
  width: number,
  height: number,
): void {
  const { view: output, stride: targetStride } = target;
  const { view: input, stride: sourceStride, key, palette } = source;
  const swapped = target.format === PixelFormat.rgb565Swapped;
  for (let index = 0; index < PALETTE_SIZE; index++) inks[index] = swapped ? swapBytes(palette[index]) : palette[index];
  for (let row = 0; row < height; row++) {
    let read = from + row * sourceStride;
    let write = (to + row * targetStride) << 1;
    const end = read + width;
    if (read & 1) {
      const first = input.getUint8(read++ >> 1) & 15;
      if (first !== key) output.setInt16(write, inks[first], true);
      write += 2;
    }
    for (; read + 2 <= end; read += 2, write += 4) {
      const pair = input.getUint8(read >> 1);
      if (pair >> 4 !== key) output.setInt16(write, inks[pair >> 4], true);
      if ((pair & 15) !== key) output.setInt16(write + 2, inks[pair & 15], true);
    }
    if (read < end) {
      const last = input.getUint8(read >> 1) >> 4;
      if (last !== key) output.setInt16(write, inks[last], true);
    }
  }
}

/** Indices onto indices, eight at a time. */
export function copyIndices(
  target: Surface,
  to: number,
  source: Surface,
  from: number,
  width: number,
  height: number,
): void {
  const { view: output, stride: targetStride } = target;
  const { view: input, stride: sourceStride, key } = source;
  const lead = to & 1;
  const shifted = (from + lead) & 1;
  const keyed = key >= 0 && key < PALETTE_SIZE;
  const keys = Math.imul(key, 0x11111111);
  const wordsEnd = lead + ((width - lead) & ~7);
  for (let column = lead; column < wordsEnd; column += 8) {
    let read = (from + column) >> 1;
    let write = (to + column) >> 1;
    for (let row = 0; row < height; row++, read += sourceStride >> 1, write += targetStride >> 1) {
      let eight = input.getInt32(read);
      if (shifted) eight = (eight << 4) | (input.getUint8(read + 4) >> 4);
      if (keyed) {
        const shown = nonZeroNibbles(eight ^ keys);
        eight = (eight & shown) | (output.getInt32(write) & ~shown);
      }
      output.setInt32(write, eight);
    }
  }
  if (lead) copyColumn(target, to, source, from, height);
  for (let column = wordsEnd; column < width; column++) copyColumn(target, to + column, source, from + column, height);
}

/** 0xF in place of each nibble that is not 0. */
function nonZeroNibbles(word: number): number {
  const folded = word | (word >> 2);
  return Math.imul((folded | (folded >> 1)) & 0x11111111, 15);
}

function copyColumn(target: Surface, to: number, source: Surface, from: number, height: number): void {
  for (let row = 0; row < height; row++) {
    const pixel = source.read(from + row * source.stride);
    if (pixel !== source.key) target.write(to + row * target.stride, pixel);
  }
}

let matcher: PaletteMatcher | undefined;

/** Any format onto any other, by way of colours. */
export function mixColors(
  target: Surface,
  to: number,
  source: Surface,
  from: number,
  width: number,
  height: number,
  blend: Blend | undefined,
): void {
  const { key, alpha: opacities } = source;
  const indexed = target.format === PixelFormat.indexed4;
  matcher ??= new PaletteMatcher();
  if (indexed) matcher.use(target.palette);
  for (let row = 0; row < height; row++) {
    let read = from + row * source.stride;
    let write = to + row * target.stride;
    for (const end = read + width; read < end; read++, write++) {
      const alpha = opacities ? opacities[read] : 255;
      if (alpha === 0) continue;
      const pixel = source.read(read);
      if (pixel === key) continue;
      let color = source.decode(pixel);
      if (blend) color = blend(target.decode(target.read(write)), color, alpha) & 0xffff;
      else if (alpha < 255) color = blendLinear(target.decode(target.read(write)), color, alpha);
      target.write(write, indexed ? matcher.match(color) : target.encode(color));
    }
  }
}
