/**
 * Runs a game forwards and backwards for a debugger.
 *
 * A position is the number of instructions run so far. The game is deterministic, so any earlier one is reached from a
 * checkpoint, by playing the same buttons again. Going back to a breakpoint replays the stretches between checkpoints,
 * the latest first, until one has a hit. A write by the debugger cannot be replayed, so history begins again there.
 *
 * Long work is a generator that yields between slices, when the host may let other work in, or give it up.
 */

import type { ButtonMask } from "../../../board/buttons.ts";
import { CYCLES_PER_MS } from "../../../board/clock.ts";
import { GameFailure } from "../../../board/errors.ts";
import type { Checkpoint } from "../../../board/machine.ts";
import { PC } from "../../cpu/isa/registers.ts";
import { EXCEPTION_NUMBER } from "../../cpu/model/core-words.ts";
import type { Limit, Processor } from "../../cpu/processor.ts";
import type { DebugMachine } from "../debug-machine.ts";
import { monitorOf, type WatchHit, type WatchKind } from "../monitor/monitor.ts";
import { lastAtOrBefore } from "../sorted-search.ts";

const SLICE_CYCLES = 50 * CYCLES_PER_MS;
/** About 100 KiB each. */
const MAX_CHECKPOINTS = 400;
/** A step back leaves a checkpoint this far before it, for the steps that follow. */
const NEAR_INSTRUCTIONS = 1000;
const MAX_SLEEP_SLICES = 200;
const MAX_HANDLER_INSTRUCTIONS = 200_000;

export type Stop =
  | { readonly reason: "step" | "breakpoint" | "start of history" }
  | { readonly reason: "watchpoint"; readonly hit: WatchHit }
  | { readonly reason: "failure"; readonly message: string };

export type Trap = { readonly address: number } & (
  | { readonly watch?: undefined }
  | { readonly watch: WatchKind; readonly bytes: number }
);

/** Yields whether the last slice was played for the first time. */
export type Run = Generator<boolean, Stop>;

type Arming = "all" | "watchpoints" | "none";

interface Moment {
  readonly position: number;
  readonly checkpoint: Checkpoint;
}

export class TimeMachine {
  /** Whether the game is doing what it has done before, so that what it prints is not news. */
  isReplaying = false;
  private readonly processor: Processor;
  private readonly namedTraps = new Map<string, Trap>();
  /** Setting a breakpoint drops translated code, so traps stay set until a run needs others. */
  private armed: { which: Arming; removers: (() => void)[] } = { which: "none", removers: [] };
  /** Sorted by position. */
  private moments: Moment[] = [];
  private readonly buttons: ButtonMask[] = [];
  private furthest = 0;

  /** `buttonsAt` is asked once for each frame. */
  constructor(
    readonly machine: DebugMachine,
    private readonly buttonsAt: (frame: number) => ButtonMask,
  ) {
    this.processor = machine.console.processor;
    this.forgetHistory();
  }

  get position(): number {
    return this.processor.instructions;
  }

  get traps(): Trap[] {
    return [...this.namedTraps.values()];
  }

  /** Sets the trap of this name, or removes it. */
  setTrap(name: string, trap: Trap | undefined): void {
    this.arm("none");
    if (trap) this.namedTraps.set(name, trap);
    else this.namedTraps.delete(name);
  }

  /** Call it after each change to memory or registers. */
  forgetHistory(): void {
    this.moments = [];
    this.furthest = this.position;
    this.buttons.splice(this.machine.frame + 1);
    this.remember();
  }

  *continue(): Run {
    // A breakpoint at this very instruction is what has stopped the game already.
    let stop = this.stepOnce();
    if (stop.reason !== "step") return stop;
    for (;;) {
      const limit = { cycle: this.processor.cycles + SLICE_CYCLES };
      stop = this.forward(this.advance(limit, "all"));
      if (stop.reason !== "step") return stop;
      yield !this.isReplaying;
    }
  }

  /** One instruction. Handlers that interrupt the game's own code run unseen, unless they hit a trap. */
  step(): Stop {
    const wasInThread = this.isInThread;
    let stop = this.stepOnce();
    for (let count = 0; stop.reason === "step" && wasInThread && !this.isInThread; count++) {
      if (count === MAX_HANDLER_INSTRUCTIONS) break;
      stop = this.isAtBreakpoint ? { reason: "breakpoint" } : this.stepOnce();
    }
    return stop;
  }

  stepBack(): Stop {
    const end = this.position;
    const first = this.moments[0].position;
    if (end <= first) return { reason: "start of history" };
    const wasInThread = this.isInThread;
    for (let distance = 1; ; distance *= 64) {
      let [found, stop]: [number | undefined, Stop] = [undefined, { reason: "step" }];
      this.seek(Math.max(end - distance, first));
      const isLastTry = this.position === first || distance > MAX_HANDLER_INSTRUCTIONS;
      for (let at = this.position; at < end; at++) {
        const isPlace = this.isInThread || !wasInThread || this.isAtBreakpoint;
        const outcome = this.advance({ instructions: at + 1 }, "watchpoints");
        if (outcome.reason === "watchpoint") [found, stop] = [at + 1, outcome];
        else if (isPlace) [found, stop] = [at, { reason: "step" }];
      }
      if (found === undefined && !isLastTry) continue;
      this.seek(found ?? end - 1);
      return stop;
    }
  }

  *continueBack(): Run {
    const now = this.position;
    for (let end = now; end > this.moments[0].position; ) {
      const { position, checkpoint } = this.momentAt(end - 1);
      let last: [number, Stop] | undefined;
      if (this.namedTraps.size > 0) {
        this.restore(checkpoint);
        this.runTo(end, (stop) => {
          // A breakpoint is before its instruction, and an access is undone from after it.
          const isHit = stop.reason === "watchpoint" || (stop.reason === "breakpoint" && this.position < now);
          if (isHit) last = [this.position, stop];
        });
      }
      if (last) {
        this.seek(last[0]);
        return last[1];
      }
      end = position;
      this.restore(checkpoint);
      yield false;
    }
    return { reason: "start of history" };
  }

  private get isInThread(): boolean {
    return this.processor.registers[EXCEPTION_NUMBER] === 0;
  }

  private get isAtBreakpoint(): boolean {
    const pc = this.processor.registers[PC];
    return this.traps.some(({ address, watch }) => !watch && address === pc);
  }

  private stepOnce(): Stop {
    const instructions = this.position + 1;
    let stop: Stop = { reason: "step" };
    // A frame may end, or a long sleep pass, before the instruction has run.
    for (let slice = 0; stop.reason === "step" && this.position < instructions && slice < MAX_SLEEP_SLICES; slice++) {
      stop = this.advance({ instructions, cycle: this.processor.cycles + SLICE_CYCLES }, "watchpoints");
    }
    return this.forward(stop);
  }

  /** GDB expects an ARM to stop before the access that it watches, and steps over that itself. */
  private forward(stop: Stop): Stop {
    if (stop.reason === "watchpoint") this.seek(this.position - 1);
    if (stop.reason === "failure") this.failAgain();
    return stop;
  }

  /** Fast code leaves the count of instructions short at a fault, so the last stretch is stepped through. */
  private failAgain(): void {
    this.furthest = Number.POSITIVE_INFINITY;
    this.seek(Math.max(this.position - NEAR_INSTRUCTIONS, this.moments[0].position));
    while (this.advance({ instructions: this.position + 1 }, "none").reason !== "failure");
    this.furthest = this.position;
  }

  private seek(position: number): void {
    const near = position - NEAR_INSTRUCTIONS;
    const moment = this.momentAt(position);
    this.restore(moment.checkpoint);
    if (moment.position < near - NEAR_INSTRUCTIONS) {
      this.runTo(near);
      this.remember();
    }
    this.runTo(position);
  }

  /** Traps are set only if there is an `onStop` to hear of them. */
  private runTo(position: number, onStop?: (stop: Stop) => void): void {
    while (this.position < position) {
      const stop = this.advance({ instructions: position }, onStop ? "all" : "none");
      if (stop.reason === "failure") return;
      onStop?.(stop);
    }
  }

  private advance(limit: Limit, arming: Arming): Stop {
    const { machine, processor } = this;
    this.arm(arming);
    this.buttons[machine.frame] ??= this.buttonsAt(machine.frame + 1);
    this.isReplaying = this.position < this.furthest;
    try {
      const reason = machine.advance(this.buttons[machine.frame], limit);
      if (reason === "frame" && this.position >= this.furthest) this.remember();
      const hit = monitorOf(processor).watchHit;
      if (reason === "watchpoint" && hit) return { reason, hit };
      return { reason: reason === "breakpoint" ? reason : "step" };
    } catch (error) {
      if (!(error instanceof GameFailure)) throw error;
      return { reason: "failure", message: error.message };
    } finally {
      this.furthest = Math.max(this.furthest, this.position);
    }
  }

  private arm(which: Arming): void {
    if (which === this.armed.which) return;
    for (const remove of this.armed.removers) remove();
    const monitor = monitorOf(this.processor);
    const removers = this.traps.flatMap((trap) => {
      if (trap.watch) return which === "none" ? [] : monitor.setWatchpoint(trap.address, trap.bytes, trap.watch);
      return which === "all" ? monitor.setBreakpoint(trap.address) : [];
    });
    this.armed = { which, removers };
  }

  private momentAt(position: number): Moment {
    return lastAtOrBefore(this.moments, position, (moment) => moment.position) ?? this.moments[0];
  }

  private restore(checkpoint: Checkpoint): void {
    this.machine.checkpoints.restore(checkpoint);
  }

  /** When there are too many, the one goes whose loss leaves the smallest gap for its distance from here. */
  private remember(): void {
    const { moments, position } = this;
    if (moments.some((moment) => moment.position === position)) return;
    moments.push({ position, checkpoint: this.machine.checkpoints.save() });
    moments.sort((a, b) => a.position - b.position);
    if (moments.length <= MAX_CHECKPOINTS) return;
    const losses = moments
      .slice(1, -1)
      .map(
        (moment, index) =>
          (moments[index + 2].position - moments[index].position) / Math.abs(moment.position - position),
      );
    moments.splice(1 + losses.indexOf(Math.min(...losses)), 1);
  }
}
