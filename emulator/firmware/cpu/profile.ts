/** The kinds of place that a load or store has gone to, as bits. */
export enum Reach {
  Ram = 1,
  Flash = 2,
  Device = 4,
}

/** A call is busy if it has been made this often, this few cycles apart on average: 50 times in a usual frame. */
const BUSY_CALLS = 6;
const BUSY_INTERVAL_CYCLES = 40_000;

/** What the interpreter has seen of one instruction. It shapes translated code, but never what that code does. */
export class Profile {
  hasRun = false;
  reach = 0;
  /** For a call: where it last went. */
  callee = 0;
  private calleeVaries = false;
  private calls = 0;
  private firstCallCycle = 0;
  private lastCallCycle = 0;

  /** Whether it calls one function, and often. */
  get isBusyCall(): boolean {
    const isFrequent = this.lastCallCycle - this.firstCallCycle < this.calls * BUSY_INTERVAL_CYCLES;
    return this.calls >= BUSY_CALLS && isFrequent && !this.calleeVaries;
  }

  noteCall(callee: number, cycle: number): void {
    if (this.calls++ === 0) this.firstCallCycle = cycle;
    else if (callee !== this.callee) this.calleeVaries = true;
    this.callee = callee;
    this.lastCallCycle = cycle;
  }
}
