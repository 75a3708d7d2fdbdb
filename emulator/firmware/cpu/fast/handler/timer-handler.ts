import { offsetOf } from "../../../bus/memory.ts";
import type { Instruction } from "../../isa/datapath.ts";
import { CYCLES_LEFT, ROUTINE_MISSES, ROUTINE_SPAN, SP } from "../../model/core-words.ts";
import type { StandIn } from "../../model/countdown.ts";
import { FRAME_WORDS, frameBelow } from "../../model/exceptions.ts";
import type { Parts } from "../../model/parts.ts";
import type { Linker } from "../runtime/linker.ts";
import type { Turn } from "../waits/dry-run.ts";
import { RoutineLearner } from "./handler-learner.ts";
import { STACK_BYTES } from "./trace-emitter.ts";

/**
 * The interrupt of a repeating alarm, such as the 44,100 a second that mix sound. Once its handler is known to leave
 * the devices as it finds them, the alarm, the entry, the handler and the return shrink to one compiled routine.
 */
export class RoutineInterrupt implements StandIn {
  /** The exception that the repeating alarm raises, or 0. */
  exception = 0;
  private alarm = -1;
  private readonly learner: RoutineLearner;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker,
  ) {
    this.learner = new RoutineLearner(parts, linker);
  }

  forgetCode(): void {
    this.learner.forgetPaths();
  }

  forgetDevices(): void {
    this.learner.unsettle();
  }

  canTake(alarm: number): boolean {
    const { nvic } = this.parts;
    const { enabled, preempting } = nvic.state;
    const isLetIn = (this.exception & enabled & preempting) !== 0 && nvic.ready === 0;
    return alarm === this.alarm && isLetIn && nvic.isQuiet(this.exception) && this.isUsable;
  }

  /**
   * Serves the repeating alarm, if that is all that is due. `skipped` is the loop that has just been skipped up to it:
   * if the handler leaves that alone, the two take turns until something else falls due.
   */
  takeDue(skipped: Turn | undefined): void {
    const { core, timeline } = this.parts;
    if (core[CYCLES_LEFT] > 0) return;
    if (core[ROUTINE_SPAN] <= 0) this.identifyAlarm();
    else if (skipped === undefined || !this.leavesAlone(skipped)) this.linker.takeRoutine(0);
    else {
      const turns = this.linker.takeRoutine(skipped.cycles);
      if (turns <= 0) return;
      timeline.countWait(turns * skipped.cycles, turns * skipped.executed);
      skipped.apply(core);
    }
  }

  /** Stands in for the handler if it can, when the alarm has rung in the ordinary way and its interrupt is next. */
  takePending(): boolean {
    const { core, nvic, timeline } = this.parts;
    const { routine } = this.learner;
    if (routine === undefined || !(nvic.state.lines & this.exception) || !this.isUsable) {
      core[ROUTINE_MISSES]++;
      return false;
    }
    const cycles = routine.run(timeline.cyclesToDeadline);
    if (cycles === 0) return false;
    core[CYCLES_LEFT] -= cycles;
    this.learner.repeatWrites();
    nvic.clearPending(this.exception);
    return true;
  }

  /** The routine's write to its output, `cycles` after the interrupt was taken. */
  writeOutput(value: number, cycles: number): void {
    this.parts.events.passSilently(this.parts.timeline.now + cycles);
    this.learner.writeOutput(value);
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
    if (returned && log && nvic.isQuiet(this.exception)) this.learner.learn(this.exception, log, path);
    else this.learner.unsettle();
  }

  private get isUsable(): boolean {
    return this.learner.isReady && this.parts.exceptions.isAwakeOnMainStack;
  }

  /** Rings a repeating alarm that is new to us, to see which interrupt it raises. */
  private identifyAlarm(): void {
    const { nvic, events, timeline } = this.parts;
    const { first, firstDue, secondDue, periods } = events.state;
    if (first === this.alarm || periods[first] === 0 || firstDue > timeline.now || firstDue === secondDue) return;
    const before = nvic.state.lines;
    events.advanceTo(firstDue);
    const raised = nvic.state.lines & ~before;
    if (raised === 0 || raised & (raised - 1)) return;
    this.alarm = first;
    this.exception = raised;
    this.learner.unsettle();
    this.learner.forgetPaths();
  }

  private leavesAlone(wait: Turn): boolean {
    const frame = offsetOf(frameBelow(this.parts.core[SP])) >> 2;
    const written = this.learner.routine?.writtenWords;
    return (
      written !== undefined &&
      !wait.touchesAny(written) &&
      !wait.readsBetween(frame - STACK_BYTES / 4, frame + FRAME_WORDS)
    );
  }
}
