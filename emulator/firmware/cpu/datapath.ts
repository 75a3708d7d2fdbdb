import type { AccessSize } from "../memory.ts";
import type { Microcode } from "./microcode.ts";
import type { Profile } from "./profile.ts";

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
  /** A word of `core-words.ts`, other than PC. */
  get(word: number): Value;
  /** Returns the value, for use in the flags. */
  set(word: number, value: Value): Value;
  /** Zero-extends. */
  load(address: Value, size: AccessSize): Value;
  store(address: Value, value: Value, size: AccessSize): void;
  /** Faults unless `count` words from `address` lie in RAM, and returns a handle on them. */
  stackWords(address: Value, count: number): Value;
  loadStack(words: Value, index: number): Value;
  storeStack(words: Value, index: number, value: Value): void;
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

export interface Behaviour {
  readonly flow: Flow;
  readonly cycles: number;
  /** Where a branch or call goes, if the opcode says. */
  readonly target?: number;
  /** Returns a `Value` if the flow needs one. */
  readonly execute?: (path: Datapath) => unknown;
  readonly control?: (system: System, core: Int32Array) => void;
}

/** What an opcode comes to. */
export interface Meaning extends Behaviour, Microcode {
  readonly target: number;
  readonly execute: (path: Datapath) => unknown;
}

export interface Instruction extends Meaning {
  readonly address: number;
  /** The address that follows it. */
  readonly next: number;
  /** The two halfwords at its address, the first one high. */
  readonly opcode: number;
  readonly profile: Profile;
}
