import { offsetOf } from "../../memory.ts";
import { OUTPUT_CYCLE, OUTPUT_VALUE, PRIMASK, ROUTINE_EXECUTED } from "../core-words.ts";
import type { Instruction } from "../datapath.ts";
import { ENTRY_CYCLES, FRAME_WORDS, RETURN_CYCLES } from "../exceptions.ts";
import type { Parts } from "../parts.ts";
import type { Platform } from "../translator/runtime.ts";
import type { Turn } from "../turn.ts";
import { type Routine, UNKNOWN_PATH } from "./compile-routine.ts";
import { STACK_BYTES } from "./path-emitter.ts";
import { RoutineLearner } from "./routine-learner.ts";

/** Keeps times within a batch small integers. */
const LONGEST_BATCH_CYCLES = 1 << 24;

/**
 * The interrupt of a repeating alarm, such as the 44,100 a second that mix sound. Once its handler is known to leave
 * the devices as it finds them, the alarm, the entry, the handler and the return shrink to one compiled routine.
 */
export class RoutineInterrupt {
  /** The exception that the repeating alarm raises, or 0. */
  exception = 0;
  private alarm = -1;
  private readonly learner: RoutineLearner;

  constructor(
    private readonly parts: Parts,
    platform: Platform,
  ) {
    this.learner = new RoutineLearner(platform, parts.memory);
  }

  forgetCode(): void {
    this.learner.forgetPaths();
  }

  forgetDevices(): void {
    this.learner.unsettle();
  }

  /** Call as the ordinary handler starts. Returns a list to fill with its instructions, if those are wanted. */
  beginWatching(): Instruction[] | undefined {
    this.parts.port.log = [];
    return this.learner.claimPath() ? [] : undefined;
  }

  endWatching(returned: boolean, path: Instruction[] | undefined): void {
    const { port, nvic } = this.parts;
    const { log } = port;
    port.log = undefined;
    if (returned && log && nvic.isQuiet(this.exception)) this.learner.learn(log, path);
    else this.learner.unsettle();
  }

  /**
   * Serves the first alarm, if that repeats and is the only thing due. `wait` is the loop that has just been skipped
   * up to it: as long as the handler leaves that alone, the two take turns until something else falls due.
   */
  takeDue(wait: Turn | undefined): void {
    const { events, timeline } = this.parts;
    const { first, firstDue, secondDue, periods } = events.state;
    const end = Math.min(secondDue, timeline.limit);
    const { now } = timeline;
    if (now < firstDue || now >= end || periods[first] === 0 || periods[first] > LONGEST_BATCH_CYCLES) return;
    if (first !== this.alarm) this.identify(first);
    else if (this.wouldBeTakenAlone()) {
      const routine = this.findRoutine();
      if (routine) this.takeTurns(routine, Math.min(end - now, LONGEST_BATCH_CYCLES) | 0, wait);
    }
  }

  /** Stands in for the handler if it can, when the alarm has rung in the ordinary way and its interrupt is next. */
  takePending(): boolean {
    const { core, nvic, events, timeline, exceptions } = this.parts;
    const routine = nvic.state.lines & this.exception ? this.findRoutine() : undefined;
    if (routine === undefined) return false;
    const { now } = timeline;
    const room = Math.min(events.state.firstDue - now, timeline.limit - now, LONGEST_BATCH_CYCLES);
    const cycles = this.runOnce(routine, exceptions.writeFrame(), now, room | 0);
    if (cycles === 0) return false;
    this.learner.repeatWrites();
    nvic.clearPending(this.exception);
    timeline.spend(cycles, core[ROUTINE_EXECUTED]);
    return true;
  }

  /** Rings an alarm in the ordinary way, to see which interrupt it raises. */
  private identify(alarm: number): void {
    const { nvic, events } = this.parts;
    const before = nvic.state.lines;
    events.advanceTo(events.state.firstDue);
    const raised = nvic.state.lines & ~before;
    if (raised === 0 || raised & (raised - 1)) return;
    this.alarm = alarm;
    this.exception = raised;
    this.learner.unsettle();
  }

  private wouldBeTakenAlone(): boolean {
    const { core, nvic } = this.parts;
    const { enabled, preempting } = nvic.state;
    const isLetIn = core[PRIMASK] === 0 && (this.exception & enabled & preempting) !== 0;
    return isLetIn && nvic.ready === 0 && nvic.isQuiet(this.exception);
  }

  private findRoutine(): Routine | undefined {
    const { exceptions } = this.parts;
    const { learner } = this;
    if (!learner.isSettled || !exceptions.isAwakeOnMainStack) return undefined;
    if (learner.routine && learner.entry === exceptions.handlerOf(this.exception)) return learner.routine;
    learner.countMiss();
    return undefined;
  }

  /** Times count from the present. */
  private takeTurns(routine: Routine, end: number, skipped: Turn | undefined): void {
    const { core, events, timeline, exceptions } = this.parts;
    const start = timeline.now;
    const period = events.state.periods[this.alarm] | 0;
    const frame = exceptions.writeFrame();
    const wait = skipped && isLeftAlone(skipped, routine, frame) ? skipped : undefined;
    let due = (events.state.firstDue - start) | 0;
    let time = 0;
    let executed = 0;
    let turns = 0;
    do {
      const cycles = this.runOnce(routine, frame, start + time, Math.min(end, due + period) - time);
      if (cycles === 0) break;
      executed += core[ROUTINE_EXECUTED];
      time += cycles;
      due += period;
      if (wait === undefined) break;
      const more = wait.turnsToPass(Math.min(end, due) - time);
      turns += more;
      time += more * wait.cycles;
    } while (time < end);
    events.postponeFirst(start + due);
    timeline.spend(time, executed);
    if (wait && turns > 0) {
      timeline.spend(0, turns * wait.executed);
      timeline.countIdle(turns * wait.cycles);
      wait.apply(core);
    }
  }

  /** Returns the cycles from entry to return, or 0 if the routine could not be used. */
  private runOnce(routine: Routine, frame: number, startCycle: number, room: number): number {
    const { core, events, exceptions } = this.parts;
    const { learner } = this;
    const cycles = routine.run(frame, exceptions.excReturn, room - ENTRY_CYCLES - RETURN_CYCLES);
    if (cycles === UNKNOWN_PATH) learner.countMiss();
    if (cycles <= 0) return 0;
    if (learner.output !== undefined && core[OUTPUT_VALUE] !== learner.outputValue) {
      events.passSilently(startCycle + ENTRY_CYCLES + core[OUTPUT_CYCLE]);
      learner.writeOutput(learner.output, core[OUTPUT_VALUE]);
    }
    return ENTRY_CYCLES + cycles + RETURN_CYCLES;
  }
}

function isLeftAlone(wait: Turn, { writtenWords }: Routine, frame: number): boolean {
  const frameIndex = offsetOf(frame) >> 2;
  return !wait.touchesAny(writtenWords) && !wait.readsBetween(frameIndex - STACK_BYTES / 4, frameIndex + FRAME_WORDS);
}
