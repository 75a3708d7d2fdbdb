// One-bit bitmaps as the library draws them, bugs included. Quirk bitmap-int8: positions are signed bytes.
import type { Canvas, Pixel } from "../../../core/pixels/surface.ts";
import { FLIPH, FLIPV } from "./constants.ts";

/** Width, height, then rows padded to whole bytes, top bit leftmost. */
export type Bitmap = ArrayLike<number>;

/** Where a bitmap's first dot lands, and how far each step across or down the bitmap moves on the canvas. */
interface Placement {
  x: number;
  y: number;
  acrossX: number;
  acrossY: number;
  downX: number;
  downY: number;
  size: number;
  /** Whether each dot's position is cut to a signed byte too. */
  wraps: boolean;
}

export function getBitmapPixel(bitmap: Bitmap, x: number, y: number): boolean {
  return (bitmap[2 + (y | 0) * ((bitmap[0] + 7) >> 3) + (x >> 3)] & (0x80 >> (x & 7))) !== 0;
}

/** Quirk bitmap-reject: the test for "left of the image" uses the height as well as the width. */
export function drawBitmap(canvas: Canvas, indexed: boolean, x: number, y: number, bitmap: Bitmap, pixel: Pixel): void {
  const left = int8(x);
  const top = int8(y);
  if (left >= canvas.width || top >= canvas.height || left + Math.min(bitmap[0], bitmap[1]) <= 0) return;
  if (indexed) drawDots(canvas, bitmap, bitmap[0], upright(left, top, 1, false), pixel);
  else drawScaledBitmap(canvas, x, y, bitmap, 1, pixel);
}

/** Quirk bitmap-tail: a row's last byte gives as many bits as it should leave out. */
export function drawScaledBitmap(
  canvas: Canvas,
  x: number,
  y: number,
  bitmap: Bitmap,
  scale: number,
  pixel: Pixel,
): void {
  const columns = ((bitmap[0] + 7) & ~7) - (bitmap[0] & 7);
  drawDots(canvas, bitmap, columns, upright(int8(x), int8(y), int8(scale), true), pixel);
}

function upright(x: number, y: number, size: number, wraps: boolean): Placement {
  return { x, y, acrossX: size, acrossY: 0, downX: 0, downY: size, size, wraps };
}

/** Quirks bitmap-flipv and bitmap-rot-flip: flips mirror within the unturned size, the vertical one a row too low. */
export function drawTurnedBitmap(
  canvas: Canvas,
  x: number,
  y: number,
  bitmap: Bitmap,
  rotation: number,
  flip: number,
  pixel: Pixel,
): void {
  const width = bitmap[0];
  const height = bitmap[1];
  const turns = rotation & 3;
  const cosine = [1, 0, -1, 0][turns];
  const sine = [0, 1, 0, -1][turns];
  const turnedX = [0, 0, width - 1, height - 1][turns];
  const turnedY = [0, width - 1, height - 1, 0][turns];
  const signX = flip & FLIPH ? -1 : 1;
  const signY = flip & FLIPV ? -1 : 1;
  const placement = {
    x: int8(x) + (flip & FLIPH ? width - 1 - turnedX : turnedX),
    y: int8(y) + (flip & FLIPV ? height - turnedY : turnedY),
    acrossX: (cosine * signX) | 0,
    acrossY: (-sine * signY) | 0,
    downX: (sine * signX) | 0,
    downY: (cosine * signY) | 0,
    size: 1,
    wraps: true,
  };
  drawDots(canvas, bitmap, width, placement, pixel);
}

/** Draws the set bits in the first `columns` of each row. */
function drawDots(canvas: Canvas, bitmap: Bitmap, columns: number, placement: Placement, pixel: Pixel): void {
  const { x, y, acrossX, acrossY, downX, downY, size, wraps } = placement;
  const bytesPerRow = ((bitmap[0] & 0xff) + 7) >> 3;
  for (let row = 0, rows = bitmap[1] & 0xff; row < rows; row++) {
    for (let byte = 0; byte < bytesPerRow; byte++) {
      for (let bits = bitmap[2 + row * bytesPerRow + byte] & 0xff; bits !== 0; bits &= bits - 1) {
        const column = byte * 8 + Math.clz32(bits & -bits) - 24;
        if (column >= columns) continue;
        const dotX = x + Math.imul(column, acrossX) + Math.imul(row, downX);
        const dotY = y + Math.imul(column, acrossY) + Math.imul(row, downY);
        if (size === 1) canvas.plot(wraps ? int8(dotX) : dotX, wraps ? int8(dotY) : dotY, pixel);
        else canvas.fillRect(int8(dotX), int8(dotY), size, size, pixel);
      }
    }
  }
}

function int8(value: number): number {
  return (value << 24) >> 24;
}
