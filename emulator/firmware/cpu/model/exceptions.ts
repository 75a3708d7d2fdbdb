import { hex } from "../../../board/wording.ts";
import { fitsInRam, type Memory, offsetOf } from "../../bus/memory.ts";
import { NUMBERS } from "../isa/numbers.ts";
import { LR, PC, PRIMASK, SP } from "../isa/registers.ts";
import { CYCLES_LEFT, EXCEPTION_NUMBER, STACK_MARK } from "./core-words.ts";
import {
  excReturnOf,
  FRAME_BYTES,
  fillFrame,
  frameBelow,
  packFlags,
  RETURN_ADDRESS_WORD,
  STACKED_REGISTERS,
  TO_HANDLER,
  TO_THREAD,
  TO_THREAD_ON_PROCESS_STACK,
  unpackFlags,
  XPSR_PADDED,
  XPSR_THUMB,
  XPSR_WORD,
} from "./exception-frame.ts";
import { ProcessorFault, stackFault } from "./fault.ts";
import type { Hooks } from "./hooks.ts";
import { exceptionNumbered, type Nvic, numberOf, SYSTICK } from "./nvic.ts";
import { EXCEPTION_RETURN_CYCLES, exceptionEntryCycles, type MemoryTiming } from "./timing.ts";

const XPSR_NUMBER = 0x3f;

/** Special registers, as MRS and MSR number them. Those below MSP are views of xPSR. */
const SYSM_WITH_IPSR = 1;
const SYSM_WITHOUT_APSR = 4;
const SYSM_MSP = 8;
const SYSM_PSP = 9;
const SYSM_PRIMASK = 16;
const SYSM_CONTROL = 20;
const CONTROL_SPSEL = 2;

/**
 * Exception entry and return, the two stacks and the special registers (ARMv6-M manual, B1.4 and B1.5).
 * Not modelled: the cycles saved by tail-chaining and late arrival.
 */
export class Exceptions {
  readonly state = {
    onProcessStack: false,
    /** The stack pointer that is not in use. */
    otherStack: 0,
    vectorTable: 0,
    sleeping: false,
    sleepOnExit: false,
  };

  constructor(
    private readonly core: Int32Array,
    private readonly memory: Memory,
    private readonly nvic: Nvic,
    private readonly timing: MemoryTiming,
    private readonly hooks: Hooks,
  ) {}

  reset(vectorTable: number): void {
    Object.assign(this.state, { onProcessStack: false, otherStack: 0, vectorTable });
    this.state.sleeping = this.state.sleepOnExit = false;
    this.core.fill(0, 0, PRIMASK + 1);
    this.core[EXCEPTION_NUMBER] = 0;
    this.core[SP] = this.vector(0) & ~3;
    this.core[LR] = -1;
    this.core[PC] = this.vector(1) ^ 1;
  }

  /** IPSR */
  get number(): number {
    return this.core[EXCEPTION_NUMBER];
  }

  /** Whether a handler has just jumped to an EXC_RETURN value. */
  get isReturning(): boolean {
    return this.core[PC] >> 28 === -1 && this.core[EXCEPTION_NUMBER] !== 0;
  }

  get isAwakeOnMainStack(): boolean {
    return !this.state.onProcessStack && !this.state.sleeping && !this.state.sleepOnExit;
  }

  /** Where in the memory buffer the address of an exception's handler lies. */
  vectorOffset(number: number): number {
    const offset = offsetOf(this.state.vectorTable + 4 * number);
    if (offset < 0) this.refuseVectorTable();
    return offset;
  }

  enter(exception: number): void {
    const { core, state } = this;
    const number = numberOf(exception);
    if (exception === SYSTICK) this.hooks.onSysTick?.();
    const frame = frameBelow(NUMBERS, core);
    if (frame < core[STACK_MARK]) this.hooks.monitor?.noteStack(frame);
    fillFrame(NUMBERS, core, this.memory.words, this.frameIndex(frame));
    core[SP] = frame;
    core[LR] = excReturnOf(NUMBERS, core, state.onProcessStack);
    this.selectStack(false);
    core[EXCEPTION_NUMBER] = number;
    core[PC] = this.vector(number) ^ 1;
    core[CYCLES_LEFT] -= exceptionEntryCycles(this.timing);
    this.nvic.activate(exception);
  }

  leave(): void {
    const { core, state } = this;
    const { words } = this.memory;
    const excReturn = core[PC] ^ 1;
    if (excReturn !== TO_THREAD && excReturn !== TO_HANDLER && excReturn !== TO_THREAD_ON_PROCESS_STACK) {
      this.refuseReturn(excReturn);
    }
    this.nvic.deactivate(exceptionNumbered(core[EXCEPTION_NUMBER]));
    this.selectStack(excReturn === TO_THREAD_ON_PROCESS_STACK);
    const at = this.frameIndex(core[SP]);
    const xpsr = words[at + XPSR_WORD];
    for (let word = 0; word < RETURN_ADDRESS_WORD; word++) core[STACKED_REGISTERS[word]] = words[at + word];
    core[PC] = (words[at + RETURN_ADDRESS_WORD] & ~1) | (xpsr & XPSR_THUMB ? 0 : 1);
    core[SP] += FRAME_BYTES + (xpsr & XPSR_PADDED ? 4 : 0);
    unpackFlags(core, xpsr);
    core[EXCEPTION_NUMBER] = excReturn === TO_HANDLER ? xpsr & XPSR_NUMBER : 0;
    state.sleeping = state.sleepOnExit && core[EXCEPTION_NUMBER] === 0;
    core[CYCLES_LEFT] -= EXCEPTION_RETURN_CYCLES;
  }

  readSpecial(register: number): number {
    const { core, state } = this;
    if (register < SYSM_MSP) {
      return (
        (register & SYSM_WITHOUT_APSR ? 0 : packFlags(NUMBERS, core)) |
        (register & SYSM_WITH_IPSR ? core[EXCEPTION_NUMBER] : 0)
      );
    }
    if (register === SYSM_MSP || register === SYSM_PSP) return this.isInUse(register) ? core[SP] : state.otherStack;
    return register === SYSM_CONTROL && state.onProcessStack ? CONTROL_SPSEL : 0;
  }

  writeSpecial(register: number, value: number): void {
    const { core, state } = this;
    if (register < SYSM_WITHOUT_APSR) unpackFlags(core, value);
    else if (register === SYSM_PRIMASK) core[PRIMASK] = value & 1;
    else if (register === SYSM_CONTROL && core[EXCEPTION_NUMBER] === 0) this.selectStack((value & CONTROL_SPSEL) !== 0);
    else if (register === SYSM_MSP || register === SYSM_PSP) {
      if (this.isInUse(register)) core[SP] = value & ~3;
      else state.otherStack = value & ~3;
    }
  }

  private isInUse(stackRegister: number): boolean {
    return (stackRegister === SYSM_PSP) === this.state.onProcessStack;
  }

  private selectStack(processStack: boolean): void {
    const { core, state } = this;
    if (processStack === state.onProcessStack) return;
    const { otherStack } = state;
    state.otherStack = core[SP];
    core[SP] = otherStack;
    state.onProcessStack = processStack;
  }

  private frameIndex(frame: number): number {
    if (!fitsInRam(frame, FRAME_BYTES)) this.refuseFrame(frame);
    return offsetOf(frame) >> 2;
  }

  private vector(number: number): number {
    return this.memory.words[this.vectorOffset(number) >> 2];
  }

  // The faults stand apart, since a method that throws is not compiled.
  private refuseVectorTable(): never {
    throw new ProcessorFault("jump", `it has no vector table at ${hex(this.state.vectorTable)}`, this.core[PC]);
  }

  private refuseReturn(excReturn: number): never {
    throw new ProcessorFault("jump", `exception ${this.number} returned to ${hex(excReturn)}`, excReturn);
  }

  private refuseFrame(frame: number): never {
    throw stackFault(frame, this.core[PC]);
  }
}
