import { CHANCES_OFFSET } from "../../../bus/memory.ts";
import { CYCLES_LEFT, EXECUTED, PC } from "../../model/core-words.ts";
import { PATIENCE_CYCLES } from "../../model/countdown.ts";
import type { Parts } from "../../model/parts.ts";
import { Turn } from "./dry-run.ts";

const MAX_TURNS = 3;
/** A loop that keeps turning out to do work is looked at ever more rarely, down to once in 1,024 chances. */
const MAX_MISSES = 13;
/** Running a loop for this long costs less than a rehearsal. */
const SHORT_WAIT_CYCLES = 2500;
/**
 * Loops are told apart by these bits of their address. Each has a halfword from `CHANCES_OFFSET` on: how many chances
 * to let pass before looking at it again.
 */
export const LOOP_HASH_MASK: number = 0x1ffe;

/** What is known of one loop. This only steers the search, so it does no harm if two loops share a record. */
interface Loop {
  /** The last turn found to change nothing, unless it read a device. */
  wait: Turn | undefined;
  /** How many looks in a row have found no wait. */
  misses: number;
}

/** Skips the turns of any loop that leaves the state as it was, up to the next alarm. */
export class WaitLoops {
  private readonly loops: (Loop | undefined)[] = new Array(LOOP_HASH_MASK / 2 + 1).fill(undefined);
  private spare: Turn;

  constructor(private readonly parts: Pick<Parts, "core" | "timeline" | "program" | "bus" | "memory">) {
    this.spare = new Turn(parts.program, parts.bus);
  }

  forget(): void {
    this.loops.fill(undefined);
  }

  /** Call with nothing due. Returns the loop's turn if time has moved on to a point where something is. */
  skip(): Turn | undefined {
    const { core, timeline } = this.parts;
    const turn = this.findWait();
    if (turn === undefined) return undefined;
    // The turn during which the alarm falls due can be skipped too, if nothing in it could notice.
    const includesLast = !turn.readsDevice && turn.cycles <= PATIENCE_CYCLES;
    const turns = turn.turnsToPass(core[CYCLES_LEFT]) - (includesLast ? 0 : 1);
    if (turns > 0) turn.apply(core);
    timeline.wait(turns * turn.cycles, turns * turn.executed);
    return includesLast ? turn : undefined;
  }

  private findWait(): Turn | undefined {
    const { core, memory } = this.parts;
    const hash = core[PC] & LOOP_HASH_MASK;
    const chances = (CHANCES_OFFSET + hash) >> 1;
    if (memory.halfwords[chances] > 0) {
      memory.halfwords[chances]--;
      return undefined;
    }
    this.loops[hash >> 1] ??= { wait: undefined, misses: 0 };
    const loop = this.loops[hash >> 1] as Loop;
    const turn = loop.wait?.recurs(core) ? loop.wait : this.look(loop);
    loop.misses = turn ? 0 : Math.min(loop.misses + 1, MAX_MISSES);
    memory.halfwords[chances] = (1 << loop.misses) >> 3;
    return turn;
  }

  private look(loop: Loop): Turn | undefined {
    const { core, program, bus } = this.parts;
    const isShort = core[CYCLES_LEFT] < SHORT_WAIT_CYCLES;
    // A wait that has just had news is likely to be ending, or to need a turn to take it in.
    if (isShort && loop.misses === 0) return undefined;
    if (!this.rehearse(isShort ? 1 : MAX_TURNS)) return undefined;
    const turn = this.spare;
    if (!turn.readsDevice) {
      this.spare = loop.wait ?? new Turn(program, bus);
      loop.wait = turn;
    }
    return turn;
  }

  /** Looks for a turn that changes nothing, carrying out those before it. */
  private rehearse(maxTurns: number): boolean {
    const { core } = this.parts;
    const turn = this.spare;
    for (let turns = 1; turn.rehearse(core); turns++) {
      if (turn.changesNothing()) return true;
      if (turns === maxTurns || turn.cycles >= core[CYCLES_LEFT]) break;
      turn.apply(core);
      core[CYCLES_LEFT] -= turn.cycles;
      core[EXECUTED] += turn.executed;
    }
    return false;
  }
}
