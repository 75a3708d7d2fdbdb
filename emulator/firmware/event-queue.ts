import type { Clock } from "../board/clock.ts";

export const NEVER: number = Number.POSITIVE_INFINITY;

/** One thing that a device will do later. Setting an alarm replaces its earlier setting. */
export interface Alarm {
  /** The cycle at which it rings next, or `NEVER`. */
  readonly due: number;
  set(cycle: number): void;
  /**
   * Rings at `firstCycle` and every `periodCycles` after. Its callback must only set flags and raise lines, the same
   * each time: when an interrupt handler is known just to clear them again, both may be skipped.
   */
  repeat(firstCycle: number, periodCycles: number): void;
  cancel(): void;
}

/** The devices' alarms. Those due on the same cycle ring in the order of their creation. */
export class EventQueue {
  readonly state = { due: [] as number[], periods: [] as number[], first: 0, firstDue: NEVER, secondDue: NEVER };
  private readonly callbacks: (() => void)[] = [];

  constructor(private readonly clock: Clock) {}

  /** The cycle of the register access that is under way or, in a callback, the cycle for which its alarm was set. */
  get now(): number {
    return this.clock.state.cycles;
  }

  /** Alarms are made while the machine is built, so that a checkpoint can tell them apart by number. */
  createAlarm(callback: () => void): Alarm {
    const { due, periods } = this.state;
    const index = this.callbacks.push(callback) - 1;
    due.push(NEVER);
    periods.push(0);
    return {
      get due(): number {
        return due[index];
      },
      set: (cycle) => this.schedule(index, cycle, 0),
      repeat: (firstCycle, periodCycles) => this.schedule(index, firstCycle, periodCycles),
      cancel: () => this.schedule(index, NEVER, 0),
    };
  }

  /** Moves the clock to `cycle`, ringing the alarms on the way. */
  advanceTo(cycle: number): void {
    const { state, clock } = this;
    while (state.firstDue <= cycle) {
      const { first, firstDue } = state;
      const period = state.periods[first];
      clock.advanceTo(firstDue);
      this.schedule(first, period > 0 ? firstDue + period : NEVER, period);
      this.callbacks[first]();
    }
    clock.advanceTo(cycle);
  }

  /** Lets the first alarm, a repeating one, ring next at `cycle`: its earlier turns have been seen to. */
  postponeFirst(cycle: number): void {
    this.schedule(this.state.first, cycle, this.state.periods[this.state.first]);
  }

  /** Moves the clock without ringing anything, for a caller that is seeing to the alarms on the way. */
  passSilently(cycle: number): void {
    this.clock.advanceTo(cycle);
  }

  private schedule(index: number, cycle: number, period: number): void {
    const { state } = this;
    const { due } = state;
    state.periods[index] = period;
    if (due[index] === cycle) return;
    due[index] = Math.ceil(cycle);
    if (index === state.first && due[index] < state.secondDue) state.firstDue = due[index];
    else this.findFirstTwo();
  }

  private findFirstTwo(): void {
    const { state } = this;
    const { due } = state;
    let firstDue = NEVER;
    let secondDue = NEVER;
    for (let index = 0; index < due.length; index++) {
      if (due[index] < firstDue) {
        secondDue = firstDue;
        firstDue = due[index];
        state.first = index;
      } else if (due[index] < secondDue) secondDue = due[index];
    }
    state.firstDue = firstDue;
    state.secondDue = secondDue;
  }
}
