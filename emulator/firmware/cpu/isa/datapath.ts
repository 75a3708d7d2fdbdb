import type { AccessSize } from "../../bus/memory.ts";
import type { Microcode } from "../model/microcode.ts";

/** An int32 constant, or whatever a datapath uses to stand for a value. A description never looks inside. */
export type Value = number | object;

/** Operations on 32 bits. Shifts count modulo 32, and comparisons give 0 or 1. */
export interface Operations {
  add(a: Value, b: Value): Value;
  subtract(a: Value, b: Value): Value;
  multiply(a: Value, b: Value): Value;
  and(a: Value, b: Value): Value;
  or(a: Value, b: Value): Value;
  xor(a: Value, b: Value): Value;
  shiftLeft(a: Value, count: Value): Value;
  shiftRight(a: Value, count: Value): Value;
  shiftRightSigned(a: Value, count: Value): Value;
  equal(a: Value, b: Value): Value;
  lessSigned(a: Value, b: Value): Value;
  lessUnsigned(a: Value, b: Value): Value;
  /** The opposite of a 0 or 1. */
  not(bit: Value): Value;
  select(bit: Value, ifOne: Value, ifZero: Value): Value;
}

/** What instructions are described against. One kind writes microcode for the interpreter, others WebAssembly. */
export interface Datapath extends Operations {
  /** A word of `core-words.ts`. What PC gives must not be used. */
  get(word: Value): Value;
  /** Returns the value, for use in the flags. */
  set(word: Value, value: Value): Value;
  /** Zero-extends. */
  load(address: Value, size: AccessSize): Value;
  store(address: Value, value: Value, size: AccessSize): void;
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
  /** To `target`, for one more cycle, if `execute` returns 1. */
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

export interface Meaning extends Microcode {
  /** A branch that is taken has one more. */
  readonly cycles: number;
}

/** An opcode at an address. */
export interface Instruction {
  readonly address: number;
  /** The address that follows it. */
  readonly next: number;
  /** The two halfwords at its address, the first one high. */
  readonly opcode: number;
  readonly flow: Flow;
  /** Where a branch goes. */
  readonly target: number;
  readonly meaning: Meaning;
  readonly hasControl: boolean;
  /** Returns a `Value` if the flow needs one. */
  execute(path: Datapath): unknown;
  control(system: System, core: Int32Array): void;
}
