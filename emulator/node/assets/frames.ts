import type { Size } from "../../../core/camera.ts";
import { rgb565 } from "../../../core/color.ts";
import { surfaceFromBytes } from "../../../core/pixel-conversion.ts";
import { NO_KEY, type Surface } from "../../../core/surface.ts";
import type { RgbaImage } from "./rgba-image.ts";

/** The usual colour key, magenta. */
const FIRST_CHOICE_OF_KEY = 0xf81f;

/** Reads a size such as `16x16`. */
export function parseSize(text: string): Size {
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text)?.map(Number) ?? [];
  if (!(width > 0 && height > 0)) throw new Error(`A frame's size is written like 16x16, not "${text}".`);
  return { width, height };
}

/** Reads `#ff00ff` or `ff00ff`, or RGB565 as `0xf81f`, into a test for the pixels of that colour. */
export function parseColor(text: string): (red: number, green: number, blue: number) => boolean {
  const [, short, full] = /^\s*(?:0x([\da-f]{4})|(?:#|0x)?([\da-f]{6}))\s*$/i.exec(text) ?? [];
  if (!short && !full) throw new Error(`A colour is written like #ff00ff, or 0xf81f in RGB565, not "${text}".`);
  const color = Number.parseInt(short ?? full, 16);
  if (short) return (red, green, blue) => rgb565(red, green, blue) === color;
  return (red, green, blue) => ((red << 16) | (green << 8) | blue) === color;
}

function makeTransparent({ rgba }: RgbaImage, color: string): void {
  const matches = parseColor(color);
  for (let at = 0; at < rgba.length; at += 4) {
    if (matches(rgba[at], rgba[at + 1], rgba[at + 2])) rgba[at + 3] = 0;
  }
}

/** Stacks a sheet's frames, taken row by row, from top to bottom, which is how an Image holds them. */
function stackFrames(sheet: RgbaImage, { width, height }: Size): RgbaImage {
  const columns = sheet.width / width;
  const rgba = new Uint8Array(sheet.rgba.length);
  for (let y = 0, from = 0; y < sheet.height; y++) {
    for (let column = 0; column < columns; column++) {
      const frame = Math.floor(y / height) * columns + column;
      const start = (frame * height + (y % height)) * width * 4;
      for (let to = start; to < start + width * 4; to++) rgba[to] = sheet.rgba[from++];
    }
  }
  return { width, height: sheet.height * columns, rgba };
}

export interface FrameOptions {
  /** The size of one frame, as `parseSize` reads it. Without it the picture is one frame. */
  frame?: string;
  /** A colour to leave out, as `parseColor` reads it. */
  transparent?: string;
}

/** A picture in RGB565 with its frames stacked. */
export function cutFrames(
  picture: RgbaImage,
  { frame, transparent }: FrameOptions,
): { surface: Surface; count: number } {
  if (transparent !== undefined) makeTransparent(picture, transparent);
  if (frame === undefined) return { surface: toSurface(picture), count: 1 };
  const size = parseSize(frame);
  if (picture.width % size.width || picture.height % size.height) {
    throw new Error(`Its ${picture.width}x${picture.height} pixels do not divide into frames of ${frame.trim()}.`);
  }
  const stack = stackFrames(picture, size);
  return { surface: toSurface(stack), count: stack.height / size.height };
}

/**
 * Transparent pixels all get one colour that no visible pixel has, whatever the file hid under them, as the key.
 * The slower `alpha` is kept only if some pixel is partly transparent.
 */
function toSurface({ width, height, rgba }: RgbaImage): Surface {
  const surface = surfaceFromBytes(rgba, "rgba", width, height);
  const { pixels, alpha } = surface;
  if (!alpha) return surface;
  surface.key = findUnusedColor(pixels, alpha);
  for (let i = 0; i < pixels.length; i++) if (alpha[i] === 0) pixels[i] = surface.key;
  if (surface.key !== NO_KEY && alpha.every((opacity) => opacity === 0 || opacity === 255)) surface.alpha = undefined;
  return surface;
}

/** Never black, which to the library means no key. */
function findUnusedColor(pixels: ArrayLike<number>, alpha: Uint8Array): number {
  const used = new Uint8Array(0x10000);
  for (let i = 0; i < pixels.length; i++) if (alpha[i] > 0) used[pixels[i]] = 1;
  return used[FIRST_CHOICE_OF_KEY] ? used.lastIndexOf(0) || NO_KEY : FIRST_CHOICE_OF_KEY;
}
