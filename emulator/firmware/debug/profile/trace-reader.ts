/**
 * Charges every cycle of a trace to a chain of calls.
 *
 * The trace logs each move into another function, inlined ones too, and each call and return. This keeps a shadow of
 * the game's stack from them: a frame has the address that it will return to, and the node that called it. The time
 * between two entries belongs to the first one's function, below the top frame's node.
 */

import { type ProfiledFunction, ROOT } from "../../../formats/call-tree.ts";
import type { FrameProfile } from "../../../formats/frame-profile.ts";
import { FLASH_BYTES } from "../../bus/memory.ts";
import { Flow } from "../../cpu/isa/datapath.ts";
import { Interlude } from "../../cpu/model/hooks.ts";
import type { StackFrame } from "../stacks/unwinder.ts";
import { type FunctionMap, RAM_SCOPE } from "./function-map.ts";

/** Above every handler. Its own time is that of entering them. */
export const INTERRUPTS: ProfiledFunction = { name: "(interrupts)" };

/** Deeper calls, and new chains past this many, are charged as if their caller's caller had made them. */
const MAX_DEPTH = 128;
const MAX_NODES = 200_000;
const MAX_SHADOW_FRAMES = 8192;
/** A poll as short as that for a byte on the SPI bus is part of the work. */
const SHORT_POLL_CYCLES = 100;
const NO_ADDRESS = -1;

/** What a handler interrupted. */
interface Interrupted {
  readonly floor: number;
  readonly node: number;
  readonly address: number;
}

export class TraceReader {
  /** By node, since it was last cleared. */
  times = new Float64Array(1024);
  readonly interrupts: number;
  private readonly returnAddresses: number[] = [];
  private readonly callers: number[] = [];
  private readonly interrupted: Interrupted[] = [];
  /** For each scope, the node that it was last found below, and its own node there. */
  private lastCallers = new Int32Array(0);
  private lastNodes = new Int32Array(0);
  private map!: FunctionMap;
  /** How many frames belong to interrupted code. */
  private floor = 0;
  private caller = ROOT;
  private node = ROOT;
  /** Of the last instruction logged. */
  private address = NO_ADDRESS;
  private cycle = 0;

  constructor(private readonly profile: FrameProfile) {
    this.interrupts = profile.tree.child(ROOT, INTERRUPTS);
  }

  /** Begins with this stack, innermost first. */
  start(map: FunctionMap, stack: readonly StackFrame[], cycle: number): void {
    this.map = map;
    this.lastCallers = new Int32Array(map.scopes.length).fill(-1);
    this.lastNodes = new Int32Array(map.scopes.length);
    this.dropStack();
    this.cycle = cycle | 0;
    for (let index = stack.length - 1; index >= 0; index--) {
      const { address, isInterrupted } = stack[index];
      this.node = this.nodeOf(this.scopeAt(address));
      if (isInterrupted) this.enterHandler();
      else if (index > 0) this.push(this.map.after(address));
    }
  }

  read(entries: Int32Array): void {
    for (let index = 0; index < entries.length; index += 2) {
      const what = entries[index];
      const value = entries[index + 1];
      if (what === Interlude.Waited) {
        this.chargeWait(value);
        this.cycle = (this.cycle + value) | 0;
        continue;
      }
      this.chargeUntil(value);
      if (what === Interlude.Enter) this.enterHandler();
      else if (what === Interlude.Leave) this.leaveHandler();
      else this.arrive(what);
    }
  }

  chargeUntil(cycle: number): void {
    const cycles = (cycle - this.cycle) | 0;
    this.cycle = cycle | 0;
    // The processor skips a wait only from its first interrupt on. The turns before that are waiting too.
    if (cycles > SHORT_POLL_CYCLES && this.map.pollsAt[this.address >> 1] && this.floor === 0) this.chargeWait(cycles);
    else this.times[this.node] += cycles;
  }

  private chargeWait(cycles: number): void {
    const node = this.profile.waitingIn(this.node);
    this.makeRoom(node);
    this.times[node] += cycles;
  }

  private makeRoom(node: number): void {
    if (node < this.times.length) return;
    const longer = new Float64Array(2 * node);
    longer.set(this.times);
    this.times = longer;
  }

  private dropStack(): void {
    this.returnAddresses.length = this.callers.length = this.interrupted.length = this.floor = 0;
    this.caller = ROOT;
    this.address = NO_ADDRESS;
  }

  private scopeAt(address: number): number {
    return address >>> 0 < FLASH_BYTES ? this.map.scopeAt[address >> 1] : RAM_SCOPE;
  }

  private arrive(address: number): void {
    if (address === this.map.entry) this.dropStack();
    const from = this.address;
    const scope = this.scopeAt(address);
    const flow = from >>> 0 < FLASH_BYTES ? this.map.flowAt[from >> 1] : Flow.Next;
    if (flow === Flow.Call) this.push(this.map.after(from));
    else if (flow === Flow.Return) this.returnTo(address);
    else if (flow === Flow.Jump || from >= FLASH_BYTES) {
      // Code in RAM is one zone, so its calls and returns show only by where they lead.
      if (address === this.returnAddresses.at(-1)) this.returnTo(address);
      else if (flow !== Flow.Jump && scope !== RAM_SCOPE) this.push(NO_ADDRESS);
    }
    this.address = address;
    this.node = this.lastCallers[scope] === this.caller ? this.lastNodes[scope] : this.nodeOf(scope);
  }

  private push(returnAddress: number): void {
    const depth = this.callers.length;
    if (depth >= MAX_SHADOW_FRAMES) return;
    this.returnAddresses.push(returnAddress);
    this.callers.push(this.caller);
    if (depth - this.floor < MAX_DEPTH && this.profile.tree.size < MAX_NODES) this.caller = this.node;
  }

  /** A return may skip frames, as `longjmp` does, or go elsewhere than it should, as the helper of a switch does. */
  private returnTo(address: number): void {
    const { returnAddresses, callers, floor } = this;
    let index = callers.length - 1;
    while (index >= floor && returnAddresses[index] !== address) index--;
    if (index < floor) index = Math.max(callers.length - 1, floor);
    while (callers.length > index) {
      returnAddresses.pop();
      this.caller = callers.pop() as number;
    }
  }

  private enterHandler(): void {
    const { floor, node, address } = this;
    this.interrupted.push({ floor, node, address });
    this.returnAddresses.push(NO_ADDRESS);
    this.floor = this.callers.push(this.caller);
    this.caller = this.node = this.interrupts;
    this.address = NO_ADDRESS;
  }

  private leaveHandler(): void {
    const interrupted = this.interrupted.pop();
    if (!interrupted) return;
    const { returnAddresses, callers } = this;
    while (callers.length >= this.floor) {
      returnAddresses.pop();
      this.caller = callers.pop() as number;
    }
    this.floor = interrupted.floor;
    this.node = interrupted.node;
    this.address = interrupted.address;
  }

  private nodeOf(scope: number): number {
    const { function: called, outer } = this.map.scopes[scope];
    const node = this.profile.tree.child(outer < 0 ? this.caller : this.nodeOf(outer), called);
    this.makeRoom(node);
    this.lastCallers[scope] = this.caller;
    this.lastNodes[scope] = node;
    return node;
  }
}
