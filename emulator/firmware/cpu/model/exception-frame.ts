// What an exception's entry puts on the stack (ARMv6-M manual, B1.5.6). Like an instruction, it is described for any
// `Operations`: on numbers that is the model's entry, and on expressions the start of a compiled handler.
import type { Operations } from "../isa/datapath.ts";
import { C, LR, N, PC, SP, V, Z } from "../isa/registers.ts";
import { EXCEPTION_NUMBER } from "./core-words.ts";

/** The frame holds these registers, the lowest address first, and then the return address and xPSR. */
export const STACKED_REGISTERS: readonly number[] = [0, 1, 2, 3, 12, LR];
export const RETURN_ADDRESS_WORD: number = 6;
export const XPSR_WORD: number = 7;
export const FRAME_BYTES: number = 32;
const FRAME_ALIGNMENT = 8;

/** EXC_RETURN: the values of LR in a handler. */
export const TO_HANDLER: number = 0xfffffff1 | 0;
export const TO_THREAD: number = 0xfffffff9 | 0;
export const TO_THREAD_ON_PROCESS_STACK: number = 0xfffffffd | 0;

export const XPSR_THUMB: number = 1 << 24;
/** A word was left free above the frame, to align it. */
export const XPSR_PADDED: number = 1 << 9;

/** The core words, as numbers or as the code that reads them. */
export type Words<Value> = ArrayLike<Value>;

export function frameBelow<Value>(x: Operations<Value>, core: Words<Value>): Value {
  return x.and(x.subtract(core[SP], FRAME_BYTES), -FRAME_ALIGNMENT);
}

export function excReturnOf<Value>(x: Operations<Value>, core: Words<Value>, onProcessStack: boolean): Value {
  return x.select(core[EXCEPTION_NUMBER], TO_HANDLER, onProcessStack ? TO_THREAD_ON_PROCESS_STACK : TO_THREAD);
}

/** Puts the frame's words in `target`, from index `at` on. */
export function fillFrame<Value>(
  x: Operations<Value>,
  core: Words<Value>,
  target: { [index: number]: Value },
  at: number,
): void {
  for (let word = 0; word < RETURN_ADDRESS_WORD; word++) target[at + word] = core[STACKED_REGISTERS[word]];
  target[at + RETURN_ADDRESS_WORD] = x.and(core[PC], ~1);
  target[at + XPSR_WORD] = x.or(packXpsr(x, core), x.multiply(x.and(core[SP], 4), XPSR_PADDED / 4));
}

/** The flags as the top four bits of APSR. */
export function packFlags<Value>(x: Operations<Value>, core: Words<Value>): Value {
  const high = x.or(x.shiftLeft(core[N], 31), x.shiftLeft(core[Z], 30));
  return x.or(high, x.or(x.shiftLeft(core[C], 29), x.shiftLeft(core[V], 28)));
}

export function packXpsr<Value>(x: Operations<Value>, core: Words<Value>): Value {
  return x.or(x.or(packFlags(x, core), x.select(x.and(core[PC], 1), 0, XPSR_THUMB)), core[EXCEPTION_NUMBER]);
}

export function unpackFlags(core: Int32Array, apsr: number): void {
  core[N] = apsr >>> 31;
  core[Z] = (apsr >> 30) & 1;
  core[C] = (apsr >> 29) & 1;
  core[V] = (apsr >> 28) & 1;
}
