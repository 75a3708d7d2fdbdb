/** The kinds of place that a load or store has gone to, as bits. */
export enum Reach {
  Ram = 1,
  Flash = 2,
  Device = 4,
}

/** Busy is this many times, this few cycles apart on average: 50 times in a usual frame. */
const BUSY_COUNT = 6;
const BUSY_INTERVAL_CYCLES = 40_000;

/** How often something happens, in emulated time. */
export class Rate {
  private count = 0;
  private firstCycle = 0;
  private lastCycle = 0;

  get isBusy(): boolean {
    return this.count >= BUSY_COUNT && this.lastCycle - this.firstCycle < this.count * BUSY_INTERVAL_CYCLES;
  }

  note(cycle: number): void {
    if (this.count++ === 0) this.firstCycle = cycle;
    this.lastCycle = cycle;
  }
}

/** What the interpreter has seen of one instruction. It shapes translated code, but never what that code does. */
export class Profile {
  hasRun = false;
  reach = 0;
  /** For a call: where it last went. */
  callee = 0;
  private calleeVaries = false;
  private calls: Rate | undefined = undefined;

  /** Whether it calls one function, and often. */
  get isBusyCall(): boolean {
    return this.calls?.isBusy === true && !this.calleeVaries;
  }

  noteCall(callee: number, cycle: number): void {
    if (this.calls && callee !== this.callee) this.calleeVaries = true;
    this.callee = callee;
    this.calls ??= new Rate();
    this.calls.note(cycle);
  }
}
