import type { CardOverlay } from "../../board/card.ts";
import type { Machine } from "../../board/machine.ts";
import { sameBytes } from "../saves/same-bytes.ts";
import { report } from "./serve.ts";

/**
 * Tells the page what a game writes to its card from now on. A jump in time gets a new watch, so that going back
 * never takes a save away: only a game that saves again does.
 */
export class CardWatch {
  private revision: number;
  private reported: CardOverlay = new Map();
  private branched = true;

  constructor(
    private readonly machine: Machine,
    private readonly startingCard: CardOverlay,
  ) {
    // What a cart's setup writes is a save like any other.
    this.revision = machine.frame === 0 ? 0 : machine.cardRevision;
  }

  check(): void {
    if (this.machine.cardRevision === this.revision) return;
    this.revision = this.machine.cardRevision;
    const changes = this.machine.readCardChanges();
    const writes = new Map<string, Uint8Array | null | undefined>();
    for (const path of new Set([...this.reported.keys(), ...changes.keys()])) {
      if (sameBytes(changes.get(path), this.reported.get(path))) continue;
      writes.set(path, (changes.has(path) ? changes : this.startingCard).get(path));
    }
    this.reported = changes;
    if (writes.size === 0) return;
    report({ type: "saved", writes, branched: this.branched });
    this.branched = false;
  }
}
