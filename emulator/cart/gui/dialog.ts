import type { Buttons } from "../buttons.ts";
import { Color } from "../graphics/colors.ts";
import type { Image } from "../graphics/image.ts";
import type { Sound } from "../sound/sound.ts";

export const DIALOG_WIDTH: number = 80;
export const DIALOG_HEIGHT: number = 64;
/** Frames between moves while a direction is held. */
export const REPEAT_FRAMES: number = 4;
/** Boxes are 7 pixels high, with one between them. */
export const ROW_PITCH: number = 8;

/** A screen that runs in place of `loop`. */
export interface Dialog {
  /** Takes a frame's input. Once the player has finished, returns what hands the answer to the cart. */
  update(buttons: Buttons, confirmed: boolean, sound: Sound): (() => unknown) | undefined;
  draw(screen: Image, cursorShows: boolean): void;
}

/** A line of text in a grey box. */
export function drawBox(
  screen: Image,
  x: number,
  y: number,
  width: number,
  text: string,
  ink: Color = Color.white,
): void {
  screen.setColor(Color.darkgray);
  screen.fillRect(x, y, width, ROW_PITCH - 1);
  screen.setColor(ink);
  screen.print(x + 1, y + 1, text);
}

/** The outline around the box at the same place. */
export function drawCursor(screen: Image, x: number, y: number, width: number): void {
  screen.setColor(Color.brown);
  screen.drawRect(x - 1, y - 1, width + 2, ROW_PITCH + 1);
}
