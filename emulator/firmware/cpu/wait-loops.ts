import { CYCLES_LEFT, PC } from "./core-words.ts";
import type { Parts } from "./parts.ts";
import { PATIENCE_CYCLES } from "./timeline.ts";
import { Turn } from "./turn.ts";

const MAX_TURNS = 3;
/** A loop that keeps turning out to do work is looked at ever more rarely, down to once in this many chances. */
const MAX_BACKOFF = 1000;
/** Running a loop for this long costs less than a rehearsal. */
const SHORT_WAIT_CYCLES = 2500;
const HASH_SLOTS = 4096;

/** What is known of one loop. This only steers the search, so it does no harm if two loops share a record. */
interface Loop {
  /** The last turn found to change nothing, unless it read a device. */
  wait: Turn | undefined;
  /** How many chances in a row have not been a wait, and at which of them to look again. */
  misses: number;
  nextLook: number;
}

/** Skips the turns of any loop that leaves the state as it was, up to the next alarm. */
export class WaitLoops {
  private readonly loops: (Loop | undefined)[] = new Array(HASH_SLOTS).fill(undefined);
  private spare: Turn;

  constructor(private readonly parts: Pick<Parts, "core" | "timeline" | "program" | "bus">) {
    this.spare = new Turn(parts.program, parts.bus);
  }

  forget(): void {
    this.loops.fill(undefined);
  }

  /** Call with nothing due. Returns the loop's turn if time has moved on to a point where something is. */
  skip(): Turn | undefined {
    const { core, timeline } = this.parts;
    const slot = (core[PC] >> 1) & (HASH_SLOTS - 1);
    this.loops[slot] ??= { wait: undefined, misses: 0, nextLook: 0 };
    const loop = this.loops[slot];
    const turn = loop.wait?.recurs(core) ? loop.wait : this.look(loop);
    if (turn === undefined) return undefined;
    loop.misses = loop.nextLook = 0;
    // The turn during which the alarm falls due can be skipped too, if nothing in it could notice.
    const includesLast = !turn.readsDevice && turn.cycles <= PATIENCE_CYCLES;
    const turns = turn.turnsToPass(core[CYCLES_LEFT]) - (includesLast ? 0 : 1);
    if (turns > 0) turn.apply(core);
    timeline.idle(turns * turn.cycles, turns * turn.executed);
    return includesLast ? turn : undefined;
  }

  private look(loop: Loop): Turn | undefined {
    const { core, program, bus } = this.parts;
    const isShort = core[CYCLES_LEFT] < SHORT_WAIT_CYCLES;
    // A wait that has just had news is likely to be ending, or to need a turn to take it in.
    if (loop.misses++ < (isShort ? Math.max(loop.nextLook, 1) : loop.nextLook)) return undefined;
    loop.nextLook = loop.misses + Math.min(loop.misses - 1, MAX_BACKOFF);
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
    const { core, timeline } = this.parts;
    const turn = this.spare;
    for (let turns = 1; turn.rehearse(core); turns++) {
      if (turn.changesNothing()) return true;
      if (turns === maxTurns || turn.cycles >= core[CYCLES_LEFT]) break;
      turn.apply(core);
      timeline.spend(turn.cycles, turn.executed);
    }
    return false;
  }
}
