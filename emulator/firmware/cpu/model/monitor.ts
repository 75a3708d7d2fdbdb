// What a debugger, a profiler or a check can ask to hear of. Nothing here changes what the game does, and each callback
// is made at the same moments, and with the same registers, by every way of running code. Only a register that the
// code is about to overwrite unread may be stale.
import { FLASH_OFFSET, offsetOf, RAM_START } from "../../bus/memory.ts";
import { PC } from "../isa/registers.ts";
import { Mark } from "./code-marks.ts";
import { STACK_MARK } from "./core-words.ts";
import type { Countdown } from "./countdown.ts";
import type { Program } from "./program.ts";
import type { Trace } from "./trace.ts";

export type WatchKind = "read" | "write" | "access";

export interface WatchHit {
  /** The first watched byte that was touched. */
  readonly address: number;
  readonly isWrite: boolean;
}

interface Watchpoint {
  readonly start: number;
  readonly end: number;
  readonly kind: WatchKind;
}

/** One without a callback is a breakpoint. */
interface Hook {
  readonly callback?: () => void;
}

export class Monitor {
  /** Called before a load or store below `NULL_BYTES`. Unless it returns true, that instruction is not reported again. */
  onNullAccess: ((address: number, size: number, isWrite: boolean) => boolean) | undefined = undefined;
  /** Called before an instruction or an exception's entry takes SP to `address`, below `stackLimit`. */
  onStackLimit: ((address: number) => void) | undefined = undefined;
  /** Called before the entry of an exception, but for some of a repeating timer's. SysTick is not one of those. */
  onException: ((number: number) => void) | undefined = undefined;
  /** Set by an access to a watched address, which ends the run after its instruction. */
  watchHit: WatchHit | undefined = undefined;
  /** Set it between runs. */
  trace: Trace | undefined = undefined;
  /** While this is finite, the run pauses once that many instructions have been executed. */
  instructionLimit = Number.POSITIVE_INFINITY;
  /** How many instructions had run when a breakpoint was last reported. It is not reported twice. */
  breakpointPosition = -1;
  readonly watchpoints = new Set<Watchpoint>();
  private readonly hooks = new Map<number, Hook[]>();

  constructor(
    private readonly core: Int32Array,
    private readonly program: Program,
    private readonly countdown: Countdown,
    /** Code that was made from this address must not run again. */
    private readonly onHook: (address: number) => void,
  ) {
    this.stackLimit = RAM_START;
  }

  get stackLimit(): number {
    return this.core[STACK_MARK] >>> 0;
  }

  set stackLimit(address: number) {
    this.core[STACK_MARK] = Math.max(address, RAM_START);
  }

  /** Whether every instruction must be looked at, which only the reference interpreter does. */
  get isStepping(): boolean {
    return this.instructionLimit !== Number.POSITIVE_INFINITY || this.watchpoints.size > 0;
  }

  /** How many different instructions have run, in flash and in RAM. */
  get reachedCount(): number {
    return this.program.marks.reduce((count, marks) => (marks & Mark.Reached ? count + 1 : count), 0);
  }

  /** A byte for each halfword of flash: not 0 where an instruction starts that has ever run on this processor. */
  readReached(): Uint8Array {
    const reached = this.program.marks.slice(FLASH_OFFSET >> 1);
    const words = new Int32Array(reached.buffer);
    for (let i = 0; i < words.length; i++) words[i] &= Mark.Reached * 0x01010101;
    return reached;
  }

  /** Calls back each time before the instruction at `address` runs. It may write registers other than PC. */
  setProbe(address: number, callback: () => void): () => void {
    return this.addHook(address, { callback });
  }

  /** Ends the run before the instruction at `address`. Like the other two, returns a function that removes it. */
  setBreakpoint(address: number): () => void {
    return this.addHook(address, {});
  }

  /** Watches the processor's own accesses, and not the DMA's. */
  setWatchpoint(address: number, bytes: number, kind: WatchKind): () => void {
    const watchpoint = { start: address >>> 0, end: (address >>> 0) + bytes, kind };
    this.watchpoints.add(watchpoint);
    return () => void this.watchpoints.delete(watchpoint);
  }

  /** For the interpreter, before an instruction that is hooked or stepped. Says why to pause, or calls its probes. */
  check(address: number): "limit" | "breakpoint" | undefined {
    const position = this.countdown.instructions;
    if (position >= this.instructionLimit || this.watchHit) return "limit";
    const hooks = this.hooks.get(address);
    if (hooks === undefined) return undefined;
    if (position !== this.breakpointPosition && hooks.some(({ callback }) => !callback)) {
      this.breakpointPosition = position;
      return "breakpoint";
    }
    for (const { callback } of hooks) callback?.();
    return undefined;
  }

  noteAccess(address: number, size: number, isWrite: boolean): void {
    for (const { start, end, kind } of this.watchpoints) {
      if (address >>> 0 >= end || (address >>> 0) + size <= start || kind === (isWrite ? "read" : "write")) continue;
      this.watchHit ??= { address: Math.max(address >>> 0, start), isWrite };
      this.countdown.pauseAtNextBoundary();
    }
  }

  get wantsNullAccess(): boolean {
    return !this.program.hasMark(this.core[PC], Mark.NullIsKnown);
  }

  noteNullAccess(address: number, size: number, isWrite: boolean): void {
    if (!this.wantsNullAccess || this.onNullAccess?.(address, size, isWrite)) return;
    this.program.setMark(this.core[PC], Mark.NullIsKnown, true);
  }

  /** The instruction at `address` is reported again. */
  forgetNullAccess(address: number): void {
    this.program.setMark(address, Mark.NullIsKnown, false);
  }

  private addHook(address: number, hook: Hook): () => void {
    if (offsetOf(address) < 0) return () => {};
    const update = (hooks: Hook[]): void => {
      this.hooks.set(address, hooks);
      this.program.setMark(address, Mark.Hooked, hooks.length > 0);
    };
    update([...(this.hooks.get(address) ?? []), hook]);
    this.onHook(address);
    return () => update((this.hooks.get(address) ?? []).filter((other) => other !== hook));
  }
}
