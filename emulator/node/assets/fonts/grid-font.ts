import type { AssetContext } from "../asset-import.ts";
import { arrangeFrames } from "../pictures/frames.ts";
import type { Artwork } from "../pictures/rgba-image.ts";
import { type BitmapFont, type BitmapGlyph, codePointsOf, SPACE, trim } from "./bitmap-font.ts";
import { letteringOf, SHADES_LOST } from "./lettering.ts";

/** Characters that stand on the baseline in any font. */
const STANDING = codePointsOf("HEAx10");

export interface GridOptions {
  /** A cell's size, such as `8x8`. */
  font: string;
  /** The character in each cell, row by row. */
  characters?: string;
  /** Whether each character is as wide as its dots and a gap, rather than as its cell. */
  proportional?: boolean;
  transparent?: string;
}

/** A font that is drawn as a grid of equal cells. */
export function gridFont(artwork: Artwork, options: GridOptions, { warn }: AssetContext): BitmapFont {
  const { image, count } = arrangeFrames(artwork, { frame: options.font, transparent: options.transparent });
  const [width, height] = [image.width, image.height / count];
  const { hasDot, hasShades } = letteringOf(image);
  if (hasShades) warn(SHADES_LOST);
  const cells = Array.from({ length: count }, (_, cell) =>
    trim({ width, height, xAdvance: width, xOffset: 0, yOffset: 0, hasDot: (x, y) => hasDot(x, cell * height + y) }),
  );
  const codes = options.characters === undefined ? presumeCodes(cells) : codePointsOf(options.characters);
  if (codes.length > count) throw new Error(`It has ${count} cells, which is too few for ${codes.length} characters.`);
  if (cells.slice(codes.length).some((cell) => cell.width > 0))
    warn(`Its cells after the first ${codes.length} are left out: no character names them.`);
  const blank = { ...cells[0], width: 0, height: 0, xOffset: 0, yOffset: 0 };
  const glyphs = new Map([[SPACE, blank], ...codes.map((code, cell) => [code, cells[cell]] as const)]);
  const standing = STANDING.map((code) => glyphs.get(code)).find((glyph) => glyph?.height);
  const baseline = standing ? standing.yOffset + standing.height - 1 : height - 1;
  for (const [code, glyph] of glyphs) {
    const spacing = options.proportional
      ? { xOffset: 0, xAdvance: glyph.width ? glyph.width + 1 : Math.ceil(width / 2) }
      : {};
    glyphs.set(code, { ...glyph, ...spacing, yOffset: glyph.yOffset - baseline });
  }
  return { glyphs, lineHeight: height };
}

/** Grids go in the order of ASCII, from code 0 or from the space. Where the blank cell lies tells which. */
function presumeCodes(cells: BitmapGlyph[]): number[] {
  const isSpace = (cell: number): boolean => cells[cell]?.width === 0 && cells[cell + 1]?.width > 0;
  const first = cells.length >= 128 && isSpace(SPACE) ? 0 : isSpace(0) ? SPACE : undefined;
  if (first !== undefined) return cells.map((_, cell) => first + cell);
  throw new Error(
    'Its cells are not in the order of ASCII, from the space or from code 0. List them: characters "ABC…".',
  );
}
