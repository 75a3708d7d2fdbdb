import { type Alarm, type EventQueue, NEVER } from "../../bus/event-queue.ts";

const CSR = 0x0;
const RVR = 0x4;
const CVR = 0x8;

const ENABLE = 1 << 0;
const TICKINT = 1 << 1;
const CLKSOURCE = 1 << 2;
const COUNTFLAG = 1 << 16;
const COUNTER_MASK = 0xffffff;

/** The 24-bit system timer (ARMv6-M manual, B3.3). It counts processor cycles, whatever CLKSOURCE says. */
export class SysTick {
  /** `count` is the counter as it was when last set or stopped. */
  readonly state = { control: 0, reload: 0, count: 0 };
  private readonly reachesZero: Alarm;

  constructor(
    private readonly events: EventQueue,
    requestException: () => void,
  ) {
    this.reachesZero = events.createAlarm(() => {
      this.state.control |= COUNTFLAG;
      if (this.state.control & TICKINT) requestException();
      this.countFrom(0);
    });
  }

  reset(): void {
    this.state.control = this.state.reload = 0;
    this.countFrom(0);
  }

  read(offset: number): number {
    const { state } = this;
    const { control } = state;
    if (offset !== CSR) return offset === RVR ? state.reload : offset === CVR ? this.count : 0;
    state.control &= ~COUNTFLAG;
    return control;
  }

  write(offset: number, value: number): void {
    const { state, count } = this;
    if (offset === CSR) state.control = (state.control & COUNTFLAG) | (value & (ENABLE | TICKINT | CLKSOURCE));
    else if (offset === RVR) state.reload = value & COUNTER_MASK;
    else if (offset === CVR) state.control &= ~COUNTFLAG;
    this.countFrom(offset === CVR ? 0 : count);
  }

  private get count(): number {
    const { due } = this.reachesZero;
    if (due === NEVER) return this.state.count;
    const cyclesToZero = due - this.events.now;
    return this.state.count === 0 && cyclesToZero > this.state.reload ? 0 : cyclesToZero;
  }

  /** From 0, the counter takes one cycle to reload. With a reload value of 0 it stays there. */
  private countFrom(count: number): void {
    const { state } = this;
    state.count = count;
    if (!(state.control & ENABLE) || (count === 0 && state.reload === 0)) this.reachesZero.cancel();
    else this.reachesZero.set(this.events.now + (count || state.reload + 1));
  }
}
