import { type ButtonMask, buttonMask } from "../../../emulator/board/buttons.ts";

const DIRECTIONS = (["right", "up", "right", "left", "down", "right", "left"] as const).map(buttonMask);
/** Until here only A is tapped, so that menus are left by their first entry, which usually starts the game. */
const FIRST_MOVING_FRAME = 120;

/** One input for every game. The periods have no common factor, so that it does not repeat. */
export function playInput(frames: number): ButtonMask[] {
  return Array.from({ length: frames }, (_, frame) => {
    const tap = frame % 13 >= 10 ? buttonMask("a") : 0;
    const moving = frame >= FIRST_MOVING_FRAME && frame % 23 < 19;
    return tap | (moving ? DIRECTIONS[Math.floor(frame / 23) % DIRECTIONS.length] : 0);
  });
}
