import { type ButtonName, buttonMask } from "../../emulator/board/buttons.ts";
import type { InputScript } from "../../emulator/playback/input-script.ts";

/** Long enough for the first contact shot to show the title. */
const QUIET_FRAMES = 30;
/** Odd, because a game that reads the buttons twice a turn sees a press begin only on every other frame. */
const STEP_FRAMES = 17;
const TAP_FRAMES = 3;
const HOLD_FRAMES = 12;

/** A goes first, so that a menu's first entry is taken. HOME is left out: it belongs to the library's own menu. */
// biome-ignore format: a row for each phase
const STEPS: readonly ButtonName[] = [
  "a", "a", "a", "a", "a", "a",
  "right", "a", "down", "a", "left", "a", "up", "a", "b",
  "right", "right", "a", "menu", "a", "a", "down", "left", "a",
];

/** Input that gets most games into play and moves about there: it taps the buttons and holds the directions. */
export const WANDERING_INPUT: Pick<InputScript, "buttonsAt"> = {
  buttonsAt(frame) {
    const time = frame - QUIET_FRAMES;
    if (time < 0) return 0;
    const button = STEPS[Math.floor(time / STEP_FRAMES) % STEPS.length];
    const frames = ["a", "b", "menu"].includes(button) ? TAP_FRAMES : HOLD_FRAMES;
    return time % STEP_FRAMES < frames ? buttonMask(button) : 0;
  },
};
