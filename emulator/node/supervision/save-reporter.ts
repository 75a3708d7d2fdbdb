import type { CardOverlay } from "../../board/card.ts";
import type { Machine } from "../../board/machine.ts";

/** A game that writes all the time spends at most one part in this many on being reported. */
const COST_RATIO = 20;

/** Sends a machine's saves out of its thread as it runs, so that they outlive a game that hangs and is stopped. */
export class SaveReporter {
  private revision: number | undefined;
  /** Starts in credit, so that a few saves in quick succession are all reported. */
  private dueMs = performance.now() - 1000;

  constructor(
    private readonly machine: Machine,
    private readonly post: (changes: CardOverlay) => void,
  ) {}

  report(): void {
    this.revision = this.machine.cardRevision;
    this.post(this.machine.readCardChanges());
  }

  reportIfCheap(): void {
    if (this.machine.cardRevision === this.revision) return;
    const startMs = performance.now();
    if (startMs < this.dueMs) return;
    this.report();
    this.dueMs += COST_RATIO * (performance.now() - startMs);
  }
}
