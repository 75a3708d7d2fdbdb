import { Random } from "../../../core/random.ts";
import { BUTTON_NAMES, buttonMask } from "../../board/buttons.ts";
import type { Hold } from "../../playback/holds.ts";

/** Mean lengths of a press or a rest, in frames: from mashing to leaning on a button. */
const TEMPOS = [1, 2, 4, 10, 30, 100];

/**
 * Play that a seed decides. Each seed leaves some buttons alone and gives the others a tempo of their own, since
 * pressing everything at one rate mostly undoes itself: left cancels right, and menu keeps pausing.
 */
export function randomInput(seed: number, frames: number): Hold[] {
  // A cart's own generator starts from the same seed, and must not draw the same numbers.
  const random = new Random(~seed);
  const holds: Hold[] = [];
  for (const name of BUTTON_NAMES) {
    // Home leaves a compiled game for the console's menu, where little of the game runs.
    if (random.fraction() >= (name === "home" ? 0.15 : 0.7)) continue;
    const [press, rest] = [0, 0].map(() => TEMPOS[random.below(TEMPOS.length)]);
    const span = (mean: number): number => 1 + random.below(2 * mean);
    for (let first = span(rest); first <= frames; ) {
      const last = Math.min(first + span(press) - 1, frames);
      holds.push({ first, last, buttons: buttonMask(name) });
      first = last + 1 + span(rest);
    }
  }
  return holds.sort((a, b) => a.first - b.first);
}
