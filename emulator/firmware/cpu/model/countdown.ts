// Running code does not look at the clock. It counts CYCLES_LEFT down, and asks for service at a boundary once that has
// run out. Two things set the countdown:
//
// - The deadline belongs to the emulated machine: the next alarm, a stop that the board has asked for, or a pending
//   interrupt. It decides where interrupts are taken.
// - A pause belongs to whoever runs the machine. It can end the countdown sooner, but nothing is rung or taken for its
//   sake, so a run goes the same way however it is cut up.
import { type Clock, WIDE_ZERO } from "../../../board/clock.ts";
import { type EventQueue, NEVER } from "../../bus/event-queue.ts";
import { PRIMASK } from "../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED, HELD_BACK, ZERO_CYCLE } from "./core-words.ts";
import type { Nvic } from "./nvic.ts";
import { Boundary, URGENT_CYCLES } from "./timing.ts";

/** Keeps every count of cycles in the core words a small integer. */
const LONGEST_COUNTDOWN = 1 << 29;
const REVISION_MASK = 0xfffffff;

export class Countdown {
  readonly state = {
    /** The cycle at which the countdown reaches 0. */
    zeroCycle: WIDE_ZERO,
    deadline: NEVER,
    stopCycle: NEVER,
    /** Whether the last run ended at a boundary whose service was due. */
    owesService: true,
    instructions: WIDE_ZERO,
    idleCycles: WIDE_ZERO,
  };
  pauseCycle = NEVER;
  /** Changes whenever the countdown is set. */
  revision = 0;
  /** The revision of the event queue on which the deadline rests; -1 if something else has changed. */
  private plannedRevision = -1;

  constructor(
    private readonly core: Int32Array,
    private readonly clock: Clock,
    private readonly events: EventQueue,
    private readonly nvic: Nvic,
  ) {}

  get now(): number {
    return this.state.zeroCycle - this.core[CYCLES_LEFT];
  }

  get instructions(): number {
    return this.state.instructions + this.core[EXECUTED];
  }

  get isStopping(): boolean {
    return this.now >= this.state.stopCycle;
  }

  get isPausing(): boolean {
    return this.now >= this.pauseCycle;
  }

  /** Whether the deadline is still right and not yet reached. An interrupt may be waiting for PRIMASK. */
  get isPlanned(): boolean {
    const { core } = this;
    return (
      this.plannedRevision === this.events.revision && core[CYCLES_LEFT] > 0 && this.nvic.ready === core[HELD_BACK]
    );
  }

  /** The cycles from now to the first alarm, or to the stop or the pause if that is sooner. */
  get cyclesToAlarm(): number {
    return toCountdown(Math.min(this.events.state.firstDue, this.state.stopCycle, this.pauseCycle) - this.now);
  }

  /** Likewise, from the first alarm to the second. */
  get cyclesBetweenAlarms(): number {
    const { firstDue, secondDue } = this.events.state;
    return toCountdown(Math.min(secondDue, this.state.stopCycle, this.pauseCycle) - firstDue);
  }

  /** Whether the machine itself calls for service at this boundary, pause or no pause. */
  isDueAt(boundary: Boundary): boolean {
    return boundary === Boundary.System || this.now >= this.state.deadline + boundary;
  }

  setStop(cycle: number): void {
    const { state } = this;
    const isStopsDeadline = state.deadline === state.stopCycle && state.deadline > this.now;
    state.deadline = Math.min(isStopsDeadline ? this.events.state.firstDue : state.deadline, cycle);
    state.stopCycle = cycle;
    this.restart();
  }

  pauseAt(cycle: number): void {
    this.pauseCycle = cycle;
    this.restart();
  }

  pauseAtNextBoundary(): void {
    this.pauseAt(Math.min(this.pauseCycle, this.now - URGENT_CYCLES));
  }

  /** Call when something other than an alarm has changed what the deadline should be. */
  invalidate(): void {
    this.plannedRevision = -1;
  }

  /** Brings the devices up to the present, ringing the alarms on the way. */
  catchUp(): void {
    const left = this.core[CYCLES_LEFT];
    // Most device accesses take this short way, since no alarm can be due.
    if (left > 0) this.clock.state.cycles = this.state.zeroCycle - left;
    else this.events.advanceTo(this.state.zeroCycle - left);
  }

  /** Works out the deadline afresh. Call after `catchUp`. */
  plan(): void {
    const { core, events, state } = this;
    state.deadline = this.nvic.takeable(core[PRIMASK])
      ? Math.min(this.now - URGENT_CYCLES, state.deadline)
      : Math.min(events.state.firstDue, state.stopCycle);
    core[HELD_BACK] = this.nvic.ready;
    this.plannedRevision = events.revision;
    this.restart();
  }

  /** Takes in alarms and interrupts that were set from outside during a pause, without ringing any. */
  resume(): void {
    const { deadline } = this.state;
    this.plan();
    this.state.deadline = Math.min(this.state.deadline, deadline);
    this.restart();
  }

  /** For code that has added `cycles` to CYCLES_LEFT as it put off the first alarm, and changed nothing else. */
  rebase(cycles: number): void {
    const { state, events } = this;
    state.zeroCycle += cycles;
    state.deadline = Math.min(events.state.firstDue, state.stopCycle);
    this.plannedRevision = events.revision;
  }

  /** Adds up the instructions executed, before their 32-bit count can overflow. */
  tally(): void {
    this.state.instructions += this.core[EXECUTED];
    this.core[EXECUTED] = 0;
  }

  /** Counts a wait. Its time is taken off the countdown apart. */
  countWait(cycles: number, instructions: number): void {
    this.state.idleCycles += cycles;
    this.state.instructions += instructions;
  }

  private restart(): void {
    const { core, state, now } = this;
    const left = toCountdown(Math.min(state.deadline, this.pauseCycle) - now);
    core[CYCLES_LEFT] = left;
    core[ZERO_CYCLE] = state.zeroCycle = now + left;
    this.revision = (this.revision + 1) & REVISION_MASK;
  }
}

function toCountdown(cycles: number): number {
  return Math.max(Math.min(cycles, LONGEST_COUNTDOWN), -LONGEST_COUNTDOWN) | 0;
}
