import { type Alarm, type EventQueue, NEVER } from "../bus/event-queue.ts";
import type { RegisterFile } from "./register-file.ts";

/** Repeating faster than this would outrun any handler, and only slow the emulator. */
const SHORTEST_REPEAT_CYCLES = 64;

export interface CounterSetup {
  /** 0 holds the count. */
  cyclesPerTick: number;
  /** The count runs from 0 to `top`. One that is put above `top` runs on to `max` first. */
  top: number;
  max: number;
  down: boolean;
  oneShot: boolean;
  overflowFlag: number;
  matches: { flag: number; count: number }[];
  /** The flags whose every occurrence must reach `onSignal`, even while they are still set. */
  signalled: number;
}

/** A flag, and how many ticks after the start of each period it is set. */
interface Mark {
  flag: number;
  tick: number;
}

/**
 * The counting half of a TC, a TCC or the RTC. The count follows from the time, and an alarm is set only for a moment
 * that changes something.
 */
export class Counter {
  readonly state = {
    cyclesPerTick: 0,
    periodTicks: 1,
    max: 0,
    down: false,
    oneShot: false,
    signalled: 0,
    marks: [] as Mark[],
    /** At `baseCycle` the counter was `baseTick` ticks into a period; a count above the top makes that negative. */
    baseCycle: 0,
    baseTick: 0,
    /** Set by a one-shot's end and by a stop command. */
    stopped: false,
    repeating: false,
    /** The flags that the alarm will set. */
    dueFlags: 0,
  };
  private readonly alarm: Alarm;

  constructor(
    private readonly events: EventQueue,
    private readonly registers: RegisterFile,
    private readonly onSignal: (flags: number) => void,
  ) {
    this.alarm = events.createAlarm(() => this.ring());
  }

  get count(): number {
    const { periodTicks, max, down } = this.state;
    const tick = this.state.baseTick + this.elapsedTicks();
    if (down) return periodTicks - 1 - (tick % periodTicks);
    return tick < 0 ? tick + max + 1 : tick % periodTicks;
  }

  set count(count: number) {
    this.state.baseCycle = this.events.now;
    this.rebase(count);
  }

  /** Keeps the count, and the part of a tick that has passed. */
  configure({ cyclesPerTick, top, max, down, oneShot, overflowFlag, matches, signalled }: CounterSetup): void {
    const { state, count } = this;
    const sameRate = this.running && cyclesPerTick === state.cyclesPerTick;
    state.baseCycle = sameRate ? state.baseCycle + this.elapsedTicks() * cyclesPerTick : this.events.now;
    // A flag is set on the tick after its match. A match at 0 is taken a tick early, with the overflow, so that the
    // usual timer has only one moment in each period.
    const marks = matches
      .filter((match) => match.count <= top)
      .map(({ flag, count }) => ({ flag, tick: count === 0 ? 0 : ((down ? top - count : count) + 1) % (top + 1) }));
    marks.push({ flag: overflowFlag, tick: 0 });
    Object.assign(state, { cyclesPerTick, periodTicks: top + 1, max, down, oneShot, signalled, marks });
    this.rebase(Math.min(count, max));
  }

  /** Stops, or goes on, at the start of a period. */
  restart(stopped: boolean): void {
    this.state.stopped = stopped;
    this.count = this.state.down ? this.state.periodTicks - 1 : 0;
  }

  /** Call when the program has cleared flags. */
  onFlagsCleared(): void {
    if (!this.state.repeating) this.plan();
  }

  private get running(): boolean {
    return this.state.cyclesPerTick > 0 && !this.state.stopped;
  }

  private elapsedTicks(): number {
    return this.running ? Math.floor((this.events.now - this.state.baseCycle) / this.state.cyclesPerTick) : 0;
  }

  private rebase(count: number): void {
    const { state } = this;
    if (state.down) state.baseTick = state.periodTicks - 1 - count;
    else state.baseTick = count < state.periodTicks ? count : count - state.max - 1;
    this.plan();
  }

  private plan(): void {
    const { state } = this;
    const periodCycles = state.periodTicks * state.cyclesPerTick;
    state.repeating = this.running && this.onlyInterruptsEvery(periodCycles);
    const wanted = state.repeating ? -1 : ~this.registers.state.flags | state.signalled;
    const now = state.baseTick + this.elapsedTicks();
    let first = NEVER;
    for (const { flag, tick } of state.marks) {
      if (!(flag & wanted) && !(state.oneShot && tick === 0)) continue;
      const next = tick + Math.max(Math.floor((now - tick) / state.periodTicks) + 1, 0) * state.periodTicks;
      if (next <= first) state.dueFlags = next < first ? flag : state.dueFlags | flag;
      first = Math.min(first, next);
    }
    const cycle = this.running ? state.baseCycle + (first - state.baseTick) * state.cyclesPerTick : NEVER;
    if (state.repeating) this.alarm.repeat(cycle, periodCycles);
    else this.alarm.set(cycle);
  }

  private onlyInterruptsEvery(periodCycles: number): boolean {
    const { oneShot, signalled, marks } = this.state;
    if (oneShot || signalled !== 0 || this.registers.state.enabled === 0) return false;
    return Number.isInteger(periodCycles) && periodCycles >= SHORTEST_REPEAT_CYCLES && marks.every(isAtPeriodStart);
  }

  private ring(): void {
    this.registers.raise(this.state.dueFlags);
    if (!this.state.repeating) this.passMark();
  }

  private passMark(): void {
    const { state } = this;
    const { dueFlags } = state;
    if (state.oneShot && state.marks.some((mark) => mark.flag & dueFlags && isAtPeriodStart(mark))) this.restart(true);
    else this.plan();
    if (dueFlags & state.signalled) this.onSignal(dueFlags & state.signalled);
  }
}

function isAtPeriodStart(mark: Mark): boolean {
  return mark.tick === 0;
}
