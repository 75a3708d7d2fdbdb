// A game spends much of each frame in loops that wait: for the time, or for the DMA. When a loop is interrupted, one
// turn of it is tried in a dry run. If that ends with every register and word that it read unchanged, each later turn
// would be the same until an alarm rings. So the turn's stores are made once, and time moves on by whole turns.
// A known wait is recognised again by its inputs alone, or by a compiled turn.
// Dry runs are slow, so a loop that does work is backed off from.
import { PC, SP } from "../../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED } from "../../model/core-words.ts";
import type { Parts } from "../../model/parts.ts";
import { BACKOFF_BYTES, BACKOFF_OFFSET, LOOP_HASH_MASK } from "../layout.ts";
import type { Linker } from "../runtime/linker.ts";
import { showsItsWay } from "../runtime/straight-line.ts";
import { type Course, writeTurn } from "./compile-turn.ts";
import { DryRun } from "./dry-run.ts";

/** A wait may need a turn or two to take in what an interrupt has changed. */
const MAX_TURNS = 3;
/** After this many misses in a row, a loop is tried at only one service in 1,024. */
const MAX_MISSES = 13;
/** For each this many dry runs in a row that have found no wait, a loop must miss once more before the next. */
const FAILURES_PER_MISS = 4;
const MAX_MISSES_AWAITED = 6;
/** Running a loop for this long costs less than a dry run. */
const SHORT_WAIT_CYCLES = 2500;
/** A dry run costs about as much as this many runs of the same turn in the fast interpreter. */
const DRY_RUN_COST = 15;

/** What is known of one loop. This only steers the search, so it does no harm if two loops share a record. */
interface Loop {
  /** The last turn found to change nothing, unless it read a device. */
  wait: DryRun | undefined;
  /** Turns that were found again and again, as code, by their SP. */
  readonly compiled: Map<number, DryRun>;
  /** How many turns dry runs have found, and at what count the next is compiled. */
  finds: number;
  findsToCompile: number;
  /** How many dry runs in a row have found none. */
  failures: number;
  /** How many tries in a row have found no wait. */
  misses: number;
}

export class WaitLoops {
  private readonly loops: (Loop | undefined)[] = new Array(LOOP_HASH_MASK / 2 + 1).fill(undefined);
  private readonly findsPerCompile: number;
  private spare: DryRun;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker | undefined,
    breakEvenRuns: number,
  ) {
    this.findsPerCompile = 1 + Math.floor(breakEvenRuns / DRY_RUN_COST);
    this.spare = new DryRun(parts);
  }

  forget(): void {
    this.loops.fill(undefined);
    this.parts.memory.bytes.fill(0, BACKOFF_OFFSET, BACKOFF_OFFSET + BACKOFF_BYTES);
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
    this.loops[hash >> 1] ??= {
      wait: undefined,
      compiled: new Map(),
      finds: 0,
      findsToCompile: this.findsPerCompile,
      failures: 0,
      misses: 0,
    };
    const loop = this.loops[hash >> 1] as Loop;
    const turn = this.recall(loop) ?? this.search(loop, mayRunTurns);
    loop.misses = turn ? 0 : Math.min(loop.misses + 1, MAX_MISSES);
    memory.halfwords[backoff] = (1 << loop.misses) >> 3;
    return turn;
  }

  private recall({ wait, compiled }: Loop): DryRun | undefined {
    const { core } = this.parts;
    if (wait?.recurs(core)) return wait;
    const turn = compiled.get(core[SP]);
    return turn?.recurs(core) ? turn : undefined;
  }

  private search(loop: Loop, mayRunTurns: boolean): DryRun | undefined {
    const isShort = this.parts.core[CYCLES_LEFT] < SHORT_WAIT_CYCLES;
    // The inputs of a known wait have only just changed, so its next turn will probably change something too, or end it.
    const missesAwaited = Math.min(Math.floor(loop.failures / FAILURES_PER_MISS), MAX_MISSES_AWAITED);
    if (loop.misses < Math.max(missesAwaited, isShort ? 1 : 0)) return undefined;
    const isFound = this.tryTurns(isShort || !mayRunTurns ? 1 : MAX_TURNS);
    loop.failures = isFound ? 0 : loop.failures + 1;
    if (!isFound) return undefined;
    const turn = this.spare;
    if (!turn.readsDevice) {
      this.spare = loop.wait ?? new DryRun(this.parts);
      loop.wait = turn;
      if (++loop.finds === loop.findsToCompile) this.compile(loop);
    }
    return turn;
  }

  /** Call when a dry run from the present state has found a wait. */
  private compile(loop: Loop): void {
    const turn = new DryRun(this.parts);
    const course: Course = { instructions: [], addresses: [] };
    turn.course = course;
    turn.run(this.parts.core);
    // The gaps grow, so that a loop which never goes the same way twice costs little.
    loop.findsToCompile += this.findsPerCompile + (loop.finds >> 2);
    if (this.linker === undefined || !course.instructions.every(showsItsWay)) return;
    turn.compiled = this.linker.compileApart(writeTurn(course, this.parts.memory));
    loop.compiled.set(this.parts.core[SP], turn);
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
