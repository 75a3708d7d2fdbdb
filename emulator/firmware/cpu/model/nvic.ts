import { highestBit } from "../../bus/bits.ts";
import type { InterruptLine } from "../../bus/bus.ts";

/** The exceptions that can be pending, each a bit of one word, in the order of their numbers. */
export const NMI: number = 1 << 0;
export const SVCALL: number = 1 << 1;
export const PENDSV: number = 1 << 2;
export const SYSTICK: number = 1 << 3;
/** The SAMD21's 28 interrupts take the bits from here up. */
export const FIRST_IRQ_BIT: number = 4;

const SYSTEM_NUMBERS = [2, 11, 14, 15];
const SYSTEM_BY_NUMBER = [0, 0, NMI, 0, 0, 0, 0, 0, 0, 0, 0, SVCALL, 0, 0, PENDSV, SYSTICK];
export const FIRST_IRQ_NUMBER: number = 16;
export const PRIORITY_BYTES: number = FIRST_IRQ_NUMBER + 32;
const PRIORITY_COUNT = 4;

export function numberOf(exception: number): number {
  const bit = highestBit(exception);
  return bit < FIRST_IRQ_BIT ? SYSTEM_NUMBERS[bit] : bit - FIRST_IRQ_BIT + FIRST_IRQ_NUMBER;
}

/** The exception with this number, or 0 if there is none. */
export function exceptionNumbered(number: number): number {
  if (number < FIRST_IRQ_NUMBER) return SYSTEM_BY_NUMBER[number];
  const bit = number - FIRST_IRQ_NUMBER + FIRST_IRQ_BIT;
  return bit < 32 ? 1 << bit : 0;
}

class Line implements InterruptLine {
  constructor(
    private readonly nvic: Nvic["state"],
    private readonly exception: number,
  ) {}

  set(high: boolean): void {
    const { nvic, exception } = this;
    if (high) {
      nvic.pending |= exception & ~nvic.lines;
      nvic.lines |= exception;
    } else nvic.lines &= ~exception;
  }
}

/** Decides which exception is taken next (ARMv6-M manual, B1.5.4 and B3.4). Every set of exceptions is a mask. */
export class Nvic {
  readonly state;

  /** `priorities` has `PRIORITY_BYTES`. */
  constructor(priorities: Int32Array) {
    this.state = {
      lines: 0,
      pending: 0,
      enabled: 0,
      active: 0,
      /** Those that are more urgent than every active one. */
      preempting: 0,
      /** A byte for each exception number, as the registers show it. */
      priorities,
      /** Those at each priority, 0 being the most urgent. NMI is above them all. */
      atPriority: new Int32Array(PRIORITY_COUNT),
    };
  }

  reset(): void {
    const { state } = this;
    state.pending = state.lines;
    state.enabled = NMI | SVCALL | PENDSV | SYSTICK;
    state.active = 0;
    state.priorities.fill(0);
    state.atPriority.set([~NMI, 0, 0, 0]);
    this.findPreempting();
  }

  line(irq: number): InterruptLine {
    return new Line(this.state, 1 << (irq + FIRST_IRQ_BIT));
  }

  /** The exceptions that would be taken now, but for PRIMASK. Any of them ends a sleep. */
  get ready(): number {
    const { state } = this;
    return state.pending & state.enabled & state.preempting;
  }

  /** Whether an interrupt is neither pending nor being asked for. */
  isQuiet(exception: number): boolean {
    return ((this.state.pending | this.state.lines) & exception) === 0;
  }

  takeable(primask: number): number {
    return primask ? this.ready & NMI : this.ready;
  }

  /** The most urgent of some exceptions; among equals, the one with the lowest number. */
  mostUrgent(exceptions: number): number {
    let chosen = exceptions & NMI;
    for (let priority = 0; chosen === 0 && priority < PRIORITY_COUNT; priority++) {
      chosen = exceptions & this.state.atPriority[priority];
    }
    return chosen & -chosen;
  }

  setPending(exceptions: number): void {
    this.state.pending |= exceptions;
  }

  /** An interrupt whose line is still high stays pending. */
  clearPending(exceptions: number): void {
    const { state } = this;
    state.pending &= ~exceptions | (state.lines & ~state.active);
  }

  activate(exception: number): void {
    this.state.pending &= ~exception;
    this.state.active |= exception;
    this.findPreempting();
  }

  deactivate(exception: number): void {
    this.state.pending |= exception & this.state.lines;
    this.state.active &= ~exception;
    this.findPreempting();
  }

  /** Takes the byte as it is written, of which only the top two bits exist. */
  setPriority(number: number, byte: number): void {
    const { atPriority, priorities } = this.state;
    const exception = exceptionNumbered(number);
    const shift = 8 * (number & 3) + 6;
    const former = (priorities[number >> 2] >> shift) & 3;
    const priority = (byte >> 6) & 3;
    if (priority === former || exception === 0) return;
    priorities[number >> 2] ^= (former ^ priority) << shift;
    atPriority[former] &= ~exception;
    atPriority[priority] |= exception;
    this.findPreempting();
  }

  private findPreempting(): void {
    const { state } = this;
    const { active, atPriority } = state;
    let preempting = NMI;
    for (let priority = 0; priority < PRIORITY_COUNT && !(active & atPriority[priority]); priority++) {
      preempting |= atPriority[priority];
    }
    state.preempting = active & NMI ? 0 : preempting;
  }
}
