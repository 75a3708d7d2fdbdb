import { constrain } from "../../../../core/arithmetic.ts";
import { type Rgb565, rgb565 } from "../../../../core/pixels/color.ts";
import type { NamedAnimations, SheetCell, SpriteSlice } from "../../../../core/sprites/atlas.ts";
import type { Size } from "../../../../core/tiles/camera.ts";
import type { Box } from "../../../../core/tiles/tile-collision.ts";

/** As much as 800 full frames of video. */
export const MAX_IMAGE_PIXELS: number = 4096 * 4096;
/** The library's images give their size in 16 signed bits. */
const MAX_SIDE = 32_767;
/** An Image counts its frames in 16 bits. */
const MAX_FRAMES = 0xffff;

/** By custom, the colour that stands for transparent pixels. */
export const MAGENTA: Rgb565 = 0xf81f;

/** A decoded image file: red, green, blue and alpha bytes, row by row from the top. */
export interface RgbaImage {
  width: number;
  height: number;
  rgba: Uint8Array;
  /** The file's table of colours, if it has one. */
  palette?: Rgb565[];
  /** Each pixel's entry in that table, if the file tells. */
  indices?: Uint8Array;
}

/** A picture or an animation. Its frames are stacked from top to bottom, which is how an Image holds them. */
export interface Artwork {
  image: RgbaImage;
  count: number;
  animations?: NamedAnimations;
  slices?: SpriteSlice[];
}

export function colorAt(rgba: Uint8Array, pixel: number): Rgb565 {
  return rgb565(rgba[pixel * 4], rgba[pixel * 4 + 1], rgba[pixel * 4 + 2]);
}

/** A sheet's cells as frames of one size, stacked. What no cell covers is transparent. */
export function stackCells(sheet: RgbaImage, { width, height }: Size, cells: SheetCell[]): RgbaImage {
  checkImageSize(width, height, cells.length);
  const stack = (values: Uint8Array, bytesPerPixel: number): Uint8Array => {
    const stacked = new Uint8Array(width * height * cells.length * bytesPerPixel);
    for (const [frame, cell] of cells.entries()) {
      for (let row = 0; row < cell.height; row++) {
        let from = ((cell.y + row) * sheet.width + cell.x) * bytesPerPixel;
        const start = ((frame * height + cell.top + row) * width + cell.left) * bytesPerPixel;
        for (let to = start; to < start + cell.width * bytesPerPixel; to++) stacked[to] = values[from++];
      }
    }
    return stacked;
  };
  const { rgba, palette, indices } = sheet;
  return { width, height: height * cells.length, rgba: stack(rgba, 4), palette, indices: indices && stack(indices, 1) };
}

/** A rectangle of an image, transparent where it passes the right or the bottom edge. */
export function cropImage(image: RgbaImage, { x, y, width, height }: Box): RgbaImage {
  checkImageSize(width, height);
  const rgba = new Uint8Array(width * height * 4);
  for (let row = 0; row < Math.min(height, image.height - y); row++) {
    const start = ((y + row) * image.width + x) * 4;
    rgba.set(image.rgba.subarray(start, start + constrain(image.width - x, 0, width) * 4), row * width * 4);
  }
  return { width, height, rgba };
}

/** An image side by side with copies of itself. */
export function repeatImage(image: RgbaImage, across: number, down: number): RgbaImage {
  const [width, height] = [image.width * across, image.height * down];
  checkImageSize(width, height);
  const rgba = new Uint8Array(width * height * 4);
  const rowBytes = image.width * 4;
  for (let copy = 0; copy < height * across; copy++) {
    const start = (Math.floor(copy / across) % image.height) * rowBytes;
    rgba.set(image.rgba.subarray(start, start + rowBytes), copy * rowBytes);
  }
  return { width, height, rgba };
}

export function checkImageSize(width: number, height: number, frames: number = 1): void {
  const size = `${frames === 1 ? "" : `${frames} frames of `}${width}x${height} pixels`;
  if (!(width >= 1 && height >= 1 && frames >= 1)) throw new Error(`its size is given as ${size}`);
  checkFrameCount(frames);
  if (width * height * frames > MAX_IMAGE_PIXELS || Math.max(width, height) > MAX_SIDE) {
    throw new Error(`its ${size} are over the limit of 4096x4096 in all and ${MAX_SIDE} a side. Split it up`);
  }
}

export function checkFrameCount(count: number): void {
  if (count > MAX_FRAMES) throw new Error(`Its ${count} frames are over the limit of ${MAX_FRAMES}.`);
}
