// Text as the library lays it out, bugs included.

import { int16 } from "../../../core/arithmetic.ts";
import { type Canvas, type Pixel, PixelFormat, Surface } from "../../../core/pixels/surface.ts";
import { fontOf, symbolCode } from "../../../core/text/glyph-sheet.ts";
import {
  type CellFont,
  dotsOf,
  drawCells,
  drawGlyph,
  type GFXfont,
  type GFXglyph,
  type TextStyle,
} from "../../../core/text/text.ts";
import type { DrawingState } from "./drawing-state.ts";

export interface TextBounds {
  x: number;
  y: number;
  w: number;
  h: number;
}

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

const pendingGlyphs = new Uint8Array(64);

/** Draws at the cursor, and moves it. */
export function writeText(state: DrawingState, canvas: Canvas, text: string, ink: Pixel, background: Pixel): void {
  const { gfxFont, fontSize } = state;
  if (gfxFont) {
    layOut(state, state, gfxFont, canvas.width, text, (glyph) => {
      drawGlyph(canvas, state.cursorX, state.cursorY, gfxFont, glyph, fontSize, ink);
    });
    return;
  }
  const style = { font: cellFont(state), size: fontSize, ink, background };
  const cellWidth = (style.font.width + 1) * fontSize;
  const cellHeight = (style.font.height + 1) * fontSize;
  const { textWrap, cp437 } = state;
  const glyphs = pendingGlyphs;
  // Glyphs are gathered into runs that each lie on one line, starting at the cursor.
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    const code = codeAt(text, i);
    if (code === CARRIAGE_RETURN) continue;
    const breaks = code === LINE_FEED || (textWrap && state.cursorX + (count + 1) * cellWidth > canvas.width);
    if (breaks || count === glyphs.length) {
      drawRun(canvas, state.cursorX, state.cursorY, count, style);
      state.cursorX = breaks ? 0 : int16(state.cursorX + count * cellWidth);
      if (breaks) state.cursorY = int16(state.cursorY + cellHeight);
      count = 0;
    }
    if (code !== LINE_FEED) glyphs[count++] = glyphNumber(code, cp437);
    else if (textWrap && state.cursorY + cellHeight >= canvas.height) state.cursorY = 0;
  }
  drawRun(canvas, state.cursorX, state.cursorY, count, style);
  state.cursorX = int16(state.cursorX + count * cellWidth);
}

export function drawCharacter(
  state: DrawingState,
  canvas: Canvas,
  x: number,
  y: number,
  character: string,
  size: number,
  ink: Pixel,
  background: Pixel,
): void {
  const { gfxFont } = state;
  const glyph = gfxFont && glyphFor(gfxFont, character, 0);
  if (glyph) drawGlyph(canvas, x, y, gfxFont, glyph, size, ink);
  if (gfxFont) return;
  pendingGlyphs[0] = glyphNumber(codeAt(character, 0), state.cp437);
  drawRun(canvas, x, y, 1, { font: cellFont(state), size, ink, background });
}

/** Quirk text-bounds: with a cell font, each line counts as 8 rows and wrapping is all but ignored. */
export function measureText(state: DrawingState, canvas: Canvas, text: string, x: number, y: number): TextBounds {
  const { gfxFont, fontSize, font } = state;
  if (gfxFont) return measureGlyphs(state, gfxFont, canvas, text, x, y);
  let [left, height, lineWidth, widest] = [x, 0, 0, 0];
  for (let i = 0; i < text.length; i++) {
    const code = codeAt(text, i);
    if (code === CARRIAGE_RETURN) continue;
    if (code === LINE_FEED || (state.textWrap && left + fontSize * 6 >= canvas.width)) {
      height += fontSize * (code === LINE_FEED ? 8 : font.height + 1);
      left = lineWidth = 0;
    }
    if (code !== LINE_FEED) lineWidth += fontSize * (font.width + 1);
    widest = Math.max(widest, lineWidth);
  }
  return { x, y, w: Math.max(widest - 1, 0), h: height + (lineWidth > 0 ? fontSize * 8 : 0) };
}

function measureGlyphs(
  state: DrawingState,
  font: GFXfont,
  canvas: Canvas,
  text: string,
  x: number,
  y: number,
): TextBounds {
  const { fontSize } = state;
  const cursor = { cursorX: x, cursorY: y };
  let [left, top, right, bottom] = [canvas.width, canvas.height, 0, 0];
  layOut(state, cursor, font, canvas.width, text, ({ width, height, xOffset, yOffset }) => {
    left = Math.min(left, cursor.cursorX + xOffset * fontSize);
    top = Math.min(top, cursor.cursorY + yOffset * fontSize);
    right = Math.max(right, cursor.cursorX + (xOffset + width) * fontSize);
    bottom = Math.max(bottom, cursor.cursorY + (yOffset + height) * fontSize);
  });
  return { x: left, y: top, w: Math.max(right - left, 0), h: Math.max(bottom - top, 0) };
}

/** Moves `cursor` through a text in a proportional font, visiting each glyph where it stands. */
function layOut(
  state: DrawingState,
  cursor: { cursorX: number; cursorY: number },
  font: GFXfont,
  lineWidth: number,
  text: string,
  visit: (glyph: GFXglyph) => void,
): void {
  const { fontSize, textWrap } = state;
  for (let i = 0; i < text.length; i++) {
    const code = codeAt(text, i);
    const glyph = code === LINE_FEED || code === CARRIAGE_RETURN ? undefined : glyphFor(font, text, i);
    // The library wraps at a blank glyph when it measures, but not when it prints.
    const mayWrap = textWrap && glyph && (cursor !== state || glyph.width * glyph.height > 0);
    if (code === LINE_FEED || (mayWrap && cursor.cursorX + (glyph.xOffset + glyph.width) * fontSize >= lineWidth)) {
      cursor.cursorX = 0;
      cursor.cursorY = int16(cursor.cursorY + font.yAdvance * fontSize);
    }
    if (!glyph) continue;
    visit(glyph);
    cursor.cursorX = int16(cursor.cursorX + glyph.xAdvance * fontSize);
  }
}

function glyphFor({ glyph, first, last, unicode }: GFXfont, text: string, position: number): GFXglyph | undefined {
  const code = codeAt(text, position);
  return (
    unicode?.[text.codePointAt(position) ?? 0] ?? (code >= first && code <= last ? glyph[code - first] : undefined)
  );
}

/** The second half of a surrogate pair reads as a carriage return, which draws nothing. */
function codeAt(text: string, position: number): number {
  const unit = text.charCodeAt(position);
  if (unit < 256) return unit;
  return (unit & 0xfc00) === 0xdc00 ? CARRIAGE_RETURN : symbolCode(unit | 0);
}

/** A built-in font is read when it is first drawn, so a cart without text never pays for it. */
function cellFont({ font }: DrawingState): CellFont {
  return "columns" in font ? font : fontOf(font);
}

function glyphNumber(code: number, cp437: boolean): number {
  const shifted = !cp437 && code >= 176 ? (code + 1) & 0xff : code;
  return shifted >= 128 ? shifted - 32 : shifted;
}

/** Draws the first `count` pending glyphs. */
function drawRun(canvas: Canvas, x: number, y: number, count: number, style: TextStyle): void {
  const { font, size } = style;
  const bottom = y + (font.height + 1) * size;
  if (count === 0 || y >= canvas.height || bottom <= 0) return;
  const smears = size === 2 && x & 1 && y >= 0 && bottom < canvas.height;
  if (!(smears && canvas instanceof Surface && canvas.format === PixelFormat.indexed4)) {
    drawCells(canvas, x, y, pendingGlyphs, count, style);
    return;
  }
  const cellWidth = (font.width + 1) * size;
  for (let cell = 0, left = x; cell < count; cell++, left += cellWidth) {
    if (left > 0 && left + cellWidth < canvas.width) smearCell(canvas, left, y, pendingGlyphs[cell], style);
    else drawCells(canvas, left, y, pendingGlyphs.subarray(cell), 1, style);
  }
}

/** Quirk text-odd-x: each 2x2 dot straddles two bytes, and its top row's bytes are stored whole in its bottom row. */
function smearCell(
  { view, stride }: Surface,
  x: number,
  y: number,
  glyph: number,
  { font, ink, background }: TextStyle,
): void {
  for (let column = 0; column <= font.width; column++) {
    let byte = ((y * stride + x) >> 1) + column;
    for (let row = 0, dots = dotsOf(font, glyph, column); row <= font.height; row++, dots >>= 1, byte += stride) {
      if (!(dots & 1) && background === ink) continue;
      const bytes = (view.getUint16(byte) & 0xf00f) | ((dots & 1 ? ink : background) * 0x110);
      view.setUint16(byte, bytes);
      view.setUint16(byte + (stride >> 1), bytes);
    }
  }
}
