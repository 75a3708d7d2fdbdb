// What a debugger, a profiler or a check can ask to hear of, on the processor's `Hooks`.
import { FLASH_OFFSET, isNull, RAM_START } from "../../bus/memory.ts";
import { TOOL_OFFSET } from "../../cpu/fast/layout.ts";
import { PC } from "../../cpu/isa/registers.ts";
import { Mark } from "../../cpu/model/code-marks.ts";
import { STACK_MARK } from "../../cpu/model/core-words.ts";
import type { Monitor } from "../../cpu/model/hooks.ts";
import type { Parts } from "../../cpu/model/parts.ts";
import type { Processor } from "../../cpu/processor.ts";
import { TRACE_BYTES, Trace } from "./trace.ts";
import { writeTraceEntry } from "./trace-code.ts";

const REACHED_BITS = Mark.Reached * 0x01010101;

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

/** A processor has one, from the first time that it is asked for. Ask between runs. */
export function monitorOf(processor: Processor): DebugMonitor {
  const { hooks } = processor.parts;
  hooks.monitor ??= new DebugMonitor(processor);
  return hooks.monitor as DebugMonitor;
}

export class DebugMonitor implements Monitor {
  /** Called before a load or store below `NULL_BYTES`. Unless it returns true, that instruction is not reported again. */
  onNullAccess: ((address: number, size: number, isWrite: boolean) => boolean) | undefined = undefined;
  /** Called before an instruction or an exception's entry takes SP to `address`, below `stackLimit`. */
  onStackLimit: ((address: number) => void) | undefined = undefined;
  /** Set by an access to a watched address, which ends the run after its instruction. */
  watchHit: WatchHit | undefined = undefined;
  /** How many instructions had run when a breakpoint was last reported. It is not reported twice. */
  breakpointPosition = -1;
  private trace: Trace | undefined = undefined;
  private readonly watchpoints = new Set<Watchpoint>();
  private readonly breakpoints = new Set<{ readonly address: number }>();
  private readonly parts: Parts;

  constructor(private readonly processor: Processor) {
    this.parts = processor.parts;
  }

  get stackLimit(): number {
    return this.parts.core[STACK_MARK] >>> 0;
  }

  set stackLimit(address: number) {
    this.parts.core[STACK_MARK] = Math.max(address, RAM_START);
  }

  get isStepping(): boolean {
    return this.watchpoints.size > 0;
  }

  /** How many different instructions have run, in flash and in RAM. */
  get reachedCount(): number {
    const { buffer, byteOffset, length } = this.parts.program.marks;
    let count = 0;
    for (const word of new Int32Array(buffer, byteOffset, length / 4)) {
      // The product adds up the four bytes in its highest.
      count += Math.imul((word & REACHED_BITS) / Mark.Reached, 0x01010101) >>> 24;
    }
    return count;
  }

  /** A byte for each halfword of flash: not 0 where an instruction starts that has ever run on this processor. */
  readReached(): Uint8Array {
    const reached = this.parts.program.marks.slice(FLASH_OFFSET >> 1);
    const words = new Int32Array(reached.buffer);
    for (let i = 0; i < words.length; i++) words[i] &= REACHED_BITS;
    return reached;
  }

  /** Ends the run before the instruction at `address`. Like the next two, returns a function that removes it. */
  setBreakpoint(address: number): () => void {
    const breakpoint = { address };
    const removeProbe = this.parts.hooks.setProbe(address, () => {});
    this.breakpoints.add(breakpoint);
    return () => {
      this.breakpoints.delete(breakpoint);
      removeProbe();
    };
  }

  /** Watches the processor's own accesses, and not the DMA's. */
  setWatchpoint(address: number, bytes: number, kind: WatchKind): () => void {
    const watchpoint = { start: address >>> 0, end: (address >>> 0) + bytes, kind };
    this.watchpoints.add(watchpoint);
    return () => void this.watchpoints.delete(watchpoint);
  }

  /** Logs where time goes from the next run on: see `Trace`. */
  startTrace(zones: Uint16Array, onEntries: (entries: Int32Array) => void): () => void {
    const { bytes } = this.parts.memory;
    const storage = bytes.length > TOOL_OFFSET ? bytes.subarray(TOOL_OFFSET) : new Uint8Array(TRACE_BYTES);
    const trace = new Trace(storage, zones, onEntries);
    this.trace = trace;
    this.parts.hooks.onInterlude = (interlude, cycles) => trace.note(interlude, cycles);
    this.processor.instrument((start) => writeTraceEntry(trace, start));
    return () => {
      this.trace = this.parts.hooks.onInterlude = undefined;
      this.processor.instrument(undefined);
    };
  }

  /** The instruction at `address` is reported again. */
  forgetNullAccess(address: number): void {
    this.parts.program.setMark(address, Mark.NullIsKnown, false);
  }

  beginRun(): void {
    this.watchHit = undefined;
  }

  endRun(): "watchpoint" | undefined {
    this.trace?.flush();
    return this.watchHit && "watchpoint";
  }

  pauseBefore(address: number): "limit" | "breakpoint" | undefined {
    if (this.watchHit) return "limit";
    const position = this.parts.countdown.instructions;
    if (position === this.breakpointPosition) return undefined;
    for (const breakpoint of this.breakpoints) {
      if (breakpoint.address !== address) continue;
      this.breakpointPosition = position;
      return "breakpoint";
    }
    return undefined;
  }

  noteInstruction(address: number): void {
    this.trace?.noteInstruction(address, this.parts.countdown.now);
  }

  noteStack(address: number): void {
    this.onStackLimit?.(address >>> 0);
  }

  noteAccess(address: number, size: number, isWrite: boolean): boolean {
    if (this.isStepping) this.watch(address >>> 0, size, isWrite);
    const { program, core } = this.parts;
    const isNews = isNull(address) && !program.hasMark(core[PC], Mark.NullIsKnown);
    return isNews && this.onNullAccess?.(address, size, isWrite) === true;
  }

  private watch(address: number, size: number, isWrite: boolean): void {
    for (const { start, end, kind } of this.watchpoints) {
      if (address >= end || address + size <= start || kind === (isWrite ? "read" : "write")) continue;
      this.watchHit ??= { address: Math.max(address, start), isWrite };
      this.parts.countdown.pauseAtNextBoundary();
    }
  }
}
