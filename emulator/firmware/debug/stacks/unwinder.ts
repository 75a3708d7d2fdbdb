/**
 * Walks a stack, from the registers of the innermost function to those of each caller.
 *
 * No one method always works. gcc's call frame information does not describe Thumb epilogues, assembly has none, and a
 * function that never returns has no epilogue to read. So `guessCallers` tries each in turn, best first, and a guess is
 * believed only if it returns to just after a call, or from an exception.
 */
import { NULL_BYTES, RAM_BYTES, RAM_START } from "../../bus/memory.ts";
import { LR, PC, SP } from "../../cpu/isa/registers.ts";
import {
  FRAME_BYTES,
  STACKED_REGISTERS,
  TO_HANDLER,
  TO_THREAD,
  XPSR_PADDED,
  XPSR_WORD,
} from "../../cpu/model/exception-frame.ts";
import type { FrameLayout } from "../dwarf/call-frames.ts";
import { isLinked } from "../dwarf/linking.ts";
import type { MachineCode } from "../machine-code.ts";
import type { Symbols } from "../symbols.ts";
import { FRAME_POINTER, findReturns, traceLayout } from "./code-walk.ts";

/** 32 KiB of the smallest frames. */
const MAX_FRAMES = 8192;
const EPILOGUE_INSTRUCTIONS = 8;
const FUNCTION_INSTRUCTIONS = 8000;
const MAX_FUNCTION_BYTES = 0x8000;
const SHORT_FUNCTION_BYTES = 512;
const MAX_STARTS = 3;
/** LR at reset. */
const NO_CALLER = -1;

export interface StackFrame {
  /** The instruction that the function is at, which for a caller is its call. */
  readonly address: number;
  readonly isInterrupted: boolean;
}

export class Unwinder {
  /** Recursion comes to the same address thousands of times. */
  private readonly layouts = new Map<number, FrameLayout>();

  constructor(
    private readonly code: MachineCode,
    private readonly symbols: Symbols | undefined,
  ) {}

  /** Innermost first, as far as the stack can be followed. `core` starts with r0 to r15. */
  unwind(core: Int32Array): StackFrame[] {
    const { code } = this;
    let registers: Int32Array | undefined = core.slice(0, PC + 1);
    const frames = [{ address: registers[PC] & ~1, isInterrupted: false }];
    if (!code.canHoldCode(registers[PC]) || !isLinked(registers[PC])) {
      // After a wild jump, LR tells of the call that made it or, if a return did, of the last call before that.
      const call = code.callBefore(registers[LR]);
      if (call === undefined) return frames;
      frames.push({ address: call, isInterrupted: false });
      const isBootloaderService = registers[PC] >= NULL_BYTES && !isLinked(registers[PC]);
      if (!isBootloaderService && !this.isCallOf(call, registers)) return frames;
      registers[PC] = registers[LR] & ~1;
      registers[LR] = 0;
    }
    this.layouts.clear();
    while (frames.length < MAX_FRAMES) {
      registers = this.findCaller(registers, frames[frames.length - 1].address);
      if (!registers) break;
      const call = code.callBefore(registers[PC]);
      if (call === undefined) this.leaveException(registers);
      else registers[LR] = 0;
      registers[PC] &= ~1;
      frames.push({ address: call ?? registers[PC], isInterrupted: call === undefined });
    }
    return frames;
  }

  /** Whether the call at this address is what led to PC. */
  private isCallOf(call: number, registers: Int32Array): boolean {
    const { code } = this;
    const target = code.calleeOf(code.instruction(call)) ?? registers[(code.halfword(call) >> 3) & 0xf];
    return (target | 1) === (registers[PC] | 1);
  }

  /** PC comes back as the value that the function returns to. */
  private findCaller(registers: Int32Array, address: number): Int32Array | undefined {
    for (const caller of this.guessCallers(registers, address)) {
      const link = caller[PC];
      if (link === NO_CALLER && caller[SP] >= RAM_START + RAM_BYTES - 8) return undefined;
      const isReturn = link === TO_THREAD || link === TO_HANDLER || this.code.callBefore(link) !== undefined;
      if (isReturn && caller[SP] >= registers[SP] && caller[SP] <= RAM_START + RAM_BYTES) return caller;
    }
    return undefined;
  }

  private *guessCallers(registers: Int32Array, address: number): Generator<Int32Array> {
    const { code, symbols, layouts } = this;
    const callerBy = (layout: FrameLayout): Int32Array => {
      layouts.set(address, layout);
      return this.applyLayout(layout, registers);
    };
    const isAtCall = address !== registers[PC];
    if (!isAtCall) yield* findReturns(code, registers, EPILOGUE_INSTRUCTIONS);
    const { start, end = 0 } = symbols?.functionAt(address) ?? {};
    // The records of libgcc's assembly leave out pushes, so in a short innermost function the code has the last word.
    const isShort = !isAtCall && start !== undefined && end - start <= SHORT_FUNCTION_BYTES;
    const short = isShort ? traceLayout(code, start, address, FUNCTION_INSTRUCTIONS) : undefined;
    const known = layouts.get(address) ?? symbols?.frameLayoutAt(address);
    if (short?.isExact && known?.register !== FRAME_POINTER) yield callerBy(short.layout);
    if (known) yield callerBy(known);
    const guesses: FrameLayout[] = [];
    // Without its start, an endless loop that makes no call looks like a part of the function before it.
    if (start === undefined && !isAtCall) yield* findReturns(code, registers, FUNCTION_INSTRUCTIONS);
    for (const candidate of start === undefined ? this.guessStarts(address) : [start]) {
      const traced = traceLayout(code, candidate, address, FUNCTION_INSTRUCTIONS);
      if (traced?.isExact) yield callerBy(traced.layout);
      else if (traced) guesses.push(traced.layout);
    }
    yield* findReturns(code, registers, FUNCTION_INSTRUCTIONS);
    yield this.applyLayout({ register: SP, offset: 0, saved: new Map() }, registers);
    for (const guess of guesses) yield callerBy(guess);
  }

  /** The nearest instructions before `address` that push LR, each with any push or `sub sp` that leads up to it. */
  private *guessStarts(address: number): Generator<number> {
    const { code } = this;
    const makesRoom = (opcode: number): boolean => (opcode & 0xfff0) === 0xb400 || (opcode & 0xfff8) === 0xb080;
    for (let at = address, count = 0; at > address - MAX_FUNCTION_BYTES && count < MAX_STARTS; at -= 2) {
      if (code.halfword(at) >> 8 !== 0xb5) continue;
      count++;
      yield makesRoom(code.halfword(at - 2)) ? at - 2 : at;
    }
  }

  private applyLayout({ register, offset, saved }: FrameLayout, registers: Int32Array): Int32Array {
    const caller = registers.slice();
    const frameAddress = registers[register] + offset;
    for (const [kept, place] of saved) caller[kept] = this.code.word(frameAddress + place);
    caller[SP] = frameAddress;
    caller[PC] = caller[LR];
    return caller;
  }

  private leaveException(registers: Int32Array): void {
    const frame = registers[SP];
    for (const [index, register] of [...STACKED_REGISTERS, PC].entries())
      registers[register] = this.code.word(frame + 4 * index);
    const isPadded = this.code.word(frame + 4 * XPSR_WORD) & XPSR_PADDED;
    registers[SP] += FRAME_BYTES + (isPadded ? 4 : 0);
  }
}
