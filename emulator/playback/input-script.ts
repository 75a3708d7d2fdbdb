import { BUTTON_NAMES, type ButtonMask, buttonMask } from "../board/buttons.ts";
import { InputError } from "../board/errors.ts";
import { lineAt, quote, suggest } from "../board/wording.ts";
import type { Hold } from "./holds.ts";

export const MAX_FRAME: number = 2 ** 31 - 1;
/** Days of recorded play. */
export const MAX_SCRIPT_MIB: number = 4;

const MASK_BY_NAME = new Map<string, ButtonMask>(BUTTON_NAMES.map((name) => [name, buttonMask(name)]));

/** Which buttons are down in each frame. */
export interface InputScript {
  /** The last frame in which anything is down, or 0. */
  readonly lastFrame: number;
  /** Constant time while frames are asked for in order. */
  buttonsAt(frame: number): ButtonMask;
}

/**
 * Reads `10:a 20-40:right+up`, in any letter case. Spaces, commas or line ends separate the entries, `#` starts a comment,
 * and entries that overlap add up. `source` is what messages call the script.
 */
export function parseInputScript(text: string, source: string = "the input script"): InputScript {
  if (text.length > MAX_SCRIPT_MIB << 20) {
    throw new InputError(`Cannot read ${source}: it is larger than the limit of ${MAX_SCRIPT_MIB} MiB.`);
  }
  const tidy = text
    .replace(/\r\n?/g, "\n")
    .replace(/#[^\n]*/g, "")
    .replace(/[^\S\n]+/g, " ")
    .replace(/ ?([-:+]) ?/g, "$1");
  const holds: Hold[] = [];
  for (const { 0: entry, index } of tidy.matchAll(/[^\s,]+/g)) {
    const hold = parseEntry(entry);
    if (typeof hold === "string") {
      const line = tidy.includes("\n") ? `, line ${lineAt(tidy, index)}` : "";
      throw new InputError(`In ${source}${line}: ${quote(entry)} ${hold}`);
    }
    holds.push(hold);
  }
  return new ScriptedHolds(holds);
}

/** The hold, or what is wrong with the entry. */
function parseEntry(entry: string): Hold | string {
  const match = /^(\d+)(?:-(\d+))?:([^:]+)$/.exec(entry);
  if (!match) return "is not frames and buttons. Write entries such as 10:a or 20-40:right+up.";
  const first = Number(match[1]);
  const last = Number(match[2] ?? match[1]);
  if (first < 1) return "names frame 0, but frames count from 1.";
  if (last < first) return "ends before it starts. Put the earlier frame first.";
  if (last > MAX_FRAME) return `goes past the last possible frame, ${MAX_FRAME}.`;
  const buttons = readButtons(match[3]);
  return typeof buttons === "string" ? buttons : { first, last, buttons };
}

/** Reads `right+a`. `source` is what messages call it. */
export function parseButtons(text: string, source: string): ButtonMask {
  const buttons = text.trim() ? readButtons(text) : 'names no button. Give some, such as "right+a".';
  if (typeof buttons === "string") throw new InputError(`${source} ${buttons}`);
  return buttons;
}

/** The buttons, or what is wrong with them. */
function readButtons(text: string): ButtonMask | string {
  let buttons = 0;
  for (const name of text.split("+").map((typed) => typed.trim())) {
    const mask = MASK_BY_NAME.get(name.toLowerCase());
    if (!name) return "has a + with no button beside it.";
    if (!mask) return `names the unknown button ${quote(name)}. ${suggest(name, BUTTON_NAMES)}`;
    buttons |= mask;
  }
  return buttons;
}

// A change is one number, so that a typed array can sort them: frame, then a release flag, then the buttons.
const RELEASE = 0x100;
const FRAME_UNIT = 0x200;

/** Plays the starts and ends of holds in order. Its size follows their number, not their length. */
class ScriptedHolds implements InputScript {
  readonly lastFrame: number;
  private readonly changes: Float64Array;
  private readonly holdsByButton = new Int32Array(BUTTON_NAMES.length);
  private next = 0;
  private frame = 0;
  private buttons: ButtonMask = 0;

  constructor(holds: readonly Hold[]) {
    this.changes = new Float64Array(holds.length * 2);
    holds.forEach(({ first, last, buttons }, index) => {
      this.changes[index * 2] = first * FRAME_UNIT + buttons;
      this.changes[index * 2 + 1] = (last + 1) * FRAME_UNIT + RELEASE + buttons;
    });
    this.changes.sort();
    this.lastFrame = holds.reduce((latest, { last }) => Math.max(latest, last), 0);
  }

  buttonsAt(frame: number): ButtonMask {
    if (frame < this.frame) this.rewind();
    this.frame = frame;
    const { changes } = this;
    const end = (frame + 1) * FRAME_UNIT;
    while (this.next < changes.length && changes[this.next] < end) this.apply(changes[this.next++] % FRAME_UNIT);
    return this.buttons;
  }

  private apply(change: number): void {
    const { holdsByButton } = this;
    this.buttons = 0;
    for (let bit = 0; bit < holdsByButton.length; bit++) {
      if (change & (1 << bit)) holdsByButton[bit] += change & RELEASE ? -1 : 1;
      if (holdsByButton[bit] > 0) this.buttons |= 1 << bit;
    }
  }

  private rewind(): void {
    this.holdsByButton.fill(0);
    this.next = 0;
    this.buttons = 0;
  }
}
