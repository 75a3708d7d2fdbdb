import { type Datapath, Flow, type Value } from "./datapath.ts";
import { type Encoding, type Execute, getAny, jump, offsetBy, plain, setAny, signExtend } from "./encoding.ts";
import { C, LR, N, SP, V, Z } from "./registers.ts";

/** As a destination: only the flags are wanted. */
const DISCARD = -1;

/** Data processing (ARMv6-M manual, A5.2.1 to A5.2.3 and A5.2.5). */
export const ARITHMETIC: readonly Encoding[] = [
  // Shifts by an immediate. A right shift by 0 means by 32.
  alu("movs", "00000 00000 mmm ddd", (p, { m, d }) => result(p, d, p.get(m))),
  alu("lsls", "00000 iiiii mmm ddd", (p, { i, m, d }) =>
    shifted(p, d, p.shiftLeft(p.get(m), i), bit(p, p.get(m), p.subtract(32, i))),
  ),
  alu("lsrs", "00001 00000 mmm ddd", (p, { m, d }) => shifted(p, d, 0, bit(p, p.get(m), 31))),
  alu("lsrs", "00001 iiiii mmm ddd", (p, { i, m, d }) =>
    shifted(p, d, p.shiftRight(p.get(m), i), bit(p, p.get(m), p.subtract(i, 1))),
  ),
  alu("asrs", "00010 00000 mmm ddd", (p, { m, d }) =>
    shifted(p, d, p.shiftRightSigned(p.get(m), 31), bit(p, p.get(m), 31)),
  ),
  alu("asrs", "00010 iiiii mmm ddd", (p, { i, m, d }) =>
    shifted(p, d, p.shiftRightSigned(p.get(m), i), bit(p, p.get(m), p.subtract(i, 1))),
  ),

  // Three operands, or an immediate
  alu("adds", "0001100 mmm nnn ddd", (p, { m, n, d }) => add(p, d, p.get(n), p.get(m))),
  alu("subs", "0001101 mmm nnn ddd", (p, { m, n, d }) => subtract(p, d, p.get(n), p.get(m))),
  alu("adds", "0001110 iii nnn ddd", (p, { i, n, d }) => add(p, d, p.get(n), i)),
  alu("subs", "0001111 iii nnn ddd", (p, { i, n, d }) => subtract(p, d, p.get(n), i)),
  alu("movs", "00100 ddd iiiiiiii", (p, { d, i }) => result(p, d, i)),
  alu("cmp", "00101 nnn iiiiiiii", (p, { n, i }) => subtract(p, DISCARD, p.get(n), i)),
  alu("adds", "00110 ddd iiiiiiii", (p, { d, i }) => add(p, d, p.get(d), i)),
  alu("subs", "00111 ddd iiiiiiii", (p, { d, i }) => subtract(p, d, p.get(d), i)),

  // Two low registers
  alu("ands", "010000 0000 mmm ddd", (p, { m, d }) => result(p, d, p.and(p.get(d), p.get(m)))),
  alu("eors", "010000 0001 mmm ddd", (p, { m, d }) => result(p, d, p.xor(p.get(d), p.get(m)))),
  alu("lsls", "010000 0010 mmm ddd", shiftByRegister(shiftLeftFar, 31)),
  alu("lsrs", "010000 0011 mmm ddd", shiftByRegister(shiftRightFar, 0)),
  alu("asrs", "010000 0100 mmm ddd", shiftByRegister(shiftRightSignedFar, 0)),
  alu("adcs", "010000 0101 mmm ddd", (p, { m, d }) => addWithCarry(p, d, p.get(m))),
  alu("sbcs", "010000 0110 mmm ddd", (p, { m, d }) => addWithCarry(p, d, p.xor(p.get(m), -1))),
  alu("rors", "010000 0111 mmm ddd", shiftByRegister(rotateRight, 0)),
  alu("tst", "010000 1000 mmm nnn", (p, { m, n }) => result(p, DISCARD, p.and(p.get(n), p.get(m)))),
  alu("rsbs", "010000 1001 nnn ddd", (p, { n, d }) => subtract(p, d, 0, p.get(n))),
  alu("cmp", "010000 1010 mmm nnn", (p, { m, n }) => subtract(p, DISCARD, p.get(n), p.get(m))),
  alu("cmn", "010000 1011 mmm nnn", (p, { m, n }) => add(p, DISCARD, p.get(n), p.get(m))),
  alu("orrs", "010000 1100 mmm ddd", (p, { m, d }) => result(p, d, p.or(p.get(d), p.get(m)))),
  alu("muls", "010000 1101 mmm ddd", (p, { m, d }) => result(p, d, p.multiply(p.get(d), p.get(m)))),
  alu("bics", "010000 1110 mmm ddd", (p, { m, d }) => result(p, d, p.and(p.get(d), p.xor(p.get(m), -1)))),
  alu("mvns", "010000 1111 mmm ddd", (p, { m, d }) => result(p, d, p.xor(p.get(m), -1))),

  // Any registers, PC as the destination first
  jump("add", "01000100 1 mmmm 111", Flow.Jump, (p, { m }) => p.and(p.add(p.pc(), getAny(p, m)), ~1)),
  alu("add", "01000100 d mmmm ddd", (p, { d, m }) => setAny(p, d, p.add(p.get(d), getAny(p, m)))),
  alu("cmp", "01000101 n mmmm nnn", (p, { n, m }) => subtract(p, DISCARD, getAny(p, n), getAny(p, m))),
  jump("mov", "01000110 1 1110 111", Flow.Return, (p) => p.and(p.get(LR), ~1)),
  jump("mov", "01000110 1 mmmm 111", Flow.Jump, (p, { m }) => p.and(getAny(p, m), ~1)),
  alu("mov", "01000110 d mmmm ddd", (p, { d, m }) => setAny(p, d, getAny(p, m))),

  // Addresses from PC and SP
  alu("adr", "10100 ddd iiiiiiii", (p, { d, i }) => p.set(d, offsetBy(p, p.and(p.pc(), ~3), i, 4))),
  alu("add", "10101 ddd iiiiiiii", (p, { d, i }) => p.set(d, offsetBy(p, p.get(SP), i, 4))),
  alu("add", "10110000 0 iiiiiii", (p, { i }) => p.set(SP, offsetBy(p, p.get(SP), i, 4))),
  alu("sub", "10110000 1 iiiiiii", (p, { i }) => setAny(p, SP, offsetBy(p, p.get(SP), i, -4))),

  // Extending and reversing
  alu("sxth", "10110010 00 mmm ddd", (p, { m, d }) => p.set(d, signExtend(p, p.get(m), 16))),
  alu("sxtb", "10110010 01 mmm ddd", (p, { m, d }) => p.set(d, signExtend(p, p.get(m), 8))),
  alu("uxth", "10110010 10 mmm ddd", (p, { m, d }) => p.set(d, p.and(p.get(m), 0xffff))),
  alu("uxtb", "10110010 11 mmm ddd", (p, { m, d }) => p.set(d, p.and(p.get(m), 0xff))),
  alu("rev", "10111010 00 mmm ddd", (p, { m, d }) => p.set(d, rotateRight(p, swapBytePairs(p, p.get(m)), 16))),
  alu("rev16", "10111010 01 mmm ddd", (p, { m, d }) => p.set(d, swapBytePairs(p, p.get(m)))),
  alu("revsh", "10111010 11 mmm ddd", (p, { m, d }) => p.set(d, signExtend(p, swapBytePairs(p, p.get(m)), 16))),
];

function alu(mnemonic: string, pattern: string, execute: Execute): Encoding {
  return plain(mnemonic, pattern, 1, execute);
}

/** Writes a result, and N and Z from it. */
function result(p: Datapath, register: Value, computed: Value): Value {
  const value = register === DISCARD ? computed : p.set(register, computed);
  p.set(N, p.lessSigned(value, 0));
  p.set(Z, p.equal(value, 0));
  return value;
}

function add(p: Datapath, register: Value, a: Value, b: Value): void {
  const sum = result(p, register, p.add(a, b));
  p.set(C, p.lessUnsigned(sum, a));
  p.set(V, p.xor(p.lessSigned(sum, a), p.lessSigned(b, 0)));
}

/** V is put in terms of N, so that the translator can reduce "N differs from V" to one comparison. */
function subtract(p: Datapath, register: Value, a: Value, b: Value): void {
  result(p, register, p.subtract(a, b));
  p.set(C, p.not(p.lessUnsigned(a, b)));
  p.set(V, p.xor(p.lessSigned(a, b), p.get(N)));
}

function addWithCarry(p: Datapath, register: Value, b: Value): void {
  const a = p.get(register);
  const sum = result(p, register, p.add(p.add(a, b), p.get(C)));
  p.set(C, bit(p, p.or(p.and(a, b), p.and(p.or(a, b), p.xor(sum, -1))), 31));
  p.set(V, bit(p, p.and(p.xor(a, sum), p.xor(b, sum)), 31));
}

function shifted(p: Datapath, register: Value, value: Value, carry: Value): void {
  result(p, register, value);
  p.set(C, carry);
}

type Shift = (p: Datapath, value: Value, count: Value) => Value;

/** The carry is the bit that stands at `edge` one step before the end. A shift by 0 leaves it alone. */
function shiftByRegister(shift: Shift, edge: number): Execute {
  return (p, { d, m }) => {
    const value = p.get(d);
    const count = p.and(p.get(m), 0xff);
    const carry = bit(p, shift(p, value, p.subtract(count, 1)), edge);
    shifted(p, d, shift(p, value, count), p.select(p.equal(count, 0), p.get(C), carry));
  };
}

function shiftLeftFar(p: Datapath, value: Value, count: Value): Value {
  return p.select(p.lessUnsigned(count, 32), p.shiftLeft(value, count), 0);
}

function shiftRightFar(p: Datapath, value: Value, count: Value): Value {
  return p.select(p.lessUnsigned(count, 32), p.shiftRight(value, count), 0);
}

function shiftRightSignedFar(p: Datapath, value: Value, count: Value): Value {
  return p.shiftRightSigned(value, p.select(p.lessUnsigned(count, 32), count, 31));
}

function rotateRight(p: Datapath, value: Value, count: Value): Value {
  return p.or(p.shiftRight(value, count), p.shiftLeft(value, p.subtract(32, count)));
}

function swapBytePairs(p: Datapath, value: Value): Value {
  return p.or(p.shiftLeft(p.and(value, 0x00ff00ff), 8), p.and(p.shiftRight(value, 8), 0x00ff00ff));
}

function bit(p: Datapath, value: Value, index: Value): Value {
  return p.and(p.shiftRight(value, index), 1);
}
