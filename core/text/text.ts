import { type Canvas, type Pixel, PixelFormat, Surface } from "../pixels/surface.ts";

/** A font of equal cells, each one column wider and one row taller than its glyph. The extra row can be drawn in. */
export interface CellFont {
  readonly width: number;
  readonly height: number;
  /** `width` bytes for each of 256 glyphs, bit 0 at the top, and three to spare. */
  readonly columns: DataView;
}

/** Glyphs that `columns` does not reach are blank. */
export function createCellFont(width: number, height: number, columns: ArrayLike<number>): CellFont {
  const bytes = new Uint8Array(Math.max(256 * width, columns.length) + 3);
  bytes.set(columns);
  return { width, height, columns: new DataView(bytes.buffer) };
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
  /** Glyphs for the characters past code 255, by code point. The library has no such field. */
  readonly unicode?: Readonly<Record<number, GFXglyph>>;
}

export interface TextStyle {
  readonly font: CellFont;
  /** The side of a dot, in pixels. */
  readonly size: number;
  readonly ink: Pixel;
  /** Left out if it is the same as the ink. */
  readonly background: Pixel;
}

/** Draws the first `count` of `glyphs` in a row of cells. */
export function drawCells(
  canvas: Canvas,
  x: number,
  y: number,
  glyphs: Uint8Array,
  count: number,
  style: TextStyle,
): void {
  const { font, size, ink, background } = style;
  const cellWidth = (font.width + 1) * size;
  const cellHeight = (font.height + 1) * size;
  if (background !== ink) canvas.fillRect(x, y, cellWidth * count, cellHeight, background);
  // The cells that no side cuts.
  const first = Math.min(Math.max(Math.ceil(-x / cellWidth), 0), count) | 0;
  const end = Math.min(Math.floor((canvas.width - x) / cellWidth), count) | 0;
  const stored = first < end && canvas instanceof Surface && hasWholeDots(canvas, x, y, cellHeight, size);
  if (stored) storeCells(canvas, x, y, glyphs, first, end, style);
  if (stored && first === 0 && end === count) return;
  for (let cell = Math.max(first - 1, 0); cell <= end && cell < count; cell++) {
    if (stored && cell >= first && cell < end) continue;
    for (let column = 0, left = x + cell * cellWidth; column < font.width; column++, left += size) {
      fillDots(canvas, left, y, dotsOf(font, glyphs[cell], column), size, ink);
    }
  }
}

/** A column of a cell, bit 0 at the top. */
export function dotsOf({ width, height, columns }: CellFont, glyph: number, column: number): number {
  return column < width ? columns.getUint8(glyph * width + column) & rowMask(height) : 0;
}

/** The bits of a column that lie in its cell. */
function rowMask(glyphHeight: number): number {
  return glyphHeight < 7 ? (2 << glyphHeight) - 1 : 0xff;
}

function fillDots(canvas: Canvas, x: number, y: number, dots: number, size: number, pixel: Pixel): void {
  for (let rest = dots; rest !== 0; rest &= rest - 1) {
    const top = y + (31 - Math.clz32(rest & -rest)) * size;
    if (size === 1) canvas.plot(x, top, pixel);
    else canvas.fillRect(x, top, size, size, pixel);
  }
}

/** Whether each dot is whole words or bytes, as it is at each mode's default size, and none is cut in two. */
function hasWholeDots(surface: Surface, x: number, y: number, cellHeight: number, size: number): boolean {
  if (surface.format !== PixelFormat.indexed4) return size === 1;
  const above = y - surface.top;
  const below = surface.height - above - cellHeight;
  return size === 2 && (x & 1) === 0 && (above >= 0 || (above & 1) === 0) && (below >= 0 || (below & 1) === 0);
}

/** The bits of a column whose dots lie on the surface. */
function visibleRows({ top, height }: Surface, y: number, size: number): number {
  const rowsAbove = (edge: number): number => Math.min(Math.max((edge - y) >> (size - 1), 0), 8);
  return (1 << rowsAbove(top + height)) - (1 << rowsAbove(top));
}

/** For each bit of four columns, counted from the top one, how many bytes its dot lies from the first column's top. */
const dotOffsets = new Int32Array(32);

function dotOffsetsFor(dotWidth: number, dotHeight: number): Int32Array {
  if (dotOffsets[31 - 8] !== dotWidth || dotOffsets[31 - 1] !== dotHeight) {
    for (let bit = 0; bit < 32; bit++) dotOffsets[31 - bit] = (bit >> 3) * dotWidth + (bit & 7) * dotHeight;
  }
  return dotOffsets;
}

/** Draws cells that no side cuts, four columns at a time. An indexed dot is a byte in each of two rows. */
function storeCells(
  surface: Surface,
  x: number,
  y: number,
  glyphs: Uint8Array,
  first: number,
  end: number,
  { font, size, ink }: TextStyle,
): void {
  const { view, stride } = surface;
  const { width, columns } = font;
  const indexed = surface.format === PixelFormat.indexed4;
  const value = indexed ? Math.imul(ink & 15, 0x11) : ink | 0;
  const dotWidth = indexed ? 1 : 2;
  const offsets = dotOffsetsFor(dotWidth, stride * dotWidth);
  const origin = (((y - surface.top) * stride + x) << 1) >> (indexed ? 2 : 0);
  const cellBytes = Math.imul(width + 1, dotWidth);
  const rows = rowMask(font.height) & visibleRows(surface, y, size);
  const nextRow = stride >> 1;
  for (let column = 0; column < width; column += 4) {
    const mask = Math.imul(rows, 0x01010101) & (-1 >>> (8 * Math.max(column + 4 - width, 0)));
    for (let cell = first; cell < end; cell++) {
      const left = (origin + Math.imul(cell, cellBytes) + Math.imul(column, dotWidth)) | 0;
      const four = columns.getInt32((Math.imul(glyphs[cell], width) + column) | 0, true);
      for (let dots = four & mask; dots !== 0; dots &= (dots - 1) | 0) {
        const at = (left + offsets[Math.clz32(dots & ((0 - dots) | 0))]) | 0;
        if (indexed) {
          view.setInt8(at, value);
          view.setInt8((at + nextRow) | 0, value);
        } else view.setInt16(at, value, true);
      }
    }
  }
}

/** Draws a proportional glyph with the cursor at (x, y). */
export function drawGlyph(
  canvas: Canvas,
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
