import { CallTree, type FunctionTime, type ProfiledFunction, ROOT } from "./call-tree.ts";

const SLOWEST_FRAMES = 5;
/** The timeline has a step for each frame up to here, and after that for each thousandth of the run so far. */
const SINGLE_FRAMES = 1000;

export interface SlowFrame {
  readonly frame: number;
  readonly total: number;
  /** Without waiting. */
  readonly busy: number;
  readonly functions: FunctionTime[];
}

/** A run's time by chain of calls, frame by frame, in any unit. */
export class FrameProfile {
  readonly tree = new CallTree();
  readonly waiting: number = this.tree.child(ROOT, { name: "(waiting)", isWaiting: true });
  /** How often a sampling profiler has found a node at each line. */
  readonly lineHits = new Map<number, Map<number, number>>();
  frames = 0;
  private readonly waitingNodes: number[] = [];
  private readonly waits = new Map<ProfiledFunction, number>();
  private readonly times: number[] = [];
  private readonly slowest: (Omit<SlowFrame, "functions"> & { times: Float64Array })[] = [];
  /** Each has pairs of a node and its time. */
  private readonly steps: number[][] = [];
  private stepTimes: number[] = [];
  private stepFrames = 0;

  constructor(private readonly unitsPerMicrosecond: number) {}

  get total(): number {
    return this.totalBelow(ROOT);
  }

  get functions(): FunctionTime[] {
    return this.tree.summarize(this.times);
  }

  /** By their length and their work together, since frames that keep to their rate are all as long. */
  get slowestFrames(): SlowFrame[] {
    return this.slowest.map(({ times, ...frame }) => ({ ...frame, functions: this.tree.summarize(times) }));
  }

  totalBelow(node: number): number {
    return this.tree.totals(this.times)[node];
  }

  /** The node for waiting at `node`. It is apart from the calls, and named after the author's innermost function. */
  waitingIn(node: number): number {
    if (this.waitingNodes[node]) return this.waitingNodes[node];
    const { tree, waits } = this;
    let own = node;
    while (own !== ROOT && !tree.functions[own].isOwn) own = tree.parents[own];
    const waiter = tree.functions[own === ROOT ? node : own];
    const { name, file, line } = waiter;
    waits.set(
      waiter,
      waits.get(waiter) ?? tree.child(this.waiting, { name: `(waiting in ${name})`, file, line, isWaiting: true }),
    );
    this.waitingNodes[node] = waits.get(waiter) ?? this.waiting;
    return this.waitingNodes[node];
  }

  /** `times` has each node's own time in that frame. */
  addFrame(frame: number, times: Float64Array): void {
    let [total, busy] = [0, 0];
    for (let node = 0; node < this.tree.size; node++) {
      const time = times[node] ?? 0;
      total += time;
      if (!this.tree.functions[node].isWaiting) busy += time;
      this.times[node] = (this.times[node] ?? 0) + time;
      this.stepTimes[node] = (this.stepTimes[node] ?? 0) + time;
    }
    const last = this.slowest[SLOWEST_FRAMES - 1];
    if (total + busy > (last ? last.total + last.busy : 0)) {
      this.slowest.push({ frame, total, busy, times: times.slice(0, this.tree.size) });
      this.slowest.sort((a, b) => b.total + b.busy - a.total - a.busy).splice(SLOWEST_FRAMES);
    }
    if (++this.stepFrames * SINGLE_FRAMES >= ++this.frames) this.endStep();
  }

  /**
   * The `.cpuprofile` that Chrome, VS Code and speedscope open. Its timeline has the frames in order, and within one
   * the time of each chain of calls in one piece. `urlOf` says where a source file is.
   */
  toCpuProfile(urlOf: (file: string) => string): object {
    this.endStep();
    const { tree } = this;
    const ranks = new Map(
      tree.depthFirst().map((node, rank) => [node, tree.functions[node].isWaiting ? tree.size + rank : rank]),
    );
    const [samples, timeDeltas, hits] = [[] as number[], [0], tree.parents.map(() => 0)];
    let [elapsed, microseconds] = [0, 0];
    for (const step of this.steps) {
      const pieces = Array.from({ length: step.length / 2 }, (_, index) => step.slice(2 * index, 2 * index + 2));
      for (const [node, time] of pieces.sort(([a], [b]) => (ranks.get(a) ?? 0) - (ranks.get(b) ?? 0))) {
        elapsed += time;
        // The format counts whole microseconds, so rounding is carried over to the next piece.
        const length = Math.round(elapsed / this.unitsPerMicrosecond) - microseconds;
        if (length === 0) continue;
        microseconds += length;
        hits[node]++;
        samples.push(node + 1);
        timeDeltas.push(length);
      }
    }
    // A sample lasts until the next, so the last needs one more to end it.
    samples.push(samples.at(-1) ?? ROOT + 1);
    const nodes = tree.functions.map(({ name, file, line = 0 }, node) => ({
      id: node + 1,
      callFrame: {
        functionName: name,
        scriptId: "0",
        url: file ? urlOf(file) : "",
        lineNumber: line - 1,
        columnNumber: line ? 0 : -1,
      },
      hitCount: hits[node],
      children: [...tree.children[node].values()].map((child) => child + 1),
      positionTicks: this.lineHits.has(node)
        ? [...(this.lineHits.get(node) ?? [])].map(([line, ticks]) => ({ line, ticks }))
        : undefined,
    }));
    return { nodes, startTime: 0, endTime: microseconds, samples, timeDeltas };
  }

  private endStep(): void {
    const step: number[] = [];
    for (const [node, time] of this.stepTimes.entries()) if (time > 0) step.push(node, time);
    this.steps.push(step);
    this.stepTimes = [];
    this.stepFrames = 0;
  }
}
