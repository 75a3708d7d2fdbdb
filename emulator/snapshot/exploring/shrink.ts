import type { Hold } from "../../playback/holds.ts";

/** A span that is cut out whole is at least one part in this many of the game. */
const MAX_SPANS = 8;
/** How much later than the best so far a trial may fail: fewer presses are worth a somewhat longer wait. */
const SLACK = 0.25;

/** Input, and the frame in which it makes the game fail. */
export interface Reproduction {
  holds: Hold[];
  frame: number;
}

/** Plays the holds for at most `frames` frames, and gives the frame that failed in the same way, if one did. */
export type Trial = (holds: Hold[], frames: number) => Promise<number | undefined>;

/** Makes a failing input as short as it can: fewer presses, briefer ones, and less waiting between them. */
export class Shrinker {
  private best: Reproduction;
  private improved = false;

  /** Once `mayGoOn` says no, the best so far is the result. */
  constructor(
    found: Reproduction,
    private readonly trial: Trial,
    private readonly mayGoOn: () => boolean = () => true,
  ) {
    this.best = endAt(found.holds, found.frame);
  }

  async shrink(): Promise<Reproduction> {
    do {
      this.improved = false;
      await this.dropButtons();
      await this.tighten();
      await this.cutSpans();
      await this.dropHolds();
      await this.tighten();
      await this.cutTime();
      await this.shortenHolds();
      await this.advanceLastHold();
    } while (this.improved);
    return this.best;
  }

  private async dropButtons(): Promise<void> {
    for (const buttons of new Set(this.best.holds.map((hold) => hold.buttons))) {
      if (!this.best.holds.some((hold) => hold.buttons === buttons)) continue;
      await this.attempt(() => this.best.holds.filter((hold) => hold.buttons !== buttons));
    }
  }

  /** All at once, what most inputs come to: presses of one frame, and then a frame between them. */
  private async tighten(): Promise<void> {
    const taps = (): Hold[] => this.best.holds.map((hold) => ({ ...hold, last: hold.first }));
    if (this.best.holds.some(({ first, last }) => last > first)) await this.attempt(taps);
    const packed = taps().map((hold, index) => ({ ...hold, first: 2 * index + 1, last: 2 * index + 1 }));
    if (2 * packed.length < this.best.frame) await this.attempt(() => packed);
  }

  /** Takes out whole spans of play, with their presses. Each that goes makes every later trial shorter. */
  private async cutSpans(): Promise<void> {
    for (let size = this.best.frame >> 1; size >= Math.max(this.best.frame / MAX_SPANS, 2); size >>= 1) {
      for (let start = this.best.frame - size; start >= 1; start = Math.min(start, this.best.frame) - size) {
        await this.attempt(() => withoutFrames(this.best.holds, start, size));
      }
    }
  }

  private async dropHolds(): Promise<void> {
    for (let size = this.best.holds.length >> 1; size >= 1; size >>= 1) {
      for (let start = 0; start < this.best.holds.length; ) {
        if (!(await this.attempt(() => this.best.holds.toSpliced(start, size)))) start += size;
      }
    }
  }

  /** Takes frames out of each stretch in which no button changes, last first so that the others stay where they are. */
  private async cutTime(): Promise<void> {
    const edges = new Set([1, ...this.best.holds.flatMap(({ first, last }) => [first, last + 1])]);
    const descending = [...edges].sort((a, b) => b - a);
    for (const [index, start] of descending.entries()) {
      const length = index > 0 ? descending[index - 1] - start : 0;
      await this.reduce(length, (count) => withoutFrames(this.best.holds, start, count));
    }
  }

  private async shortenHolds(): Promise<void> {
    for (const end of ["last", "first"] as const) {
      for (let index = 0; index < this.best.holds.length; index++) {
        const { first, last } = this.best.holds[index];
        await this.reduce(last - first, (count) =>
          this.best.holds
            .map((hold, at) =>
              at === index ? { ...hold, [end]: hold[end] + (end === "last" ? -count : count) } : hold,
            )
            .filter((hold) => hold.first <= hold.last),
        );
      }
    }
  }

  /** The press that sets a failure off may fit in beside the one before it, where there is no rest left to cut. */
  private async advanceLastHold(): Promise<void> {
    const hold = this.best.holds.at(-1);
    if (!hold || hold.first === 1) return;
    await this.attempt(() => this.best.holds.with(-1, { ...hold, first: hold.first - 1, last: hold.last - 1 }));
  }

  /** Takes away as much of `amount` as it can, trying all of it first and then ever smaller parts. */
  private async reduce(amount: number, without: (count: number) => Hold[]): Promise<void> {
    for (let left = amount, count = amount; count > 0; ) {
      if (await this.attempt(() => without(count))) left -= count;
      count = Math.min(left, count > 1 ? Math.ceil(count / 2) : 0);
    }
  }

  private async attempt(change: () => Hold[]): Promise<boolean> {
    if (!this.mayGoOn()) return false;
    const holds = change();
    const frame = await this.trial(holds, Math.floor(this.best.frame * (1 + SLACK)));
    if (frame === undefined) return false;
    const candidate = endAt(holds, frame);
    if (weigh(candidate) >= weigh(this.best)) return false;
    this.best = candidate;
    this.improved = true;
    return true;
  }
}

/** Only a lighter input counts as better, so shrinking always ends. */
function weigh({ holds, frame }: Reproduction): number {
  return holds.reduce((sum, { first, last }) => sum + last + (last - first), frame);
}

function endAt(holds: Hold[], frame: number): Reproduction {
  const played = holds.filter(({ first }) => first <= frame);
  return { frame, holds: joinTouching(played.map((hold) => ({ ...hold, last: Math.min(hold.last, frame) }))) };
}

/** Cutting out the rest between two presses of a button leaves one press. */
function joinTouching(holds: Hold[]): Hold[] {
  const joined: Hold[] = [];
  for (const hold of holds.toSorted((a, b) => a.first - b.first)) {
    const earlier = joined.findLast(({ buttons }) => buttons === hold.buttons);
    if (earlier && hold.first <= earlier.last + 1) earlier.last = Math.max(earlier.last, hold.last);
    else joined.push({ ...hold });
  }
  return joined;
}

function withoutFrames(holds: Hold[], start: number, count: number): Hold[] {
  const moved = (frame: number): number => (frame <= start ? frame : Math.max(start, frame - count));
  return holds
    .map(({ first, last, buttons }) => ({ first: moved(first), last: moved(last + 1) - 1, buttons }))
    .filter(({ first, last }) => first <= last);
}
