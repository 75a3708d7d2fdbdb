import { constrain } from "../../../../core/arithmetic.ts";
import type { Box } from "../../../../core/tiles/tile-collision.ts";

/** As much as 800 full frames of video. */
export const MAX_IMAGE_PIXELS: number = 4096 * 4096;
/** The library's images give their size in 16 signed bits. */
const MAX_SIDE = 32_767;

/** A decoded image file: red, green, blue and alpha bytes, row by row from the top. */
export interface RgbaImage {
  width: number;
  height: number;
  rgba: Uint8Array;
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

export function checkImageSize(width: number, height: number): void {
  if (!(width >= 1 && height >= 1)) throw new Error(`its size is given as ${width}x${height} pixels`);
  if (width * height > MAX_IMAGE_PIXELS || Math.max(width, height) > MAX_SIDE) {
    throw new Error(
      `its ${width}x${height} pixels are over the limit of 4096x4096 in all and ${MAX_SIDE} a side. Split it up`,
    );
  }
}
