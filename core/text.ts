import { type Canvas, type Pixel, PixelFormat, Surface } from "./surface.ts";

/** A font of equal cells, each one column wider and one row taller than its glyph. The extra row can be drawn in. */
export interface CellFont {
  readonly width: number;
  readonly height: number;
  /** `width` bytes for each glyph, bit 0 at the top. */
  readonly columns: ArrayLike<number>;
}

/** A glyph of a proportional font. Its offsets lead from the cursor, on the baseline, to its top left corner. */
export interface GFXglyph {
  readonly bitmapOffset: number;
  readonly width: number;
  readonly height: number;
  readonly xAdvance: number;
  readonly xOffset: number;
  readonly yOffset: number;
}

/** A proportional font in Adafruit GFX's layout. */
export interface GFXfont {
  /** Each glyph's dots, row after row with no padding, top bit first. */
  readonly bitmap: ArrayLike<number>;
  readonly glyph: readonly GFXglyph[];
  readonly first: number;
  readonly last: number;
  readonly yAdvance: number;
}

/** All that a glyph needs of a canvas. */
export type DotTarget = Pick<Canvas, "fillRect">;

/** Draws one cell, column by column, in dots of `size` pixels square. A background the same as the ink is left out. */
export function drawCell(
  canvas: DotTarget,
  x: number,
  y: number,
  font: CellFont,
  glyph: number,
  size: number,
  ink: Pixel,
  background: Pixel,
): void {
  const { width, height, columns } = font;
  const rows = -1 >>> (31 - Math.min(height, 31));
  const direct = canvas instanceof Surface && takesWholeDots(canvas, x, y, font, size) ? canvas : undefined;
  for (let column = 0, left = x; column <= width; column++, left += size) {
    const dots = column < width ? columns[glyph * width + column] & 0xff & rows : 0;
    if (direct) storeDots(direct, left, y, dots, ink);
    else fillDots(canvas, left, y, dots, size, ink);
    if (background === ink) continue;
    if (direct) storeDots(direct, left, y, ~dots & rows, background);
    else fillDots(canvas, left, y, ~dots & rows, size, background);
  }
}

function fillDots(canvas: DotTarget, x: number, y: number, dots: number, size: number, pixel: Pixel): void {
  for (let rest = dots; rest !== 0; rest &= rest - 1) {
    canvas.fillRect(x, y + lowestBit(rest) * size, size, size, pixel);
  }
}

/** Whether the cell needs no clipping and each dot is whole words or bytes, as it is at each mode's default size. */
function takesWholeDots(surface: Surface, x: number, y: number, font: CellFont, size: number): boolean {
  return (
    (surface.format === PixelFormat.indexed4 ? size === 2 && (x & 1) === 0 : size === 1) &&
    x >= 0 &&
    y >= surface.top &&
    x + (font.width + 1) * size <= surface.width &&
    y + (font.height + 1) * size <= surface.top + surface.height
  );
}

function storeDots({ view, format, stride, top }: Surface, x: number, y: number, dots: number, pixel: Pixel): void {
  const origin = (y - top) * stride + x;
  for (let rest = dots; rest !== 0; rest &= rest - 1) {
    if (format === PixelFormat.indexed4) {
      const byte = (origin >> 1) + lowestBit(rest) * stride;
      view.setUint8(byte, (pixel & 15) * 0x11);
      view.setUint8(byte + (stride >> 1), (pixel & 15) * 0x11);
    } else view.setUint16((origin + lowestBit(rest) * stride) << 1, pixel, true);
  }
}

function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/** Draws a proportional glyph with the cursor at (x, y). */
export function drawGlyph(
  canvas: DotTarget,
  x: number,
  y: number,
  font: GFXfont,
  glyph: GFXglyph,
  size: number,
  ink: Pixel,
): void {
  const { bitmapOffset, width, height, xOffset, yOffset } = glyph;
  for (let row = 0, bit = 0; row < (height & 0xff); row++) {
    for (let column = 0; column < (width & 0xff); column++, bit++) {
      if (font.bitmap[bitmapOffset + (bit >> 3)] & (0x80 >> (bit & 7))) {
        canvas.fillRect(x + (xOffset + column) * size, y + (yOffset + row) * size, size, size, ink);
      }
    }
  }
}
