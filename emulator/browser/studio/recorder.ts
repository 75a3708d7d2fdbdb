import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay } from "../../board/card.ts";
import type { Recording } from "../../playback/rewindable-run.ts";

/** The page's own copy of what has been played, which outlives a thread that hangs, and the marked frames. */
export class Recorder implements Recording {
  readonly seed: number;
  readonly card: CardOverlay;
  readonly inputs: ButtonMask[];
  /** In order. */
  marks: readonly number[] = [];
  /** Where the user last took the game, even if it crashed on the way. A new build returns there. */
  frame: number;

  constructor({ seed, card, inputs }: Recording) {
    this.seed = seed;
    this.card = card;
    this.inputs = [...inputs];
    this.frame = inputs.length;
  }

  /** A frame that is played anew replaces all that was recorded or marked from there on. */
  record(frame: number, buttons: ButtonMask): void {
    if (frame <= this.inputs.length) this.marks = this.marks.filter((mark) => mark < frame);
    this.inputs.length = frame - 1;
    this.inputs.push(buttons);
    this.frame = frame;
  }

  toggleMark(frame: number): void {
    const others = this.marks.filter((mark) => mark !== frame);
    this.marks = others.length < this.marks.length ? others : [...others, frame].sort((one, other) => one - other);
  }

  upTo(frame: number): Recording {
    return { seed: this.seed, card: this.card, inputs: this.inputs.slice(0, frame) };
  }
}
