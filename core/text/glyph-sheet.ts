import { type CellFont, createCellFont } from "./text.ts";

/**
 * A font as a drawing, in bands: a line that names the characters, then their glyphs side by side with a space between.
 * Each line of the drawing holds two rows of dots: `'` is the upper one, `.` the lower and `:` both.
 */
export interface GlyphSheet {
  readonly width: number;
  readonly height: number;
  readonly drawing: string;
}

/** What the console's fonts show for codes 0 to 31. From 160 they follow Latin-1. */
const SYMBOLS = " ☹☺♥♦♣♠▁▄█ ♂♀ ♪☼►◄↕◖◗ⒶⒷⒸ↑↓→←€⌛▲▼";
const HOUSE = "⌂";
const GLYPH_COUNT = 224;
const DOTS = " '.:";

/** The console's code for a character beyond Latin-1. One that it lacks becomes a question mark. */
export function symbolCode(codePoint: number): number {
  const symbol = SYMBOLS.indexOf(String.fromCodePoint(codePoint));
  return symbol > 0 ? symbol : "?".charCodeAt(0);
}

const fonts = new WeakMap<GlyphSheet, CellFont>();

/** Reads a sheet, the first time that it is asked for. */
export function fontOf(sheet: GlyphSheet): CellFont {
  let font = fonts.get(sheet);
  if (!font) {
    const glyphs = readGlyphs(sheet);
    const columns = new Uint8Array(GLYPH_COUNT * sheet.width);
    for (let glyph = 0; glyph < GLYPH_COUNT; glyph++) {
      const character =
        SYMBOLS[glyph] ?? (glyph === 127 ? HOUSE : String.fromCharCode(glyph < 128 ? glyph : glyph + 32));
      columns.set(glyphs.get(character) ?? compose(character, glyphs), glyph * sheet.width);
    }
    font = createCellFont(sheet.width, sheet.height, columns);
    fonts.set(sheet, font);
  }
  return font;
}

function readGlyphs({ width, height, drawing }: GlyphSheet): Map<string, number[]> {
  const lines = drawing.split("\n");
  const linesPerGlyph = (height + 1) / 2;
  const glyphs = new Map<string, number[]>();
  for (let band = 1; band + linesPerGlyph < lines.length; band += linesPerGlyph + 1) {
    for (let place = 0; place < lines[band].length; place++) {
      const columns: number[] = new Array(width).fill(0);
      for (let line = 0; line < linesPerGlyph; line++) {
        for (let x = 0; x < width; x++) {
          columns[x] |= DOTS.indexOf(lines[band + 1 + line][place * (width + 1) + x] ?? " ") << (line * 2);
        }
      }
      glyphs.set(lines[band][place], columns);
    }
  }
  return glyphs;
}

/** An accent goes on the small letter, where there is room for it. A font with no small letters uses its capitals. */
function compose(character: string, glyphs: Map<string, number[]>): number[] {
  const [letter, accent] = character.toLowerCase().normalize("NFD");
  const body = glyphs.get(letter) ?? glyphs.get(letter.toUpperCase()) ?? [];
  const mark = glyphs.get(accent);
  // Clearing the top row takes the dot off an i.
  return mark ? body.map((column, x) => (column & ~1) | mark[x]) : body;
}
