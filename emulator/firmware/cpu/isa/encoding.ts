import { type Datapath, Flow, type Operations, type System, type Value } from "./datapath.ts";
import { PC, SP } from "./registers.ts";

/** The letters of a pattern's fields, apart from `r`, which is a list of registers, and `x`, which is ignored. */
type Letter = "d" | "m" | "n" | "t" | "i" | "j" | "k" | "s";

/** The registers that the field `r` names, as the consecutive words that they take in memory. Each costs a cycle. */
export interface RegisterList {
  /** A bit for each register. */
  readonly mask: Value;
  readonly bytes: Value;
  forEach(visit: (register: Value, offset: Value) => void): void;
}

/** An opcode's fields. They are constants once it is decoded, but not in an interpreter that is being written. */
export type Fields<Field = Value> = Readonly<Record<Letter, Field> & { r: RegisterList }>;

export type Execute = (path: Datapath, fields: Fields) => unknown;

export interface Behaviour {
  readonly flow: Flow;
  /** On the Cortex-M0+ with no wait states. `model/timing.ts` has what is added. */
  readonly cycles: number;
  /** Returns a `Value` if the flow needs one. */
  readonly execute?: Execute;
  /** How far from r15 a branch goes. */
  readonly offset?: (x: Operations, fields: Fields) => Value;
  readonly control?: (system: System, registers: Int32Array, fields: Fields<number>, address: number) => void;
}

/** Some neighbouring bits of a field. */
interface Run {
  readonly letter: string;
  readonly shift: number;
  readonly width: number;
}

/** Masks are over two halfwords, the first one high. */
export interface Encoding extends Behaviour {
  readonly mnemonic: string;
  readonly size: number;
  readonly mask: number;
  readonly bits: number;
  /** A field that is split has several, the highest first. */
  readonly runs: readonly Run[];
}

/** `pattern` is the opcode's 16 or 32 bits, highest first: 0, 1, or the letter of a field. Spaces are for the eye. */
export function encoding(mnemonic: string, pattern: string, behaviour: Behaviour): Encoding {
  const { flow, cycles, execute, offset, control } = behaviour;
  const runs: { letter: string; shift: number; width: number }[] = [];
  let mask = 0;
  let bits = 0;
  let shift = 32;
  for (const letter of pattern.replaceAll(" ", "")) {
    const last = runs[runs.length - 1];
    shift--;
    if (letter <= "1") {
      mask |= 1 << shift;
      bits |= Number(letter) << shift;
    } else if (last?.letter === letter && last.shift === shift + 1) {
      last.shift--;
      last.width++;
    } else if (letter !== "x") runs.push({ letter, shift, width: 1 });
  }
  return { mnemonic, size: (32 - shift) / 8, mask, bits, runs, flow, cycles, execute, offset, control };
}

/** An instruction after which the next one runs. */
export function plain(mnemonic: string, pattern: string, cycles: number, execute?: Execute): Encoding {
  return encoding(mnemonic, pattern, { flow: Flow.Next, cycles, execute });
}

/** One that goes to an address from a register. */
export function jump(mnemonic: string, pattern: string, flow: Flow, execute: Execute): Encoding {
  return encoding(mnemonic, pattern, { flow, cycles: 2, execute });
}

/** The values of an opcode's fields, by their letters. `listOf` takes the bits of `r`. */
export function fieldsOf(
  x: Operations,
  { runs }: Encoding,
  opcode: Value,
  listOf: (mask: Value) => RegisterList,
): Fields {
  const fields: Record<string, Value> = {};
  for (const { letter, shift, width } of runs) {
    const bits = x.and(x.shiftRight(opcode, shift), (1 << width) - 1);
    fields[letter] = letter in fields ? x.or(x.shiftLeft(fields[letter], width), bits) : bits;
  }
  if ("r" in fields) fields.r = listOf(fields.r);
  return fields as Fields;
}

export function cyclesOf(x: Operations, { cycles }: Encoding, fields: Fields): Value {
  return "r" in fields ? x.add(x.shiftRight(fields.r.bytes, 2), cycles) : cycles;
}

export function signExtend(x: Operations, value: Value, bits: number): Value {
  return x.shiftRightSigned(x.shiftLeft(value, 32 - bits), 32 - bits);
}

/** `base` plus a field that counts in units of this many bytes. */
export function offsetBy(x: Operations, base: Value, field: Value, unit: number): Value {
  return x.add(base, x.multiply(field, unit));
}

/** Reads r0 to r15. */
export function getAny(path: Datapath, register: Value): Value {
  return path.select(path.equal(register, PC), path.pc(), path.get(register));
}

/** Writes r0 to r14. The stack pointer has no bits 0 and 1. */
export function setAny(path: Datapath, register: Value, value: Value): void {
  const isStack = path.equal(register, SP);
  const aligned = path.and(value, ~3);
  path.lowerStack(path.select(isStack, aligned, -1));
  path.set(register, path.select(isStack, aligned, value));
}

/** BX, BLX and POP take an address with the Thumb bit set. Without it, PC comes out odd. */
export function thumbTarget(x: Operations, value: Value): Value {
  return x.xor(value, 1);
}
