import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay } from "../../board/card.ts";
import { sameValues } from "../../board/same-values.ts";
import type { Check } from "../../formats/dev-protocol.ts";
import type { Recording } from "../../playback/rewindable-run.ts";

/** The page's own copy of what has been played, which outlives a thread that hangs, and the checks on it. */
export class PlayRecorder implements Recording {
  readonly seed: number;
  readonly card: CardOverlay;
  readonly choices: Recording["choices"];
  readonly inputs: ButtonMask[];
  /** The marks and expects, in order. */
  checks: readonly Check[] = [];
  /** The last frame that is as the recording came, once any has been played anew. */
  branch: number | undefined;
  /** Where the user last took the game, even if it crashed on the way. A new build returns there. */
  frame: number;

  constructor({ seed, card, choices, inputs }: Recording) {
    this.seed = seed;
    this.card = card;
    this.choices = choices;
    this.inputs = [...inputs];
    this.frame = inputs.length;
  }

  /** The frames that are marked for a snapshot. */
  get marks(): number[] {
    return this.checks.flatMap(({ frame, expect }) => (expect ? [] : frame));
  }

  /** A frame that is played anew replaces all that was recorded or marked from there on. */
  record(frame: number, buttons: ButtonMask): void {
    if (frame <= this.inputs.length) this.checks = this.checks.filter((check) => check.frame < frame);
    this.branch = Math.min(this.branch ?? frame, frame - 1);
    this.inputs.length = frame - 1;
    this.inputs.push(buttons);
    this.frame = frame;
  }

  hasCheck(check: Check): boolean {
    return this.checks.some((other) => isSame(check, other));
  }

  toggleCheck(check: Check): void {
    if (this.hasCheck(check)) this.checks = this.checks.filter((other) => !isSame(check, other));
    else this.addChecks([check]);
  }

  addChecks(checks: readonly Check[]): void {
    for (const check of checks) {
      if (!this.hasCheck(check)) this.checks = [...this.checks, check].sort((one, other) => one.frame - other.frame);
    }
  }

  /** An empty name takes the mark's away. */
  nameMark(frame: number, name: string): void {
    this.checks = this.checks.map((check) => (isSame(check, { frame }) ? { frame, name: name || undefined } : check));
  }

  /** The checks on frames that `other` reaches by the same play. */
  checksSharedWith({ seed, card, inputs }: Recording): readonly Check[] {
    const sameCard =
      card.size === this.card.size &&
      [...card].every(
        ([path, contents]) => this.card.has(path) && sameValues(contents ?? [], this.card.get(path) ?? []),
      );
    if (seed !== this.seed || !sameCard) return [];
    const parting = this.inputs.findIndex((buttons, index) => buttons !== inputs[index]);
    return this.checks.filter(({ frame }) => parting < 0 || frame <= parting);
  }

  upTo(frame: number): Recording {
    return { seed: this.seed, card: this.card, choices: this.choices, inputs: this.inputs.slice(0, frame) };
  }
}

function isSame(one: Check, other: Check): boolean {
  return one.frame === other.frame && one.expect === other.expect;
}
