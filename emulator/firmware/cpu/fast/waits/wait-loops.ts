// A game spends much of each frame in loops that wait: for the time, or for the DMA. When a loop is interrupted, one
// turn of it is tried in a dry run. If that ends with every register and word that it read unchanged, each later turn
// would be the same until an alarm rings. So the turn's stores are made once, and time moves on by whole turns.
// A known wait is recognised again by its inputs alone, or by a compiled turn.
// Dry runs are slow, so a loop that does work is backed off from.
import { PC } from "../../isa/registers.ts";
import { CYCLES_LEFT } from "../../model/core-words.ts";
import type { Parts } from "../../model/parts.ts";
import { BACKOFF_BYTES, BACKOFF_OFFSET } from "../layout.ts";
import type { Linker } from "../runtime/linker.ts";
import { showsItsWay } from "../runtime/straight-line.ts";
import { type Course, writeTurn } from "./compile-turn.ts";
import { DryRun } from "./dry-run.ts";
import { KnownTurns, LOOP_COUNT, loopAt } from "./known-turns.ts";
import type { Turn } from "./turn.ts";

/** A wait may need a turn or two to take in what an interrupt has changed. */
const MAX_TURNS = 3;
/** After this many misses in a row, a loop is tried at only one service in 8,192. */
const MAX_MISSES = 16;
/** For each this many dry runs in a row that have found no wait, a loop must miss once more before the next. */
const FAILURES_PER_MISS = 4;
const MAX_MISSES_AWAITED = 6;
/** Running a loop for this long costs less than a dry run. */
const SHORT_WAIT_CYCLES = 2500;
/** A dry run costs about as much as this many runs of the same turn in the fast interpreter. */
const DRY_RUN_COST = 15;

/** How many turns of a loop dry runs have found, and at what count the next is compiled. */
interface Finds {
  count: number;
  compileAt: number;
}

export class WaitLoops {
  /** For each loop: how many tries in a row have found no wait, and how many dry runs. */
  private readonly misses = new Uint8Array(LOOP_COUNT);
  private readonly failures = new Uint8Array(LOOP_COUNT);
  private readonly finds = new Map<number, Finds>();
  private readonly findsPerCompile: number;
  private readonly known: KnownTurns;
  private readonly dryRun: DryRun;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker | undefined,
    breakEvenRuns: number,
  ) {
    this.findsPerCompile = 1 + Math.floor(breakEvenRuns / DRY_RUN_COST);
    this.known = new KnownTurns(parts.memory.words);
    this.dryRun = new DryRun(parts);
  }

  forget(): void {
    this.misses.fill(0);
    this.failures.fill(0);
    this.finds.clear();
    this.known.forget();
    this.parts.memory.bytes.fill(0, BACKOFF_OFFSET, BACKOFF_OFFSET + BACKOFF_BYTES);
  }

  /** Call at the head of a loop, with nothing due. With `mayRunTurns`, it may carry out turns that are no wait. */
  find(mayRunTurns: boolean): Turn | undefined {
    const { core, memory } = this.parts;
    const loop = loopAt(core[PC]);
    const backoff = (BACKOFF_OFFSET >> 1) + loop;
    if (memory.halfwords[backoff] > 0) {
      memory.halfwords[backoff]--;
      return undefined;
    }
    const turn = this.known.recall(core) ?? this.search(loop, mayRunTurns);
    const misses = turn ? 0 : Math.min(this.misses[loop] + 1, MAX_MISSES);
    this.misses[loop] = misses;
    memory.halfwords[backoff] = (1 << misses) >> 3;
    return turn;
  }

  private search(loop: number, mayRunTurns: boolean): Turn | undefined {
    const isShort = this.parts.core[CYCLES_LEFT] < SHORT_WAIT_CYCLES;
    // The inputs of a known wait have only just changed, so its next turn will probably change something too, or end it.
    const missesAwaited = Math.floor(this.failures[loop] / FAILURES_PER_MISS);
    if (this.misses[loop] < Math.max(missesAwaited, isShort ? 1 : 0)) return undefined;
    const isFound = this.dryRun.findWait(this.parts.core, isShort || !mayRunTurns ? 1 : MAX_TURNS);
    this.failures[loop] = isFound ? 0 : Math.min(this.failures[loop] + 1, FAILURES_PER_MISS * MAX_MISSES_AWAITED);
    return isFound ? this.known.turns[this.keepTurn(loop)] : undefined;
  }

  /** Keeps the wait that the dry run has just found, and returns its place. */
  private keepTurn(loop: number): number {
    const { turn } = this.dryRun;
    const finds = this.finds.get(loop) ?? { count: 0, compileAt: this.findsPerCompile };
    this.finds.set(loop, finds);
    const isDue = !turn.readsDevice && ++finds.count === finds.compileAt;
    // The gaps grow, so that a loop which never goes the same way twice costs little.
    if (isDue) finds.compileAt += this.findsPerCompile + (finds.count >> 2);
    turn.compiled = isDue ? this.compile() : undefined;
    const place = this.known.keep(turn);
    turn.compiled = undefined;
    return place;
  }

  private compile(): Turn["compiled"] {
    const { dryRun, parts } = this;
    const course: Course = { instructions: [], addresses: [] };
    dryRun.course = course;
    dryRun.run(parts.core);
    dryRun.course = undefined;
    return course.instructions.every(showsItsWay)
      ? this.linker?.compileApart(writeTurn(course, parts.memory))
      : undefined;
  }
}
