import type { CardFollower, CardWrite } from "../../board/card.ts";
import type { Machine } from "../../board/machine.ts";

/** A game that writes all the time spends at most one part in this many on being reported. */
const COST_RATIO = 20;
const MAX_DELAY_MS = 100;
/** Enough for the card to come to rest. */
const LOOK_AHEAD_MS = 2000;

/** Sends a machine's saves out of its thread as it runs, so that they outlive a kill, or a game that hangs. */
export class SaveReporter {
  private readonly follower: CardFollower;
  /** Starts in credit, so that a few saves in quick succession are all reported. */
  private dueMs = performance.now() - 1000;

  constructor(
    private readonly machine: Machine,
    private readonly post: (writes: CardWrite[]) => void,
  ) {
    this.follower = machine.followCard();
    this.follower.assumeStartingCard?.();
  }

  /** Call it between frames. */
  reportIfCheap(): void {
    // Reading the clock costs as much as a light cart's frame.
    if (this.machine.cardRevision === 0) return;
    const startMs = performance.now();
    if (startMs < this.dueMs || !this.report()) return;
    const endMs = performance.now();
    this.dueMs = Math.min(this.dueMs + COST_RATIO * (endMs - startMs), endMs + MAX_DELAY_MS);
  }

  /** The run is over: nothing that the game does from here on is saved. */
  seal(): void {
    this.follower.seal();
    this.report();
  }

  /** Plays on, to learn whether a change at the very end of the run was whole. */
  awaitRest(): void {
    for (let playedMs = 0; !this.follower.isAtRest && playedMs < LOOK_AHEAD_MS; ) playedMs += this.machine.step(0);
  }

  /** Returns whether there was anything new. */
  report(): boolean {
    const writes = this.follower.take();
    if (writes.length > 0) this.post(writes);
    return writes.length > 0;
  }
}
