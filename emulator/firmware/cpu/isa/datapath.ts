// Each instruction is described once, as a function that works on a `Datapath`. Running a description computes nothing
// by itself: one datapath records microcode for the reference interpreter, and others write WebAssembly.
import type { AccessSize } from "../../bus/memory.ts";

/** An int32 constant, or whatever a datapath uses to stand for a value. A description never looks inside. */
export type Value = number | object;

/** Operations on 32 bits. Shifts count modulo 32, and comparisons give 0 or 1. */
export interface Operations<V = Value> {
  add(a: V | number, b: V | number): V;
  subtract(a: V | number, b: V | number): V;
  multiply(a: V | number, b: V | number): V;
  and(a: V | number, b: V | number): V;
  or(a: V | number, b: V | number): V;
  xor(a: V | number, b: V | number): V;
  shiftLeft(a: V | number, count: V | number): V;
  shiftRight(a: V | number, count: V | number): V;
  shiftRightSigned(a: V | number, count: V | number): V;
  equal(a: V | number, b: V | number): V;
  lessSigned(a: V | number, b: V | number): V;
  lessUnsigned(a: V | number, b: V | number): V;
  /** The opposite of a 0 or 1. */
  not(bit: V | number): V;
  /** Any condition but 0 chooses `ifOne`, though a description passes only 0 or 1. */
  select(bit: V | number, ifOne: V | number, ifZero: V | number): V;
}

/** A description does all that can fault before it writes a register, so that a fault finds them unchanged. */
export interface Datapath extends Operations {
  /** One of `registers.ts`. What PC gives must not be used. */
  get(register: Value): Value;
  /** Returns the value, for use in the flags. */
  set(register: Value, value: Value): Value;
  /** What r15 reads as: the instruction's address plus 4. */
  pc(): Value;
  /** Zero-extends. */
  load(address: Value, size: AccessSize): Value;
  store(address: Value, value: Value, size: AccessSize): void;
  /** Announces a new SP that may be lower than the old one. -1 announces nothing. */
  lowerStack(address: Value): void;
  /** Faults unless this many bytes from `address` lie in RAM, and returns a handle on their words. */
  stackWords(address: Value, bytes: Value): Value;
  loadStack(words: Value, offset: Value): Value;
  storeStack(words: Value, offset: Value, value: Value): void;
}

/** What the few instructions that go beyond registers and memory can ask of the processor. */
export interface System {
  readSpecial(register: number): number;
  writeSpecial(register: number, value: number): void;
  supervisorCall(address: number): void;
  breakpoint(comment: number, address: number): void;
  sleep(): void;
}

/** Where control goes after an instruction. */
export enum Flow {
  Next,
  /** To `target` if `execute` returns 1. */
  Branch,
  /** To `target`. */
  Goto,
  /** These three go to the address that `execute` returns. */
  Call,
  Return,
  Jump,
  /** To the next instruction, after `control` has run and any interrupt that is then due. */
  System,
  /** Nowhere: the opcode is undefined. */
  Fault,
}

export function isTransfer(flow: Flow): boolean {
  return flow === Flow.Call || flow === Flow.Return || flow === Flow.Jump;
}
