import { blueOf, greenOf, redOf, rgb565 } from "./color.ts";
import { DEFAULT_PALETTE, type Palette } from "./palette.ts";
import { PixelFormat, Surface } from "./surface.ts";

/** The order in memory of a pixel's four bytes. */
export type ByteLayout = "rgba" | "bgra" | "argb";

/** Where nothing can be blended, a pixel shows from this alpha up. */
export const HALF_OPAQUE: number = 128;

/** A picture from four bytes a pixel. It has `alpha` only if some pixel is not opaque. */
export function surfaceFromBytes(
  bytes: ArrayLike<number>,
  layout: ByteLayout,
  width: number,
  height: number,
  format: PixelFormat = PixelFormat.rgb565,
): Surface {
  const surface = new Surface(PixelFormat.rgb565, width, height);
  requireLength(bytes, width * height * 4, surface);
  const [red, green, blue, opacity] = channelOffsets(layout);
  const alpha = new Uint8Array(width * height);
  for (let i = 0, at = 0; i < alpha.length; i++, at += 4) {
    surface.write(i, rgb565(bytes[at + red], bytes[at + green], bytes[at + blue]));
    alpha[i] = bytes[at + opacity];
  }
  if (alpha.some((value) => value < 255)) surface.alpha = alpha;
  return format === surface.format ? surface : convertSurface(surface, format);
}

/** A picture as four bytes a pixel. Its key becomes transparent. */
export function surfaceToBytes(surface: Surface, layout: ByteLayout): Uint8Array {
  const { width, height, stride } = surface;
  const [red, green, blue, opacity] = channelOffsets(layout);
  const bytes = new Uint8Array(width * height * 4);
  for (let y = 0, at = 0; y < height; y++) {
    for (let offset = y * stride; offset < y * stride + width; offset++, at += 4) {
      const color = surface.decode(surface.read(offset));
      bytes[at + red] = redOf(color);
      bytes[at + green] = greenOf(color);
      bytes[at + blue] = blueOf(color);
      bytes[at + opacity] = opacityAt(surface, offset);
    }
  }
  return bytes;
}

/** An RGB565 picture from one index a pixel, into a palette of any length. */
export function surfaceFromIndices(
  indices: ArrayLike<number>,
  palette: Palette,
  width: number,
  height: number,
): Surface {
  const surface = new Surface(PixelFormat.rgb565, width, height);
  requireLength(indices, width * height, surface);
  for (let i = 0; i < width * height; i++) surface.write(i, palette[indices[i]]);
  return surface;
}

/**
 * A copy in another format, transparent where the source is. An indexed copy takes the nearest colours of `palette`;
 * it has no alpha, so pixels less than half opaque get an index that the others do not use, as its key.
 */
export function convertSurface(source: Surface, format: PixelFormat, palette: Palette = DEFAULT_PALETTE): Surface {
  const { width, height } = source;
  const copy = new Surface(format, width, height);
  const alpha = new Uint8Array(copy.stride * height).fill(255);
  copy.palette = palette;
  let usedIndices = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0, from = y * source.stride, to = y * copy.stride; x < width; x++, from++, to++) {
      const pixel = copy.encode(source.decode(source.read(from)));
      copy.write(to, pixel);
      alpha[to] = opacityAt(source, from);
      if (alpha[to] >= HALF_OPAQUE) usedIndices |= 1 << pixel;
    }
  }
  if (format === PixelFormat.indexed4) keyOut(copy, alpha, usedIndices);
  else if (alpha.some((value) => value < 255)) copy.alpha = alpha;
  return copy;
}

function opacityAt(surface: Surface, offset: number): number {
  return surface.read(offset) === surface.key ? 0 : (surface.alpha?.[offset] ?? 255);
}

function keyOut(surface: Surface, alpha: Uint8Array, usedIndices: number): void {
  if (alpha.every((value) => value >= HALF_OPAQUE)) return;
  if (usedIndices === 0xffff) {
    throw new RangeError("The picture uses all 16 colours, which leaves no index for its transparent pixels.");
  }
  surface.key = 31 - Math.clz32(~usedIndices & 0xffff);
  for (let offset = 0; offset < alpha.length; offset++) {
    if (alpha[offset] < HALF_OPAQUE) surface.write(offset, surface.key);
  }
}

function channelOffsets(layout: ByteLayout): number[] {
  const offsets = [..."rgba"].map((channel) => layout.indexOf(channel));
  if (layout.length !== 4 || offsets.includes(-1)) {
    throw new RangeError(`A byte layout is "rgba", "bgra" or "argb", not "${layout}".`);
  }
  return offsets;
}

function requireLength(values: ArrayLike<number>, length: number, { width, height }: Surface): void {
  if (values.length !== length) {
    throw new RangeError(`A ${width}x${height} picture takes ${length} values, but there are ${values.length}.`);
  }
}
