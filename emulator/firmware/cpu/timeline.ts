import type { EventQueue } from "../event-queue.ts";
import { CYCLES_LEFT, EXECUTED, PRIMASK } from "./core-words.ts";
import type { Nvic } from "./nvic.ts";

/**
 * What falls due is served where a loop closes. Calls and returns serve it only once it is this late, so that a
 * short wait loop is always interrupted at the same point, and can be skipped from there.
 */
export const PATIENCE_CYCLES: number = 192;

/** Keeps the countdown a small integer. */
const LONGEST_COUNTDOWN = 1 << 24;

/** Keeps time for running code, which only counts CYCLES_LEFT down, and calls for service when that runs out. */
export class Timeline {
  /** `horizon` is the cycle at which the countdown reaches 0. */
  readonly state = { horizon: 0, instructions: 0, idleCycles: 0 };
  /** The cycle at which the present run ends. */
  limit = 0;

  constructor(
    private readonly core: Int32Array,
    private readonly events: EventQueue,
    private readonly nvic: Nvic,
  ) {}

  get now(): number {
    return this.state.horizon - this.core[CYCLES_LEFT];
  }

  get instructions(): number {
    return this.state.instructions + this.core[EXECUTED];
  }

  /** Brings the devices up to the present. */
  catchUp(): void {
    this.events.advanceTo(this.now);
  }

  /** Sets the countdown to the next alarm or the end of the run, or makes it overdue if an interrupt is waiting. */
  plan(): void {
    const { core, now } = this;
    const { firstDue } = this.events.state;
    const wait = Math.min(firstDue, this.limit) - now;
    const urgent = wait < -PATIENCE_CYCLES || this.nvic.takeable(core[PRIMASK]) !== 0;
    const left = urgent ? -PATIENCE_CYCLES : Math.min(wait, LONGEST_COUNTDOWN);
    core[CYCLES_LEFT] = left;
    this.state.horizon = now + left;
  }

  /** Adds up the instructions executed, before their 32-bit count can overflow. */
  tally(): void {
    this.state.instructions += this.core[EXECUTED];
    this.core[EXECUTED] = 0;
  }

  /** Lets time pass for code that was not run in the ordinary way. */
  spend(cycles: number, instructions: number): void {
    this.core[CYCLES_LEFT] -= cycles;
    this.state.instructions += instructions;
  }

  /** Notes that some of the cycles spent were spent waiting. */
  countIdle(cycles: number): void {
    this.state.idleCycles += cycles;
  }

  idle(cycles: number, instructions: number): void {
    this.spend(cycles, instructions);
    this.countIdle(cycles);
  }
}
