import type { GFXfont, GFXglyph } from "../../../../core/text/text.ts";

/** What the bytes of the library's `GFXglyph` hold. */
const MAX_SIDE = 255;
const MAX_OFFSET = 127;
const MAX_DOTS = 4096 * 4096;
const LAST_BYTE_CODE = 0xff;
const NO_GLYPH: GFXglyph = { bitmapOffset: 0, width: 0, height: 0, xAdvance: 0, xOffset: 0, yOffset: 0 };

export const SPACE: number = 32;

/** As in Adafruit GFX, the cursor is on the lowest row of a letter that stands on the baseline. */
export interface BitmapGlyph extends Omit<GFXglyph, "bitmapOffset"> {
  hasDot(x: number, y: number): boolean;
}

/** A font of any format, as read. */
export interface BitmapFont {
  /** By code point. */
  glyphs: Map<number, BitmapGlyph>;
  lineHeight: number;
}

export function codePointsOf(text: string): number[] {
  return Array.from(text.normalize(), (character) => character.codePointAt(0) as number);
}

/** Packs the dots. Glyphs for codes up to 255 come first, so a console's font is the start of the bitmap. */
export function toGfxFont({ glyphs, lineHeight }: BitmapFont): GFXfont & { bitmap: Uint8Array } {
  if (glyphs.size === 0) throw new Error("It has no characters.");
  if (!(lineHeight >= 0 && lineHeight <= MAX_SIDE))
    throw new Error(`Its lines are ${lineHeight} pixels apart, not up to ${MAX_SIDE}.`);
  const sorted = [...glyphs].sort(([a], [b]) => a - b);
  const dots = sorted.reduce((sum, [code, glyph]) => sum + checkedArea(code, glyph), 0);
  if (dots > MAX_DOTS)
    throw new Error("Its glyphs are over the limit of 4096x4096 dots in all. Choose its characters.");
  const bitmap = new Uint8Array(Math.ceil(dots / 8) + sorted.length);
  const packed = new Map<number, GFXglyph>();
  let bitmapOffset = 0;
  for (const [code, whole] of sorted) {
    const { hasDot, ...glyph } = trim(whole);
    for (let bit = 0; bit < glyph.width * glyph.height; bit++) {
      if (hasDot(bit % glyph.width, Math.floor(bit / glyph.width)))
        bitmap[bitmapOffset + (bit >> 3)] |= 0x80 >> (bit & 7);
    }
    packed.set(code, { bitmapOffset, ...glyph });
    bitmapOffset += Math.ceil((glyph.width * glyph.height) / 8);
  }
  const byteCodes = [...packed.keys()].filter((code) => code <= LAST_BYTE_CODE);
  const [first = SPACE, last = first] = [byteCodes[0], byteCodes.at(-1)];
  return {
    bitmap: bitmap.subarray(0, bitmapOffset),
    glyph: Array.from({ length: last - first + 1 }, (_, place) => packed.get(first + place) ?? NO_GLYPH),
    first,
    last,
    yAdvance: lineHeight,
    unicode: Object.fromEntries([...packed].slice(byteCodes.length)),
  };
}

function checkedArea(code: number, { width, height, xAdvance, xOffset, yOffset }: BitmapGlyph): number {
  const isSide = (size: number): boolean => Number.isInteger(size) && size >= 0 && size <= MAX_SIDE;
  const corners = [xOffset, yOffset, xOffset + width - 1, yOffset + height - 1];
  if ([width, height, xAdvance].every(isSide) && corners.every((offset) => Math.abs(offset) <= MAX_OFFSET))
    return width * height;
  throw new Error(`The glyph for code ${code} has no size, or reaches more than ${MAX_OFFSET} pixels from the cursor.`);
}

/** Without its blank rows and columns. */
export function trim(glyph: BitmapGlyph): BitmapGlyph {
  let [left, top, right, bottom] = [glyph.width, glyph.height, 0, 0];
  for (let y = 0; y < glyph.height; y++) {
    for (let x = 0; x < glyph.width; x++) {
      if (glyph.hasDot(x, y))
        [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), y + 1];
    }
  }
  if (right === 0) return { ...glyph, width: 0, height: 0, xOffset: 0, yOffset: 0 };
  return {
    width: right - left,
    height: bottom - top,
    xAdvance: glyph.xAdvance,
    xOffset: glyph.xOffset + left,
    yOffset: glyph.yOffset + top,
    hasDot: (x, y) => glyph.hasDot(x + left, y + top),
  };
}
