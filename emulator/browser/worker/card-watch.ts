import type { CardFollower } from "../../board/card.ts";
import type { Machine } from "../../board/machine.ts";
import { report } from "./serve.ts";

/**
 * Tells the page what a game writes to its card from now on. A jump in time gets a new watch, so that going back
 * never takes a save away: only a game that saves again does.
 */
export class CardWatch {
  private readonly follower: CardFollower;
  private branched = true;

  constructor(machine: Machine) {
    this.follower = machine.followCard();
  }

  check(): void {
    const writes = this.follower.take();
    if (writes.length === 0) return;
    report({ type: "saved", writes, branched: this.branched });
    this.branched = false;
  }
}
