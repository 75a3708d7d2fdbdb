export const CYCLES_PER_SECOND: number = 48_000_000;
export const CYCLES_PER_MS: number = CYCLES_PER_SECOND / 1000;

/** Emulated time, in processor cycles since reset. */
export class Clock {
  readonly state = { cycles: 0 };

  get ms(): number {
    return this.state.cycles / CYCLES_PER_MS;
  }

  /** Moves forward to `cycle`; time never runs back. */
  advanceTo(cycle: number): void {
    if (cycle > this.state.cycles) this.state.cycles = cycle;
  }
}
