// The library's sound interrupt fires 1,800 times a frame, even in silence. Any handler of a repeating alarm can be
// compiled, in three steps:
//
// 1. Its ordinary runs are recorded. Plain registers apart, such as the DAC's, it must use only its own timer.
//    After two like runs in a row, a third would leave that as it found it (`HandlerLearner`).
// 2. The traces that it takes form a tree, which is compiled with exception entry and return. Each branch is a guard
//    and stores wait for the end, so a trace that turns out wrong has changed nothing, and the ordinary handler runs.
// 3. While nothing else falls due before it would return, the compiled handler replaces the alarm, the interrupt and
//    the handler. If it interrupts a wait that it does not disturb, the two take turns in one small loop.
import type { Bus, Window } from "../../../bus/bus.ts";
import { type AccessSize, offsetOf } from "../../../bus/memory.ts";
import { NUMBERS } from "../../isa/numbers.ts";
import { CYCLES_LEFT } from "../../model/core-words.ts";
import type { Countdown } from "../../model/countdown.ts";
import { FRAME_BYTES, frameBelow } from "../../model/exception-frame.ts";
import type { Parts } from "../../model/parts.ts";
import {
  HANDLER_MISSES,
  HANDLER_PERIOD,
  HANDLER_RUNS,
  HANDLER_SHIFT,
  HANDLER_SPAN,
  STAMPS_OFFSET,
  WAIT_STAMP,
} from "../layout.ts";
import type { Linker } from "../runtime/linker.ts";
import type { Turn } from "../waits/turn.ts";
import { HandlerLearner } from "./handler-learner.ts";
import { RunRecorder } from "./run-recorder.ts";
import { STACK_BYTES } from "./trace-emitter.ts";

/** A stamp is a byte. When an old one comes round again, that only cuts a wait's turns short. */
const MAX_STAMP = 0xff;
const NO_STAMP = -1;

export class TimerHandler {
  readonly recorder: RunRecorder;
  /** The repeating alarm, and the exception that it raises. */
  private alarm = -1;
  private exception = 0;
  private isEnabled = false;
  private readonly learner: HandlerLearner;
  private readonly words: Int32Array;
  private readonly countdown: Countdown;
  private readonly bus: Bus;
  /** The `revision` on which HANDLER_SPAN rests, or -1. */
  private armedRevision = -1;
  private stamp = 0;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker,
  ) {
    this.recorder = new RunRecorder(parts.port, parts.bus);
    this.learner = new HandlerLearner(parts, linker);
    this.words = parts.memory.words;
    this.words[WAIT_STAMP] = NO_STAMP;
    this.countdown = parts.countdown;
    this.bus = parts.bus;
  }

  enable(isEnabled: boolean): void {
    this.isEnabled = isEnabled;
    this.armedRevision = -1;
  }

  forgetCode(): void {
    this.learner.forgetTraces();
    this.armedRevision = -1;
    this.words[HANDLER_SPAN] = 0;
  }

  forgetDevices(): void {
    this.learner.forgetDevices();
    this.recorder.stop();
  }

  /** Tells generated code whether it may serve the deadline with the compiled handler. */
  arm(): void {
    if (this.revision !== this.armedRevision) this.findSpan();
  }

  /** Tells the event queue and the countdown of the alarms that generated code has served. */
  settle(): void {
    if (this.words[HANDLER_RUNS] !== 0) this.countRuns();
  }

  private countRuns(): void {
    const { words } = this;
    this.parts.events.skipFirst(words[HANDLER_RUNS]);
    this.parts.countdown.rebase(words[HANDLER_SHIFT]);
    words[HANDLER_RUNS] = words[HANDLER_SHIFT] = 0;
  }

  /**
   * Serves the repeating alarm, if that is all that is due. `skipped` is the loop that has just been skipped up to it:
   * if the handler leaves that alone, the two take turns until something else falls due.
   */
  takeDue(skipped: Turn | undefined): void {
    const { core, countdown, exceptions } = this.parts;
    if (core[CYCLES_LEFT] > 0 || !this.isEnabled || countdown.isPausing || exceptions.isReturning) return;
    this.arm();
    if (this.words[HANDLER_SPAN] <= 0) this.identifyAlarm();
    else if (skipped === undefined || !this.takeTurnsWith(skipped)) this.linker.takeHandler(0);
    this.settle();
  }

  /** Runs the compiled handler if it can, when the alarm has rung in the ordinary way and its interrupt is next. */
  takePending(exception: number): boolean {
    const { core, nvic, countdown } = this.parts;
    const { learner } = this;
    if (exception !== this.exception || !this.isEnabled) return false;
    if (learner.compiled === undefined || !(nvic.state.lines & exception) || !this.isUsable) {
      this.words[HANDLER_MISSES]++;
      return false;
    }
    const cycles = learner.compiled(countdown.cyclesToAlarm);
    if (cycles === 0) return false;
    core[CYCLES_LEFT] -= cycles;
    // These undo what the alarm did.
    learner.accesses.repeatWrites();
    nvic.clearPending(exception);
    return true;
  }

  /** The compiled handler's write to its output, `cycles` after the interrupt was taken. Returns 0, as `DevicePath.store` does. */
  writeOutput(address: number, value: number, size: AccessSize, cycles: number): number {
    this.parts.events.passSilently(this.parts.countdown.now + this.words[HANDLER_SHIFT] + cycles);
    (this.bus.find(address) as Window).write(address, value, size);
    return 0;
  }

  /** Call as any ordinary handler starts. Says whether `endWatching` is wanted. */
  beginWatching(exception: number): boolean {
    const isOurs = exception === this.exception;
    if (isOurs) this.recorder.startRecording();
    if (isOurs && this.isEnabled && this.learner.claimTrace()) this.recorder.startTracing();
    // The trace of a handler that another interrupts is of no use.
    else this.recorder.isTracing = false;
    return isOurs;
  }

  endWatching(hasReturned: boolean): void {
    const { recorder, learner } = this;
    if (hasReturned && recorder.isRecording && this.parts.nvic.isQuiet(this.exception)) {
      learner.learn(recorder.accesses);
      if (recorder.isTracing) this.learnTrace();
    } else learner.forgetDevices();
    recorder.stop();
  }

  private learnTrace(): void {
    this.learner.grow(this.exception, this.recorder.instructions);
  }

  /** Changes with the countdown, and with each write to a device that the handler uses. */
  private get revision(): number {
    return this.countdown.revision + this.bus.watchedWrites;
  }

  private findSpan(): void {
    const { countdown, events } = this.parts;
    this.armedRevision = this.revision;
    const { first, firstDue, periods } = events.state;
    const mayServe =
      first === this.alarm && firstDue === countdown.state.zeroCycle && periods[first] > 0 && this.isLetIn;
    this.words[HANDLER_SPAN] = mayServe ? countdown.cyclesBetweenAlarms : 0;
    if (mayServe) this.words[HANDLER_PERIOD] = Math.min(periods[first], 1 << 29);
  }

  private get isUsable(): boolean {
    return this.learner.isReady && this.parts.exceptions.isAwakeOnMainStack;
  }

  /** Whether the alarm's interrupt would be taken as soon as it rang, and nothing else would. */
  private get isLetIn(): boolean {
    const { nvic } = this.parts;
    const { enabled, preempting } = nvic.state;
    const isNext = (this.exception & enabled & preempting) !== 0 && nvic.ready === 0;
    return isNext && this.isEnabled && nvic.isQuiet(this.exception) && this.isUsable;
  }

  /** Rings a repeating alarm that is new to us, to see which interrupt it raises. */
  private identifyAlarm(): void {
    const { nvic, events, countdown } = this.parts;
    const { first, firstDue, secondDue, periods } = events.state;
    if (first === this.alarm || periods[first] === 0 || firstDue > countdown.now || firstDue === secondDue) return;
    const before = nvic.state.lines;
    events.advanceTo(firstDue);
    const raised = nvic.state.lines & ~before;
    if (raised === 0 || raised & (raised - 1)) return;
    this.alarm = first;
    this.exception = raised;
    this.learner.forgetDevices();
    this.learner.forgetTraces();
  }

  /** Says whether the handler ran at all. It stops short of a run that would write a word that the wait uses. */
  private takeTurnsWith(wait: Turn): boolean {
    const { core, countdown, memory } = this.parts;
    const frame = offsetOf(frameBelow(NUMBERS, core)) >> 2;
    if (wait.readsBetween(frame - STACK_BYTES / 4, frame + FRAME_BYTES / 4)) return false;
    this.stamp = (this.stamp % MAX_STAMP) + 1;
    wait.stampWords(memory.bytes, STAMPS_OFFSET, this.stamp);
    this.words[WAIT_STAMP] = this.stamp;
    const turns = this.linker.takeHandler(wait.cycles);
    this.words[WAIT_STAMP] = NO_STAMP;
    if (turns > 0) {
      countdown.countWait(turns * wait.cycles, turns * wait.executed);
      wait.apply(core);
    }
    return turns >= 0;
  }
}
