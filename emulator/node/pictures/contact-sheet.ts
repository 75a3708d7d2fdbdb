import { blit, font5x7, PixelFormat, rgb565, SCREEN_HEIGHT, SCREEN_WIDTH, Surface } from "../../../core/index.ts";
import { fontOf } from "../../../core/text/glyph-sheet.ts";
import { drawCells } from "../../../core/text/text.ts";
import { encodePicturePng } from "./png.ts";

export const SHOTS_PER_ROW: number = 6;

const GAP = 2;
const CAPTION_HEIGHT = 12;
const ROW_HEIGHT = CAPTION_HEIGHT + SCREEN_HEIGHT + GAP;
const PAPER = rgb565(64, 64, 72);
const INK = rgb565(255, 255, 255);

export interface SheetRow {
  caption: string;
  shots: Uint16Array[];
}

/** A PNG with captioned rows of screens. */
export function drawContactSheet(rows: readonly SheetRow[]): Promise<Buffer> {
  const width = SHOTS_PER_ROW * (SCREEN_WIDTH + GAP) + GAP;
  const height = rows.length * ROW_HEIGHT;
  const pixels = new Uint16Array(width * height).fill(PAPER);
  const sheet = new Surface(PixelFormat.rgb565, width, height, pixels);
  for (const [row, { caption, shots }] of rows.entries()) {
    const glyphs = new TextEncoder().encode(caption);
    const top = row * ROW_HEIGHT;
    drawCells(sheet, GAP, top + GAP, glyphs, glyphs.length, {
      font: fontOf(font5x7),
      size: 1,
      ink: INK,
      background: PAPER,
    });
    for (const [column, shot] of shots.entries()) {
      const screen = new Surface(PixelFormat.rgb565, SCREEN_WIDTH, SCREEN_HEIGHT, shot);
      blit(sheet, GAP + column * (SCREEN_WIDTH + GAP), top + CAPTION_HEIGHT, screen);
    }
  }
  return encodePicturePng({ width, height, pixels });
}
