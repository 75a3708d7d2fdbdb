import type { Clock } from "../../board/clock.ts";

export const NEVER: number = Number.POSITIVE_INFINITY;

const MAX_ALARMS = 32;
const REVISION_MASK = 0xfffffff;

/** One thing that a device will do later. Setting an alarm replaces its earlier setting. */
export class Alarm {
  constructor(
    private readonly queue: EventQueue,
    private readonly index: number,
  ) {}

  /** The cycle at which it rings next, or `NEVER`. */
  get due(): number {
    return this.queue.state.due[this.index];
  }

  set(cycle: number): void {
    this.queue.schedule(this.index, cycle, 0);
  }

  /**
   * Rings at `firstCycle` and every `periodCycles` after. Its callback must only set flags and raise lines, the same
   * each time, so that a ring whose flags are cleared again at once leaves no trace.
   */
  repeat(firstCycle: number, periodCycles: number): void {
    this.queue.schedule(this.index, firstCycle, periodCycles);
  }

  cancel(): void {
    this.set(NEVER);
  }
}

/** The devices' alarms. Those due on the same cycle ring in the order of their creation. */
export class EventQueue {
  readonly state = {
    due: new Float64Array(MAX_ALARMS).fill(NEVER),
    periods: new Float64Array(MAX_ALARMS),
    /** The first `count` of these are the alarms that are set, the soonest first. */
    order: new Uint8Array(MAX_ALARMS),
    count: 0,
    first: 0,
    firstDue: NEVER,
    secondDue: NEVER,
  };
  /** Changes whenever an alarm does. */
  revision = 0;
  private readonly callbacks: (() => void)[] = [];

  constructor(private readonly clock: Clock) {}

  /** The cycle of the register access that is under way or, in a callback, the cycle for which its alarm was set. */
  get now(): number {
    return this.clock.state.cycles;
  }

  /** Alarms are made while the machine is built, so that a checkpoint can tell them apart by number. */
  createAlarm(callback: () => void): Alarm {
    if (this.callbacks.length === MAX_ALARMS) throw new RangeError("There is no room for more alarms.");
    return new Alarm(this, this.callbacks.push(callback) - 1);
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

  /** Passes over some turns of the first alarm, a repeating one, which have been seen to in another way. */
  skipFirst(turns: number): void {
    const { first, firstDue, periods } = this.state;
    this.schedule(first, firstDue + turns * periods[first], periods[first]);
  }

  /** Moves the clock without ringing anything, for a caller that is seeing to the alarms on the way. */
  passSilently(cycle: number): void {
    this.clock.advanceTo(cycle);
  }

  /** For `Alarm`. A period of 0 rings once. */
  schedule(index: number, cycle: number, period: number): void {
    const { state } = this;
    const { due, order } = state;
    if (due[index] === cycle && state.periods[index] === period) return;
    const place = due[index] === NEVER ? state.count++ : this.placeOf(index);
    due[index] = Math.ceil(cycle);
    state.periods[index] = period;
    this.sortIn(index, place | 0);
    if (cycle === NEVER) state.count--;
    state.first = order[0];
    state.firstDue = state.count > 0 ? due[order[0]] : NEVER;
    state.secondDue = state.count > 1 ? due[order[1]] : NEVER;
    this.revision = (this.revision + 1) & REVISION_MASK;
  }

  private placeOf(index: number): number {
    let place = 0;
    while (this.state.order[place] !== index) place++;
    return place;
  }

  /** Moves an alarm from `start` to its place in the order. */
  private sortIn(index: number, start: number): void {
    const { order, count } = this.state;
    let place = start;
    for (; place + 1 < count && this.isBefore(order[place + 1], index); place++) order[place] = order[place + 1];
    for (; place > 0 && this.isBefore(index, order[place - 1]); place--) order[place] = order[place - 1];
    order[place] = index;
  }

  private isBefore(one: number, other: number): boolean {
    const { due } = this.state;
    const lead = due[other] - due[one];
    return lead > 0 || (lead === 0 && one < other);
  }
}
