// One-bit bitmaps as the library draws them, bugs included. Quirk bitmap-int8: positions are signed bytes.
import type { Canvas, Pixel } from "../../../core/surface.ts";
import { FLIPH, FLIPV, ROT180, ROTCCW } from "./constants.ts";

/** Width, height, then rows padded to whole bytes, top bit leftmost. */
export type Bitmap = ArrayLike<number>;

export function getBitmapPixel(bitmap: Bitmap, x: number, y: number): boolean {
  return (bitmap[2 + (y | 0) * ((bitmap[0] + 7) >> 3) + (x >> 3)] & (0x80 >> (x & 7))) !== 0;
}

/** Quirk bitmap-reject: the test for "left of the image" uses the height as well as the width. */
export function drawBitmap(canvas: Canvas, indexed: boolean, x: number, y: number, bitmap: Bitmap, pixel: Pixel): void {
  const left = int8(x);
  const top = int8(y);
  if (left >= canvas.width || top >= canvas.height || left + Math.min(bitmap[0], bitmap[1]) <= 0) return;
  if (indexed) forEachDot(bitmap, bitmap[0], (column, row) => canvas.plot(left + column, top + row, pixel));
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
  const left = int8(x);
  const top = int8(y);
  const size = int8(scale);
  forEachDot(bitmap, ((bitmap[0] + 7) & ~7) - (bitmap[0] & 7), (column, row) => {
    if (size === 1) canvas.plot(int8(left + column), int8(top + row), pixel);
    else canvas.fillRect(int8(left + column * size), int8(top + row * size), size, size, pixel);
  });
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
  forEachDot(bitmap, width, (column, row) => {
    const turnedColumn = turns === ROTCCW || turns === ROT180 ? width - 1 - column : column;
    const turnedRow = turns >= ROT180 ? height - 1 - row : row;
    const dx = turns & 1 ? turnedRow : turnedColumn;
    const dy = turns & 1 ? turnedColumn : turnedRow;
    canvas.plot(
      int8(int8(x) + (flip & FLIPH ? width - 1 - dx : dx)),
      int8(int8(y) + (flip & FLIPV ? height - dy : dy)),
      pixel,
    );
  });
}

function forEachDot(bitmap: Bitmap, columns: number, visit: (column: number, row: number) => void): void {
  const bytesPerRow = ((bitmap[0] & 0xff) + 7) >> 3;
  for (let row = 0, rows = bitmap[1] & 0xff; row < rows; row++) {
    for (let byte = 0; byte < bytesPerRow; byte++) {
      for (let bits = bitmap[2 + row * bytesPerRow + byte] & 0xff; bits !== 0; bits &= bits - 1) {
        const column = byte * 8 + Math.clz32(bits & -bits) - 24;
        if (column < columns) visit(column, row);
      }
    }
  }
}

function int8(value: number): number {
  return (value << 24) >> 24;
}
