import { type Gamebuino, SCREEN_WIDTH } from "gbmeta";
import { Ink } from "./themes.ts";

/** A character's cell in the default font, at size 1. */
const CELL_WIDTH = 4;

/** Prints with a shadow, centred on `x`. */
export function label(
  { display }: Gamebuino,
  text: string,
  y: number,
  ink: Ink,
  { x = SCREEN_WIDTH / 2, size = 1 } = {},
): void {
  const left = x - (text.length * CELL_WIDTH * size) / 2;
  display.setFontSize(size);
  display.setColor(Ink.black);
  display.print(left, y + 1, text);
  display.setColor(ink);
  display.print(left, y, text);
}

/** A dark plate with a coloured rim, to put labels on. */
export function plate({ display }: Gamebuino, x: number, y: number, width: number, height: number, rim: Ink): void {
  display.setColor(Ink.black);
  display.fillRect(x + 1, y, width - 2, height);
  display.fillRect(x, y + 1, width, height - 2);
  display.setColor(rim);
  display.drawRect(x + 1, y + 1, width - 2, height - 2);
}
