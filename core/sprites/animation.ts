export interface AnimationSteps {
  /** The frames of a sheet, in the order that they show. */
  frames: readonly number[];
  /** How long a frame shows: one time for all, or one for each. */
  frameMs: number | readonly number[];
  /** If false, the last frame stays. */
  loop?: boolean;
}

/** Which frame shows when. It keeps no clock, so it runs alike at any frame rate and many sprites can share it. */
export class Animation {
  readonly durationMs: number;
  private readonly frames: readonly number[];
  private readonly endsMs: readonly number[];
  private readonly loop: boolean;

  constructor({ frames, frameMs, loop = true }: AnimationSteps) {
    const timesMs = typeof frameMs === "number" ? frames.map(() => frameMs) : frameMs;
    if (frames.length === 0 || timesMs.length !== frames.length || !timesMs.every((ms) => ms > 0)) {
      throw new RangeError("An animation needs at least one frame, and a time above 0 for each.");
    }
    let totalMs = 0;
    this.endsMs = timesMs.map((ms) => {
      totalMs += ms;
      return totalMs;
    });
    this.durationMs = totalMs;
    this.frames = [...frames];
    this.loop = loop;
  }

  /** The frame that shows `elapsedMs` after the start. Before the start, that is the first. */
  frameAt(elapsedMs: number): number {
    const { endsMs } = this;
    const timeMs = this.loop ? elapsedMs % this.durationMs : elapsedMs;
    let step = 0;
    while (step < endsMs.length - 1 && timeMs >= endsMs[step]) step++;
    return this.frames[step];
  }

  isOver(elapsedMs: number): boolean {
    return !this.loop && elapsedMs >= this.durationMs;
  }
}
