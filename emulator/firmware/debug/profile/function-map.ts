import { hex } from "../../../board/wording.ts";
import type { ProfiledFunction } from "../../../formats/call-tree.ts";
import { BOOTLOADER_BYTES, FLASH_BYTES } from "../../bus/memory.ts";
import { Flow } from "../../cpu/isa/datapath.ts";
import type { Instruction } from "../../cpu/model/program.ts";
import type { FunctionCode } from "../dwarf/functions.ts";
import type { MachineCode } from "../machine-code.ts";
import type { Range } from "../sorted-search.ts";
import type { LinkedFunction, Symbols } from "../symbols.ts";

/** As far as a plain branch reaches. Beyond it, a compiler jumps with `bl` even inside a function. */
const BRANCH_REACH = 2048;
const MAX_POLL_BYTES = 16;
/** r0 to r15, without the flags. */
const REGISTERS = 0xffff;
const MAX_ZONE = 0xffff;

/** A function's code, or one inlined copy of it. */
export interface Scope {
  readonly function: ProfiledFunction;
  /** The index of the scope that it is inlined into, or -1. */
  readonly outer: number;
}

export const RAM_SCOPE: number = 0;

/** Whose code is at each halfword of flash, in the form that a trace needs. */
export class FunctionMap {
  readonly scopes: Scope[] = ["(code in RAM)", "(bootloader)", "(unknown code)"].map((name) => ({
    function: { name },
    outer: -1,
  }));
  readonly scopeAt = new Uint16Array(FLASH_BYTES / 2).fill(1).fill(2, BOOTLOADER_BYTES / 2);
  /** `Call`, `Return` or `Jump` where an instruction may enter or leave a function, and `Next` elsewhere. */
  readonly flowAt = new Uint8Array(FLASH_BYTES / 2);
  /** 1 in a loop that only polls a flag. */
  readonly pollsAt = new Uint8Array(FLASH_BYTES / 2);
  /** A zone for each scope, and one for each of those instructions and loops, so that the trace logs them all. */
  readonly zones: Uint16Array;
  /** Where the program starts after a reset. */
  readonly entry: number;
  private readonly known = new Map<string, ProfiledFunction>();

  constructor(
    private readonly code: MachineCode,
    image: Range,
    private readonly symbols: Symbols | undefined,
  ) {
    this.entry = code.resetHandler;
    const functions = symbols?.functions.length ? symbols.functions : guessFunctions(code, image);
    for (const linked of functions) this.addScope({ name: linked.name }, -1, [linked]);
    const outermost = this.scopeAt.slice();
    for (const unit of symbols?.units.toReversed() ?? []) {
      for (const code of symbols?.functionsOf(unit) ?? []) this.addCode(code, -1);
    }
    this.zones = this.scopeAt.slice();
    let zone = this.scopes.length;
    const addZone = (start: number, end: number): void => {
      this.zones.fill(zone, start >> 1, end >> 1);
      zone = zone < MAX_ZONE ? zone + 1 : this.scopes.length;
    };
    for (let address = 0; address < image.end; address += 2) {
      const instruction = code.instruction(address);
      const { flow } = instruction;
      if (flow === Flow.Branch && isPollingLoop(code, instruction)) {
        this.pollsAt.fill(1, instruction.target >> 1, instruction.next >> 1);
        addZone(instruction.target, instruction.next);
      }
      if (flow !== Flow.Call && flow !== Flow.Return && flow !== Flow.Jump) continue;
      const callee = (code.calleeOf(instruction) ?? 0) >> 1;
      const isFarJump =
        callee > 0 && outermost[callee] === outermost[address >> 1] && outermost[callee - 1] === outermost[callee];
      if (isFarJump) continue;
      this.flowAt[address >> 1] = flow;
      addZone(address, address + 2);
    }
  }

  /** Where a call returns to. */
  after(call: number): number {
    return this.code.instruction(call).next;
  }

  private addCode(code: FunctionCode, outer: number): void {
    const { declaration, ranges } = code;
    const name = code.name || (this.symbols?.functionAt(ranges[0].start)?.name ?? hex(ranges[0].start));
    const isOwn = declaration && this.symbols?.ownFiles.has(declaration.file);
    const scope = this.addScope({ name, ...declaration, isOwn }, outer, ranges);
    for (const inlined of code.inlined) this.addCode(inlined, scope);
  }

  private addScope(named: ProfiledFunction, outer: number, ranges: readonly Range[]): number {
    if (this.scopes.length >= MAX_ZONE / 2) return outer;
    const key = `${named.name} ${named.file}:${named.line}`;
    this.known.set(key, this.known.get(key) ?? named);
    const scope = this.scopes.push({ function: this.known.get(key) ?? named, outer }) - 1;
    for (const { start, end } of ranges) this.scopeAt.fill(scope, start >>> 1, end >>> 1);
    return scope;
  }
}

/** Whether a branch closes a loop that stores nothing, and carries no register from one turn to the next. */
function isPollingLoop(code: MachineCode, { target, address }: Instruction): boolean {
  if (target > address || target < address - MAX_POLL_BYTES) return false;
  let [read, written] = [0, 0];
  for (let at = target; at < address; at += 2) {
    const { flow, microcode } = code.instruction(at);
    if (flow !== Flow.Next || microcode.writes === 0) return false;
    read |= microcode.reads & ~written;
    written |= microcode.writes;
  }
  return (read & written & REGISTERS) === 0;
}

/** With no symbols, a function starts where LR is pushed, where a call goes, or where a table of pointers says. */
function guessFunctions(code: MachineCode, { start, end }: Range): LinkedFunction[] {
  const isPush = (address: number): boolean => code.halfword(address) >> 8 === 0xb5;
  const isPointer = (address: number): boolean =>
    code.word(address) > start && code.word(address) < end && (code.word(address) & 1) === 1;
  const entries = new Set([start]);
  const pushes: number[] = [];
  const calls: [from: number, to: number][] = [];
  for (let address = start; address < end; address += 2) {
    const callee = code.calleeOf(code.instruction(address));
    if (callee !== undefined && callee >= start && callee < end) calls.push([address, callee]);
    if (isPush(address)) pushes.push(address);
    if (!(address & 3) && isPointer(address) && (isPointer(address - 4) || isPointer(address + 4)))
      entries.add(code.word(address) - 1);
  }
  for (const [from, to] of calls) {
    const [low, high] = [Math.min(from, to), Math.max(from, to)];
    if (high - low < BRANCH_REACH || isPush(to) || pushes.some((push) => push > low && push < high)) entries.add(to);
  }
  // A function may do a little before it pushes, and pushes again if it saves the high registers.
  for (const push of pushes) if (![2, 4, 6, 8, 10].some((back) => entries.has(push - back))) entries.add(push);
  const starts = [...entries].sort((a, b) => a - b);
  return starts.map((first, index) => ({ name: hex(first), start: first, end: starts[index + 1] ?? end }));
}
