// Text as the library lays it out, bugs included.
import { characterCode, fontOf } from "../../../core/glyph-sheet.ts";
import { int16 } from "../../../core/shapes.ts";
import { type Canvas, type Pixel, PixelFormat, Surface } from "../../../core/surface.ts";
import { type CellFont, type DotTarget, drawCell, drawGlyph, type GFXfont, type GFXglyph } from "../../../core/text.ts";
import type { DrawingState } from "./drawing-state.ts";

export interface TextBounds {
  x: number;
  y: number;
  w: number;
  h: number;
}

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Draws at the cursor, and moves it. */
export function writeText(state: DrawingState, canvas: Canvas, text: string, ink: Pixel, background: Pixel): void {
  const { gfxFont, fontSize } = state;
  if (gfxFont) {
    layOut(state, state, gfxFont, canvas.width, text, (glyph) => {
      drawGlyph(canvas, state.cursorX, state.cursorY, gfxFont, glyph, fontSize, ink);
    });
    return;
  }
  const font = cellFont(state);
  const cellWidth = (font.width + 1) * fontSize;
  const cellHeight = (font.height + 1) * fontSize;
  for (let i = 0; i < text.length; i++) {
    const code = codeAt(text, i);
    if (code === CARRIAGE_RETURN) continue;
    if (code === LINE_FEED || (state.textWrap && state.cursorX + cellWidth > canvas.width)) {
      state.cursorX = 0;
      state.cursorY = int16(state.cursorY + cellHeight);
    }
    if (code !== LINE_FEED) {
      drawInCell(state, canvas, state.cursorX, state.cursorY, font, code, fontSize, ink, background);
      state.cursorX = int16(state.cursorX + cellWidth);
    } else if (state.textWrap && state.cursorY + cellHeight >= canvas.height) state.cursorY = 0;
  }
}

export function drawCharacter(
  state: DrawingState,
  canvas: Canvas,
  x: number,
  y: number,
  code: number,
  size: number,
  ink: Pixel,
  background: Pixel,
): void {
  const { gfxFont } = state;
  const glyph = gfxFont && glyphFor(gfxFont, code);
  if (glyph) drawGlyph(canvas, x, y, gfxFont, glyph, size, ink);
  else if (!gfxFont) drawInCell(state, canvas, x, y, cellFont(state), code, size, ink, background);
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
    const glyph = code === LINE_FEED || code === CARRIAGE_RETURN ? undefined : glyphFor(font, code);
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

function glyphFor({ glyph, first, last }: GFXfont, code: number): GFXglyph | undefined {
  return code >= first && code <= last ? glyph[code - first] : undefined;
}

/** The second half of a surrogate pair reads as a carriage return, which draws nothing. */
export function codeAt(text: string, position: number): number {
  const unit = text.charCodeAt(position);
  return (unit & 0xfc00) === 0xdc00 ? CARRIAGE_RETURN : characterCode(unit | 0);
}

/** A built-in font is read when it is first drawn, so a cart without text never pays for it. */
function cellFont({ font }: DrawingState): CellFont {
  return "columns" in font ? font : fontOf(font);
}

function drawInCell(
  state: DrawingState,
  canvas: Canvas,
  x: number,
  y: number,
  font: CellFont,
  code: number,
  size: number,
  ink: Pixel,
  background: Pixel,
): void {
  const right = x + (font.width + 1) * size;
  const bottom = y + (font.height + 1) * size;
  if (x >= canvas.width || y >= canvas.height || right <= 0 || bottom <= 0) return;
  const shifted = !state.cp437 && code >= 176 ? (code + 1) & 0xff : code;
  const smears = size === 2 && x & 1 && x > 0 && y >= 0 && right < canvas.width && bottom < canvas.height;
  const target =
    smears && canvas instanceof Surface && canvas.format === PixelFormat.indexed4 ? new SmearedDots(canvas) : canvas;
  drawCell(target, x, y, font, shifted >= 128 ? shifted - 32 : shifted, size, ink, background);
}

/** Quirk text-odd-x: each 2x2 dot straddles two bytes, and its top row's bytes are stored whole in its bottom row. */
class SmearedDots implements DotTarget {
  constructor(private readonly surface: Surface) {}

  fillRect(x: number, y: number, _width: number, _height: number, pixel: Pixel): void {
    const { view, stride } = this.surface;
    const byte = (y * stride + x) >> 1;
    const bytes = (view.getUint16(byte) & 0xf00f) | (pixel * 0x110);
    view.setUint16(byte, bytes);
    view.setUint16(byte + (stride >> 1), bytes);
  }
}
