// The three bugs of puzzles.c, as a cart.
import {
  BUTTON_A,
  BUTTON_B,
  BUTTON_DOWN,
  BUTTON_LEFT,
  BUTTON_MENU,
  BUTTON_RIGHT,
  BUTTON_UP,
  type Gamebuino,
} from "gbmeta";

const [UP, DOWN, LEFT, RIGHT] = [BUTTON_UP, BUTTON_DOWN, BUTTON_LEFT, BUTTON_RIGHT];
const CODE = [UP, UP, DOWN, DOWN, LEFT, RIGHT, LEFT, RIGHT, BUTTON_B, BUTTON_A];

export const cursor = { x: 20, y: 20 };
let progress = 0;
let presses = 0;

export function loop(gb: Gamebuino): void {
  if (gb.buttons.repeat(LEFT, 0) && cursor.x > 0) cursor.x--;
  if (gb.buttons.repeat(RIGHT, 0) && cursor.x < 159) cursor.x++;
  if (gb.buttons.repeat(UP, 0) && cursor.y > 0) cursor.y--;
  if (gb.buttons.repeat(DOWN, 0) && cursor.y < 127) cursor.y++;
  const pressed = [UP, DOWN, LEFT, RIGHT, BUTTON_A, BUTTON_B, BUTTON_MENU].filter((button) =>
    gb.buttons.pressed(button),
  );
  if (pressed.length > 0) progress = pressed.length === 1 && pressed[0] === CODE[progress] ? progress + 1 : 0;
  if (progress === CODE.length) throw new Error("cheat");
  if (gb.buttons.pressed(BUTTON_A) && cursor.x === 117 && cursor.y === 93) throw new Error("dig");
  if (gb.buttons.pressed(BUTTON_B) && ++presses === 256) throw new Error("overflow");
  gb.display.clear();
  gb.display.drawPixel(cursor.x >> 1, cursor.y >> 1);
}
