// How whoever runs the processor hears from it. Nothing here changes what the game does, and each call is made at the
// same moments, and with the same registers, by every way of running code. Only a register that the code is about to
// overwrite unread may be stale.
import { offsetOf } from "../../bus/memory.ts";
import { Mark } from "./code-marks.ts";
import type { Program } from "./program.ts";

/** Ways in which time passes outside any instruction. */
export enum Interlude {
  /** With the cycle before an exception's entry. */
  Enter = -1,
  /** With the cycle after an exception's return. */
  Leave = -2,
  /** With the number of cycles that were slept or skipped. */
  Waited = -3,
}

/** A debugger's ear on the processor. */
export interface Monitor {
  /** Whether it must hear of every instruction and access, which only the reference interpreter tells. */
  readonly isStepping: boolean;
  /** Called before an instruction that has a probe, or is stepped. */
  pauseBefore(address: number): "limit" | "breakpoint" | undefined;
  /** Generated code has an `Instrumentation` instead. */
  noteInstruction(address: number): void;
  /** Generated code tells only of those through null, and of an instruction's next only if this returns true. */
  noteAccess(address: number, size: number, isWrite: boolean): boolean;
  /** An instruction or an exception's entry is about to take SP to `address`, below STACK_MARK. */
  noteStack(address: number): void;
  beginRun(): void;
  /** Gives its own reason, if it has paused the run. */
  endRun(): "watchpoint" | undefined;
}

export class Hooks {
  monitor: Monitor | undefined = undefined;
  /** Called before SysTick's exception is entered. */
  onSysTick: (() => void) | undefined = undefined;
  onInterlude: ((interlude: Interlude, cycles: number) => void) | undefined = undefined;
  /** While this is finite, the run pauses once that many instructions have been executed. */
  instructionLimit = Number.POSITIVE_INFINITY;
  private readonly probes = new Map<number, { readonly callback: () => void }[]>();

  constructor(
    private readonly program: Program,
    /** Code that was made from this address must not run again. */
    private readonly onProbe: (address: number) => void,
  ) {}

  get isStepping(): boolean {
    return this.instructionLimit !== Number.POSITIVE_INFINITY || this.monitor?.isStepping === true;
  }

  /**
   * Calls back each time before the instruction at `address` runs. It may write registers other than PC. Returns a
   * function that removes it.
   */
  setProbe(address: number, callback: () => void): () => void {
    if (offsetOf(address) < 0) return () => {};
    const probe = { callback };
    const update = (added: (typeof probe)[]): void => {
      const probes = [...(this.probes.get(address) ?? []).filter((other) => other !== probe), ...added];
      this.probes.set(address, probes);
      this.program.setMark(address, Mark.Hooked, probes.length > 0);
    };
    update([probe]);
    this.onProbe(address);
    return () => update([]);
  }

  /** For the interpreter, before an instruction that is hooked or stepped. Says why to pause, or calls its probes. */
  check(address: number, instructions: number): "limit" | "breakpoint" | undefined {
    const pause = instructions >= this.instructionLimit ? "limit" : this.monitor?.pauseBefore(address);
    if (pause === undefined) for (const { callback } of this.probes.get(address) ?? []) callback();
    return pause;
  }
}
