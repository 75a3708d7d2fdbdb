import { PC, SP } from "../core-words.ts";
import { type Behaviour, type Datapath, Flow, type Value } from "../datapath.ts";

export interface Encoding {
  /** The opcode's 16 or 32 bits, highest first: 0, 1, or the letter of a field. Spaces are for the eye. */
  readonly pattern: string;
  /** `pc` is what r15 reads as: the address plus 4. Without that parameter, an opcode is the same everywhere. */
  readonly describe: (fields: Fields, pc: number) => Behaviour;
}

/** An opcode's fields, by their letters. */
export type Fields = Record<string, number>;

export function encoding(pattern: string, describe: Encoding["describe"]): Encoding {
  return { pattern: pattern.replaceAll(" ", ""), describe };
}

/** An instruction after which the next one runs. */
export function plain(cycles: number, execute?: (path: Datapath) => void): Behaviour {
  return { flow: Flow.Next, cycles, execute };
}

export function signExtend(path: Datapath, value: Value, bits: number): Value {
  return path.shiftRightSigned(path.shiftLeft(value, 32 - bits), 32 - bits);
}

/** Reads r0 to r15. */
export function getAny(path: Datapath, register: number, pc: number): Value {
  return register === PC ? pc : path.get(register);
}

/** Writes r0 to r14. The stack pointer has no bits 0 and 1. */
export function setAny(path: Datapath, register: number, value: Value): void {
  path.set(register, register === SP ? path.and(value, ~3) : value);
}

/** BX, BLX and POP take an address with the Thumb bit set. Without it, PC comes out odd. */
export function thumbTarget(path: Datapath, value: Value): Value {
  return path.xor(value, 1);
}
