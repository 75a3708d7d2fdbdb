import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay } from "../../board/card.ts";
import { sameValues } from "../../board/same-values.ts";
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

  addMarks(marks: readonly number[]): void {
    for (const mark of marks) if (!this.marks.includes(mark)) this.toggleMark(mark);
  }

  /** The marks on frames that `other` reaches by the same play. */
  marksSharedWith({ seed, card, inputs }: Recording): readonly number[] {
    const sameCard =
      card.size === this.card.size &&
      [...card].every(
        ([path, contents]) => this.card.has(path) && sameValues(contents ?? [], this.card.get(path) ?? []),
      );
    if (seed !== this.seed || !sameCard) return [];
    const parting = this.inputs.findIndex((buttons, index) => buttons !== inputs[index]);
    return this.marks.filter((mark) => parting < 0 || mark <= parting);
  }

  upTo(frame: number): Recording {
    return { seed: this.seed, card: this.card, inputs: this.inputs.slice(0, frame) };
  }
}
