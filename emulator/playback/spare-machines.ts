import type { ButtonMask } from "../board/buttons.ts";
import type { Machine } from "../board/machine.ts";

/** Where the spares wait, as shares of what has been played. Most rewinds are short, so the first stays close behind. */
const PLACES = [0.95, 0.75, 0.5, 0.25];
/** A shorter run replays too quickly to be worth the spares' memory. */
const MIN_FRAMES = 1000;

/**
 * Stands in for checkpoints where a machine's state cannot be copied: other machines follow the same input at a
 * distance, so that a jump can take one over and replay only the rest of the way.
 */
export class SpareMachines {
  /** The furthest comes first. */
  private spares: Machine[] = [];

  constructor(
    private readonly start: () => Machine,
    private readonly inputs: readonly ButtonMask[],
  ) {}

  /** Starts one spare or runs one frame of one. Returns false when all are in their places. */
  catchUp(framesPlayed: number): boolean {
    if (framesPlayed < MIN_FRAMES) return false;
    const late = PLACES.findIndex((share, index) => (this.spares[index]?.frame ?? 0) < share * framesPlayed);
    if (late < 0) return false;
    const spare = this.spares[late];
    if (spare) {
      spare.step(this.inputs[spare.frame]);
      spare.takeSound();
    } else {
      this.spares.push(this.start());
    }
    return true;
  }

  /** Gives away the furthest spare that is between these two frames, and on neither. */
  takeBetween(low: number, high: number): Machine | undefined {
    const taken = this.spares.find(({ frame }) => frame > low && frame < high);
    this.spares = this.spares.filter((spare) => spare !== taken);
    return taken;
  }

  dropAfter(frame: number): void {
    this.spares = this.spares.filter((spare) => spare.frame <= frame);
  }
}
