// Ways of playing. Pressing everything at random mostly undoes itself, so each style does one thing that people do.
import { Random } from "../../../core/random.ts";
import { BUTTON_NAMES, type ButtonMask, buttonMask } from "../../board/buttons.ts";
import { inputsOf } from "../../playback/holds.ts";
import { randomInput } from "./random-input.ts";

const [DOWN, LEFT, RIGHT, UP, A, B, MENU, HOME] = BUTTON_NAMES.map(buttonMask);
const LIST_ITEMS = 8;
const JUMBLE_START_FRAMES = 200;
const PAD = [DOWN, LEFT, RIGHT, UP];

/** `manner` makes the choices that a style keeps from one stretch to the next, and `detail` the rest. */
type Style = (inputs: Uint8Array, manner: Random, detail: Random) => void;

export function pick<Item>(random: Random, items: readonly Item[]): Item {
  return items[random.below(items.length)];
}

/** Presses `choose()` for `down` frames and rests for `up`, over and over. Both are means, and 1 is exact. */
function pulse(inputs: Uint8Array, random: Random, down: number, up: number, choose: () => ButtonMask): void {
  const span = (mean: number): number => mean && 1 + random.below(2 * mean - 1);
  for (let frame = up && 1 + random.below(up + 1); frame < inputs.length; frame += span(up)) {
    const buttons = choose();
    for (const end = Math.min(frame + span(down), inputs.length); frame < end; frame++) inputs[frame] |= buttons;
  }
}

/** An action game: the pad in one hand, and fire or jump in the other. */
const steer: Style = (inputs, manner, detail) => {
  const diagonals = [...PAD, UP | LEFT, UP | RIGHT, DOWN | LEFT, DOWN | RIGHT];
  const favourite = pick(manner, [...PAD, RIGHT]);
  const ways = pick(manner, [
    PAD,
    diagonals,
    [LEFT, RIGHT],
    [UP, DOWN],
    [favourite],
    [...PAD, ...PAD.map(() => favourite)],
  ]);
  pulse(inputs, detail, pick(manner, [3, 8, 20, 50]), pick(manner, [0, 0, 2]), () => pick(detail, ways));
  const actions = pick(manner, [[A], [A], [A], [A], [A, A, B], [A, B], [B], [0]]);
  const [down, up] = pick(manner, [
    [1, 1],
    [1, 1],
    [1, 2],
    [2, 6],
    [8, 4],
    [2, 25],
    [60, 1],
  ]);
  pulse(inputs, detail, down, up, () => pick(detail, actions));
};

/** A menu or a puzzle: one button at a time. */
const tap: Style = (inputs, manner, detail) => {
  const extras = pick(manner, [[A], [A, A], [A, A, A, A], [A, A, B], [A, A, A, B, MENU], [A, B, MENU, HOME]]);
  const buttons = [...PAD, pick(manner, PAD), ...extras];
  pulse(inputs, detail, pick(manner, [1, 1, 2]), pick(manner, [1, 1, 2, 5]), () => pick(detail, buttons));
};

/** A list: some steps one way, then A, and a moment to see what comes. */
const browse: Style = (inputs, manner, detail) => {
  const ways = pick(manner, [[DOWN], [DOWN], [DOWN, UP], [RIGHT], PAD]);
  for (let frame = 0; frame < inputs.length; frame += detail.below(10)) {
    const choice = chooseItem(pick(detail, ways), detail.below(LIST_ITEMS));
    inputs.set(choice.subarray(0, inputs.length - frame), frame);
    frame += choice.length;
  }
};

/** One button as fast as it goes, which is what runs a counter over. */
const mash: Style = (inputs, manner, detail) => {
  const button = pick(manner, [A, A, A, A, B, B, MENU, HOME, ...PAD]);
  pulse(inputs, detail, 1, 1, () => button);
};

const sweep: Style = (inputs, manner) => inputs.set(sweepTowards(pick(manner, PAD), inputs.length));

/** Each button to its own beat. All begin at rest, so the start is cut off. */
const jumble: Style = (inputs, _, detail) => {
  const frames = JUMBLE_START_FRAMES + inputs.length;
  inputs.set(inputsOf(randomInput(detail.uint32(), frames), frames).slice(JUMBLE_START_FRAMES));
};

const wait: Style = () => {};

const STYLE_WEIGHTS: [Style, number][] = [
  [steer, 6],
  [tap, 3],
  [jumble, 7],
  [browse, 2],
  [mash, 2],
  [sweep, 1],
  [wait, 1],
];
const STYLES = STYLE_WEIGHTS.flatMap(([style, weight]) => new Array<Style>(weight).fill(style));

/** The buttons of so many frames. Any number is a style. */
export function playInStyle(style: number, random: Random, frames: number, allowed: ButtonMask): Uint8Array {
  const inputs = new Uint8Array(frames);
  const manner = new Random(style);
  pick(manner, STYLES)(inputs, manner, random);
  return inputs.map((buttons) => buttons & allowed);
}

/** A step in a direction and then A, over and over: it tries every cell of a row or a column. */
export function sweepTowards(direction: ButtonMask, frames: number): Uint8Array {
  return new Uint8Array(frames).map((_, frame) => (frame % 2 ? A : direction));
}

/** The four directions, first those across the way that was last taken. */
export function waysOn(earlier: Uint8Array): ButtonMask[] {
  const last = earlier.findLast((buttons) => buttons & (DOWN | LEFT | RIGHT | UP)) ?? UP;
  return last & (LEFT | RIGHT) ? [DOWN, UP, RIGHT, LEFT] : [RIGHT, LEFT, DOWN, UP];
}

/** More of what the last frames had: mashing the buttons that have just gone down or up, or else holding on. */
export function keepOn(earlier: Uint8Array, frames: number): Uint8Array {
  const [before = 0, last = 0] = earlier.subarray(-2);
  const changed = last & ~before || before & ~last;
  return new Uint8Array(frames).map((_, frame) => (changed ? (frame % 2) * changed : last));
}

/** Each item of a menu below the present one. */
export function chooseEach(): Uint8Array[] {
  return Array.from({ length: LIST_ITEMS - 1 }, (_, item) => chooseItem(DOWN, item + 1));
}

function chooseItem(direction: ButtonMask, steps: number): Uint8Array {
  return Uint8Array.of(0, ...Array.from({ length: steps }, () => [direction, 0]).flat(), A, 0, 0);
}

/** Each button, held from the first frame. */
export function holdEach(allowed: ButtonMask): Uint8Array[] {
  return tapEach(allowed).map((inputs) => inputs.fill(Math.max(...inputs)));
}

/** Each button once, from rest, and time to act on its release. */
export function tapEach(allowed: ButtonMask): Uint8Array[] {
  return BUTTON_NAMES.map(buttonMask).flatMap((button) => (button & allowed ? Uint8Array.of(0, button, 0, 0) : []));
}
