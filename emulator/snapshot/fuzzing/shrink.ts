import type { Hold } from "../../playback/holds.ts";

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
      await this.dropHolds();
      await this.cutTime();
      await this.shortenHolds();
    } while (this.improved);
    return this.best;
  }

  private async dropButtons(): Promise<void> {
    for (const buttons of new Set(this.best.holds.map((hold) => hold.buttons))) {
      if (!this.best.holds.some((hold) => hold.buttons === buttons)) continue;
      await this.attempt(() => this.best.holds.filter((hold) => hold.buttons !== buttons));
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
    const frame = await this.trial(holds, this.best.frame);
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
