import { type Rgb565, rgb565 } from "../../../../core/pixels/color.ts";
import { surfaceFromBytes } from "../../../../core/pixels/pixel-conversion.ts";
import { NO_KEY, type Surface } from "../../../../core/pixels/surface.ts";
import type { Size } from "../../../../core/tiles/camera.ts";
import { counted } from "../../../board/wording.ts";
import type { AssetContext } from "../asset-import.ts";
import { type Artwork, checkFrameCount, MAGENTA, type RgbaImage, stackCells } from "./rgba-image.ts";

/** How to take a picture, as the user wrote it. */
export interface FrameOptions {
  /** The size of one frame, such as `16x16`. Without it the picture is one frame. */
  frame?: string;
  /** A colour to leave out: `#ff00ff`, or `0xf81f` in RGB565. */
  transparent?: string;
}

/** Frames stacked from top to bottom, which is how an Image holds them. */
export interface Frames {
  surface: Surface;
  count: number;
}

/** Turns a picture into RGB565 frames, and uses it up. */
export function cutFrames(artwork: Artwork, options: FrameOptions): Frames {
  const { image, count, key } = arrangeFrames(artwork, options);
  return { surface: toSurface(image, key), count };
}

/** Clears the transparent colour, which is the best `key`, and cuts a sheet into frames row by row. */
export function arrangeFrames(
  { image, count }: Artwork,
  { frame, transparent }: FrameOptions,
): Artwork & { key: Rgb565 } {
  const key = transparent === undefined ? MAGENTA : clearColor(image, transparent);
  if (frame === undefined) return { image, count, key };
  if (count > 1) throw new Error(`It has ${count} frames already, so it cannot be cut into others.`);
  const size = parseSize(frame);
  const [columns, rows] = [image.width / size.width, image.height / size.height];
  if (!Number.isInteger(columns) || !Number.isInteger(rows)) {
    throw new Error(`Its ${image.width}x${image.height} pixels do not divide into frames of ${frame.trim()}.`);
  }
  checkFrameCount(columns * rows);
  const cells = Array.from({ length: columns * rows }, (_, cell) => ({
    x: (cell % columns) * size.width,
    y: Math.floor(cell / columns) * size.height,
    ...size,
    left: 0,
    top: 0,
  }));
  return { image: stackCells(image, size, cells), count: cells.length, key };
}

/** For a picture that is about to get a key in place of its alpha. */
export function warnOfAlpha({ rgba }: RgbaImage, { warn }: AssetContext): void {
  let partial = 0;
  for (let at = 3; at < rgba.length; at += 4) if (rgba[at] > 0 && rgba[at] < 255) partial++;
  if (partial > 0) warn(`Partial transparency is lost in ${counted(partial, "pixel")}: each becomes solid or clear.`);
}

function parseSize(text: string): Size {
  const [, width, height] = /^\s*(\d+)\s*[x×]\s*(\d+)\s*$/i.exec(text)?.map(Number) ?? [];
  if (!(width > 0 && height > 0)) throw new Error(`A frame's size is written like 16x16, not "${text}".`);
  return { width, height };
}

/** Makes the pixels of the colour that `text` names transparent, and returns that colour. */
function clearColor({ rgba }: RgbaImage, text: string): Rgb565 {
  const [, short, full] = /^\s*(?:0x([\da-f]{4})|(?:#|0x)?([\da-f]{6}))\s*$/i.exec(text) ?? [];
  if (!short && !full) throw new Error(`A colour is written like #ff00ff, or 0xf81f in RGB565, not "${text}".`);
  const color = Number.parseInt(short ?? full, 16);
  const pack = short ? rgb565 : (red: number, green: number, blue: number) => (red << 16) | (green << 8) | blue;
  for (let at = 0; at < rgba.length; at += 4) {
    if (pack(rgba[at], rgba[at + 1], rgba[at + 2]) === color) rgba[at + 3] = 0;
  }
  return short ? color : rgb565(color >> 16, color >> 8, color);
}

/**
 * Transparent pixels all get the key, a colour that no visible pixel has, whatever the file hid under them.
 * The slower `alpha` is kept only where a key cannot do the job.
 */
function toSurface({ width, height, rgba }: RgbaImage, preferredKey: Rgb565): Surface {
  const surface = surfaceFromBytes(rgba, "rgba", width, height);
  const { pixels, alpha } = surface;
  if (!alpha) return surface;
  const used = new Uint8Array(0x10000);
  // To the library, a key of black means no key.
  used[0] = 1;
  let partial = false;
  for (let i = 0; i < pixels.length; i++) {
    if (alpha[i] > 0) used[pixels[i]] = 1;
    partial ||= alpha[i] > 0 && alpha[i] < 255;
  }
  surface.key = [preferredKey, MAGENTA, used.indexOf(0)].find((color) => used[color] === 0) ?? NO_KEY;
  for (let i = 0; i < pixels.length; i++) if (alpha[i] === 0) pixels[i] = surface.key;
  if (!partial && surface.key !== NO_KEY) surface.alpha = undefined;
  return surface;
}
