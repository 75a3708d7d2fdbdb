import { type Clock, WIDE_ZERO } from "../../../board/clock.ts";
import type { EventQueue } from "../../bus/event-queue.ts";
import {
  CYCLES_LEFT,
  EXECUTED,
  HELD_BACK,
  HORIZON_SHIFT,
  PRIMASK,
  ROUTINE_PERIOD,
  ROUTINE_SPAN,
  ROUTINES_TAKEN,
} from "./core-words.ts";
import type { Nvic } from "./nvic.ts";

/**
 * What falls due is served where a loop closes. Calls and returns serve it only once it is this late, so that a
 * short wait loop is always interrupted at the same point, and can be skipped from there.
 */
export const PATIENCE_CYCLES: number = 192;

/** Keeps every count of cycles in the core words a small integer. */
const LONGEST_COUNTDOWN = 1 << 28;

/** Serves a repeating alarm without its being rung. */
export interface StandIn {
  canTake(alarm: number): boolean;
}

/** Keeps time for running code, which only counts CYCLES_LEFT down, and calls for service when that runs out. */
export class Timeline {
  /** `horizon` is the cycle at which the countdown reaches 0. */
  readonly state = { horizon: WIDE_ZERO, instructions: WIDE_ZERO, idleCycles: WIDE_ZERO };
  standIn: StandIn | undefined = undefined;
  private limit = 0;
  /** The revision of the event queue on which the countdown rests; -1 if something else has changed. */
  private plannedRevision = -1;

  constructor(
    private readonly core: Int32Array,
    private readonly clock: Clock,
    private readonly events: EventQueue,
    private readonly nvic: Nvic,
  ) {}

  get now(): number {
    return this.state.horizon + (this.core[HORIZON_SHIFT] - this.core[CYCLES_LEFT]);
  }

  get instructions(): number {
    return this.state.instructions + this.core[EXECUTED];
  }

  /** Call after `catchUp`. */
  get isOver(): boolean {
    return this.clock.state.cycles >= this.limit;
  }

  /** To the next alarm or the end of the run. */
  get cyclesToDeadline(): number {
    return toCountdown(Math.min(this.events.state.firstDue, this.limit) - this.now);
  }

  /** Sets the cycle at which the present run ends. */
  endAt(cycle: number): void {
    this.limit = cycle;
    this.spoilPlan();
  }

  /** Alarms may have been set since the last run, so the countdown starts afresh. */
  startRun(endCycle: number): void {
    this.state.horizon -= this.core[CYCLES_LEFT];
    this.core[CYCLES_LEFT] = 0;
    this.endAt(endCycle);
  }

  /** Call when something other than an alarm has changed what the plan should be. */
  spoilPlan(): void {
    this.plannedRevision = -1;
    this.core[ROUTINE_SPAN] = 0;
  }

  /** Brings the devices up to the present. */
  catchUp(): void {
    const { core, state } = this;
    if (core[ROUTINES_TAKEN] !== 0) this.settleRoutines();
    const left = core[CYCLES_LEFT];
    // Most device accesses take this short way, on which no count of cycles is passed around and boxed.
    if (left > 0) this.clock.state.cycles = state.horizon - left;
    else this.events.advanceTo(state.horizon - left);
  }

  /** Sets the countdown to the deadline, or makes it overdue if an interrupt is waiting. Call after `catchUp`. */
  plan(): void {
    const { core, events, state, limit } = this;
    const { first, firstDue, secondDue, periods } = events.state;
    const now = state.horizon - core[CYCLES_LEFT];
    const isUrgent = this.nvic.takeable(core[PRIMASK]) !== 0;
    const left = isUrgent ? -PATIENCE_CYCLES : toCountdown(Math.min(firstDue, limit) - now);
    core[CYCLES_LEFT] = left;
    state.horizon = now + left;
    this.plannedRevision = events.revision;
    core[HELD_BACK] = this.nvic.ready;
    core[ROUTINE_SPAN] = 0;
    if (firstDue === now + left && periods[first] > 0 && this.standIn?.canTake(first)) {
      core[ROUTINE_SPAN] = toCountdown(Math.min(secondDue, limit) - firstDue);
      core[ROUTINE_PERIOD] = toCountdown(periods[first]);
    }
  }

  /** Whether the countdown is still right, with nothing due and no interrupt waiting. */
  get isCalm(): boolean {
    return this.plannedRevision === this.events.revision && this.core[CYCLES_LEFT] > 0 && this.nvic.ready === 0;
  }

  /** As `isCalm`, but an interrupt may be waiting if the plan allowed for it. */
  get isPlanned(): boolean {
    const { core } = this;
    return (
      this.plannedRevision === this.events.revision && core[CYCLES_LEFT] > 0 && this.nvic.ready === core[HELD_BACK]
    );
  }

  /** Adds up the instructions executed, before their 32-bit count can overflow. */
  tally(): void {
    this.state.instructions += this.core[EXECUTED];
    this.core[EXECUTED] = 0;
  }

  /** Lets time pass in a wait. */
  wait(cycles: number, instructions: number): void {
    this.core[CYCLES_LEFT] -= cycles;
    this.countWait(cycles, instructions);
  }

  /** Counts a wait whose time has been taken off the countdown already. */
  countWait(cycles: number, instructions: number): void {
    this.state.idleCycles += cycles;
    this.state.instructions += instructions;
  }

  /** Tells the event queue of the turns of its first alarm that the stand-in has served. */
  private settleRoutines(): void {
    const { core, events } = this;
    events.skipFirst(core[ROUTINES_TAKEN]);
    this.state.horizon += core[HORIZON_SHIFT];
    core[HORIZON_SHIFT] = core[ROUTINES_TAKEN] = 0;
  }
}

function toCountdown(cycles: number): number {
  return Math.max(Math.min(cycles, LONGEST_COUNTDOWN), -PATIENCE_CYCLES) | 0;
}
