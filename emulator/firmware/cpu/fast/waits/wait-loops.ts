// A game spends much of each frame in loops that wait: for the time, or for the DMA. When a loop is interrupted, one
// turn of it is tried in a dry run. If that ends with every register and word that it read unchanged, each later turn
// would be the same until an alarm rings. So the turn's stores are made once, and time moves on by whole turns.
// A known wait is recognised again by its inputs alone. Dry runs are slow, so a loop that does work is backed off from.
import { PC } from "../../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED } from "../../model/core-words.ts";
import type { Parts } from "../../model/parts.ts";
import { BACKOFF_OFFSET, LOOP_HASH_MASK } from "../layout.ts";
import { DryRun } from "./dry-run.ts";

/** A wait may need a turn or two to take in what an interrupt has changed. */
const MAX_TURNS = 3;
/** After this many misses in a row, a loop is tried at only one service in 1,024. */
const MAX_MISSES = 13;
/** Running a loop for this long costs less than a dry run. */
const SHORT_WAIT_CYCLES = 2500;

/** What is known of one loop. This only steers the search, so it does no harm if two loops share a record. */
interface Loop {
  /** The last turn found to change nothing, unless it read a device. */
  wait: DryRun | undefined;
  /** How many tries in a row have found no wait. */
  misses: number;
}

export class WaitLoops {
  private readonly loops: (Loop | undefined)[] = new Array(LOOP_HASH_MASK / 2 + 1).fill(undefined);
  private spare: DryRun;

  constructor(private readonly parts: Parts) {
    this.spare = new DryRun(parts);
  }

  forget(): void {
    this.loops.fill(undefined);
  }

  /** Call at the head of a loop, with nothing due. With `mayRunTurns`, it may carry out turns that are no wait. */
  find(mayRunTurns: boolean): DryRun | undefined {
    const { core, memory } = this.parts;
    const hash = core[PC] & LOOP_HASH_MASK;
    const backoff = (BACKOFF_OFFSET + hash) >> 1;
    if (memory.halfwords[backoff] > 0) {
      memory.halfwords[backoff]--;
      return undefined;
    }
    this.loops[hash >> 1] ??= { wait: undefined, misses: 0 };
    const loop = this.loops[hash >> 1] as Loop;
    const turn = loop.wait?.recurs(core) ? loop.wait : this.search(loop, mayRunTurns);
    loop.misses = turn ? 0 : Math.min(loop.misses + 1, MAX_MISSES);
    memory.halfwords[backoff] = (1 << loop.misses) >> 3;
    return turn;
  }

  private search(loop: Loop, mayRunTurns: boolean): DryRun | undefined {
    const isShort = this.parts.core[CYCLES_LEFT] < SHORT_WAIT_CYCLES;
    // The inputs of a known wait have only just changed, so its next turn will probably change something too.
    if (isShort && loop.misses === 0) return undefined;
    if (!this.tryTurns(isShort || !mayRunTurns ? 1 : MAX_TURNS)) return undefined;
    const turn = this.spare;
    if (!turn.readsDevice) {
      this.spare = loop.wait ?? new DryRun(this.parts);
      loop.wait = turn;
    }
    return turn;
  }

  /** Looks for a turn that changes nothing, carrying out those before it. */
  private tryTurns(maxTurns: number): boolean {
    const { core } = this.parts;
    const turn = this.spare;
    for (let turns = 1; turn.run(core); turns++) {
      if (turn.changesNothing()) return true;
      if (turns === maxTurns || turn.cycles >= core[CYCLES_LEFT]) break;
      turn.apply(core);
      core[CYCLES_LEFT] -= turn.cycles;
      core[EXECUTED] += turn.executed;
    }
    return false;
  }
}
