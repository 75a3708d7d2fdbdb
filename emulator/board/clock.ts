export const CYCLES_PER_SECOND: number = 48_000_000;
export const CYCLES_PER_MS: number = CYCLES_PER_SECOND / 1000;

/**
 * Where a count starts that will pass 2³¹. Engines store -0 as a double from the first, and so need not throw away
 * their compiled code when it does.
 */
export const WIDE_ZERO: number = -0;

/** Emulated time, in processor cycles since reset. */
export class Clock {
  readonly state = { cycles: WIDE_ZERO };

  get ms(): number {
    return this.state.cycles / CYCLES_PER_MS;
  }

  /** Moves forward to `cycle`; time never runs back. */
  advanceTo(cycle: number): void {
    if (cycle > this.state.cycles) this.state.cycles = cycle;
  }
}
