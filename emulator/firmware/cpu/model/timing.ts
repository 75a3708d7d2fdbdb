// Every rule about time: what an instruction costs beyond its cycles in the table of `isa/`, and where interrupts are
// taken. Nothing here is tuning. A change moves the frames of compiled games, and with them users' baselines.
//
// Each rule follows from addresses and from `MemoryTiming` alone, never from what ran before, so that generated code
// can hold costs as constants. The formulas take `Operations`, and so give a number or the code that computes it.
import { FLASH_BYTES, isRam, type Memory, offsetOf } from "../../bus/memory.ts";
import { Flow, isTransfer, type Operations } from "../isa/datapath.ts";
import type { Decoded } from "../isa/decode.ts";
import { Mark } from "./code-marks.ts";

/** How fast memory is, as the chip's registers have set it. */
export interface MemoryTiming<V = number> {
  /** What a read from flash waits, unless the cache has it. */
  flashCycles: V;
  /** What a store to RAM waits. */
  ramCycles: V;
  /** A fetch from flash brings this many bytes. */
  lineBytes: V;
  /** The code that misses the cache is that with this `Mark`. */
  missingMark: V;
}

/** What the chip's flash controller and bus matrix are set to. */
export interface MemorySettings {
  readonly flashCycles: number;
  readonly isCached: boolean;
  readonly ramCycles: number;
}

export const NO_WAIT_STATES: MemorySettings = { flashCycles: 0, isCached: true, ramCycles: 0 };

/** The flash cache has 8 direct-mapped lines of 64 bits (SAM D21 datasheet, NVMCTRL, "Cache"). */
const CACHE_LINE_BYTES = 8;
const CACHE_BYTES = 8 * CACHE_LINE_BYTES;
/**
 * Fitted: without the cache, every instruction waits. Code that turns the cache off to time the lights' pulses with
 * `nop`s works on consoles, and its pulses would be too short if only every word did.
 */
const UNCACHED_LINE_BYTES = 2;

export function timingOf({ flashCycles, isCached, ramCycles }: MemorySettings): MemoryTiming {
  return {
    flashCycles,
    ramCycles,
    lineBytes: isCached ? CACHE_LINE_BYTES : UNCACHED_LINE_BYTES,
    missingMark: isCached ? Mark.OutsideShortLoop : Mark.InFlash,
  };
}

export function isSameTiming(a: MemoryTiming, b: MemoryTiming): boolean {
  return a.flashCycles === b.flashCycles && a.ramCycles === b.ramCycles && a.missingMark === b.missingMark;
}

/** What it costs to go on from the instruction at `address`, with these marks, to the one that follows at `next`. */
export function fallThroughCycles<V>(x: Operations<V>, timing: MemoryTiming<V>, marks: V, address: V, next: V): V {
  const entersLine = x.and(x.xor(address, next), x.subtract(0, timing.lineBytes));
  return x.multiply(x.lessUnsigned(0, entersLine), missCycles(x, timing, marks, timing.missingMark));
}

/** What it costs to go anywhere else. A conditional branch takes a cycle more, and a call or return always misses. */
export function jumpCycles<V>(x: Operations<V>, timing: MemoryTiming<V>, marks: V, flow: Flow): V {
  const miss = missCycles(x, timing, marks, isTransfer(flow) ? Mark.InFlash : timing.missingMark);
  return x.add(miss, flow === Flow.Branch ? 1 : 0);
}

/** These multiply rather than select, which would be a branch that the host cannot predict. */
function missCycles<V>(x: Operations<V>, timing: MemoryTiming<V>, marks: V, missing: V | number): V {
  return x.multiply(x.lessUnsigned(0, x.and(marks, missing)), timing.flashCycles);
}

/**
 * What a load or store waits. Data in flash is taken to miss the cache. Fitted: the datasheet gives RAM's latency to
 * any access, but a console's times show it on stores alone.
 */
export function accessCycles<V>(timing: MemoryTiming<V>, isInRam: boolean, isWrite: boolean): V | 0 {
  if (!isInRam) return timing.flashCycles;
  return isWrite ? timing.ramCycles : 0;
}

/** A device's cost is that of its window on the bus, and is charged before the device sees the access. */
export function accessCyclesAt(timing: MemoryTiming, address: number, isWrite: boolean): number {
  const offset = offsetOf(address);
  return offset < 0 ? 0 : accessCycles(timing, isRam(offset), isWrite);
}

/** The Cortex-M0+'s 15 cycles, and the vector and the first instruction from flash. */
export function exceptionEntryCycles({ flashCycles }: MemoryTiming): number {
  return 15 + 2 * flashCycles;
}

/** Fitted: no manual gives the return's cycles, and any wait for the frame's stores is counted in these. */
export const EXCEPTION_RETURN_CYCLES: number = 10;

/**
 * Stands in for the cache's state: a loop that fits in it always hits, and all other code misses each line that it
 * enters. Calls `visit` with the first and last address of each such loop that a branch in this range closes.
 */
export function findShortLoops(
  { flash }: Memory,
  start: number,
  end: number,
  visit: (first: number, last: number) => void,
): void {
  // Decoding all of flash would take too long, so this knows the two encodings of a short branch back.
  for (let address = start; address < end; address += 2) {
    const high = flash[address + 1];
    if (high !== 0xe7 && (high < 0xd0 || high > 0xdd)) continue;
    const target = address + 4 + 2 * (flash[address] - 0x100);
    if (target >= 0 && target <= address && address - target < CACHE_BYTES) visit(target, address);
  }
}

/** A change of flash can make or break short loops this far from it. */
export const SHORT_LOOP_BYTES: number = CACHE_BYTES;

/**
 * The points at which alarms ring and interrupts are taken. Each value is how many cycles late something must be to be
 * served there. Waiting for a loop to close means that a short wait loop is always interrupted at the same point.
 */
export enum Boundary {
  /** A branch that closes a loop. */
  Loop = 0,
  /** A call, a return or a computed jump. */
  Transfer = 192,
  /** Any other step into another page of code. */
  Page = 384,
  /** Any other instruction. Nothing of the machine's is ever this late: it is for a pause that cannot wait. */
  Instruction = 0x100000,
  /** A system instruction or the end of a handler, where whatever is pending is served. */
  System = -1,
}

/** What a device raises during an access, and a stop that it asks for, count as this late at once. */
export const URGENT_CYCLES: number = Boundary.Transfer;

const PAGE_BITS = 8;

/** Pages bound how late an interrupt can be in code that has no loop or call. */
export function crossesPage(from: number, to: number): boolean {
  return (from ^ to) >> PAGE_BITS !== 0;
}

/** A branch from whose target this many instructions can be reached is taken to close a loop, unseen. */
const LOOP_SEARCH_LIMIT = 96;

/** Whether a branch goes back to code that leads to it again, rather than to a shared ending, say. */
export function closesLoop(branch: Decoded, at: (address: number) => Decoded | undefined): boolean {
  if (branch.target > branch.address) return false;
  // Code in RAM may change, so nothing is concluded from it.
  if (branch.address >= FLASH_BYTES) return true;
  const reached = new Set([branch.target]);
  for (const address of reached) {
    if (address === branch.address || reached.size > LOOP_SEARCH_LIMIT) return true;
    for (const successor of at(address)?.successors ?? []) reached.add(successor);
  }
  return false;
}
