import { C, LR, N, PC, SP, V, Z } from "../core-words.ts";
import { type Behaviour, type Datapath, Flow, type Value } from "../datapath.ts";
import { type Encoding, encoding, getAny, plain, setAny, signExtend } from "./encoding.ts";

/** As a destination: only the flags are wanted. */
const DISCARD = -1;

/** Data processing (ARMv6-M manual, A5.2.1 to A5.2.3 and A5.2.5). */
export const ARITHMETIC: readonly Encoding[] = [
  // MOVS, LSLS, LSRS and ASRS by an immediate. A right shift by 0 means by 32.
  encoding("00000 00000 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.get(m)))),
  encoding("00000 iiiii mmm ddd", ({ i, m, d }) =>
    alu((p) => shifted(p, d, p.shiftLeft(p.get(m), i), bit(p, p.get(m), 32 - i))),
  ),
  encoding("00001 iiiii mmm ddd", ({ i, m, d }) =>
    alu((p) => shifted(p, d, i === 0 ? 0 : p.shiftRight(p.get(m), i), bit(p, p.get(m), (i || 32) - 1))),
  ),
  encoding("00010 iiiii mmm ddd", ({ i, m, d }) =>
    alu((p) => shifted(p, d, p.shiftRightSigned(p.get(m), i || 31), bit(p, p.get(m), (i || 32) - 1))),
  ),

  // ADDS, SUBS, MOVS and CMP
  encoding("0001100 mmm nnn ddd", ({ m, n, d }) => alu((p) => add(p, d, p.get(n), p.get(m)))),
  encoding("0001101 mmm nnn ddd", ({ m, n, d }) => alu((p) => subtract(p, d, p.get(n), p.get(m)))),
  encoding("0001110 iii nnn ddd", ({ i, n, d }) => alu((p) => add(p, d, p.get(n), i))),
  encoding("0001111 iii nnn ddd", ({ i, n, d }) => alu((p) => subtract(p, d, p.get(n), i))),
  encoding("00100 ddd iiiiiiii", ({ d, i }) => alu((p) => result(p, d, i))),
  encoding("00101 nnn iiiiiiii", ({ n, i }) => alu((p) => subtract(p, DISCARD, p.get(n), i))),
  encoding("00110 ddd iiiiiiii", ({ d, i }) => alu((p) => add(p, d, p.get(d), i))),
  encoding("00111 ddd iiiiiiii", ({ d, i }) => alu((p) => subtract(p, d, p.get(d), i))),

  // ANDS, EORS, LSLS, LSRS, ASRS, ADCS, SBCS, RORS, TST, RSBS, CMP, CMN, ORRS, MULS, BICS and MVNS
  encoding("010000 0000 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.and(p.get(d), p.get(m))))),
  encoding("010000 0001 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.xor(p.get(d), p.get(m))))),
  encoding("010000 0010 mmm ddd", ({ m, d }) => shiftByRegister(d, m, shiftLeftFar, 31)),
  encoding("010000 0011 mmm ddd", ({ m, d }) => shiftByRegister(d, m, shiftRightFar, 0)),
  encoding("010000 0100 mmm ddd", ({ m, d }) => shiftByRegister(d, m, shiftRightSignedFar, 0)),
  encoding("010000 0101 mmm ddd", ({ m, d }) => alu((p) => addWithCarry(p, d, p.get(m)))),
  encoding("010000 0110 mmm ddd", ({ m, d }) => alu((p) => addWithCarry(p, d, p.xor(p.get(m), -1)))),
  encoding("010000 0111 mmm ddd", ({ m, d }) => shiftByRegister(d, m, rotateRight, 0)),
  encoding("010000 1000 mmm nnn", ({ m, n }) => alu((p) => result(p, DISCARD, p.and(p.get(n), p.get(m))))),
  encoding("010000 1001 nnn ddd", ({ n, d }) => alu((p) => subtract(p, d, 0, p.get(n)))),
  encoding("010000 1010 mmm nnn", ({ m, n }) => alu((p) => subtract(p, DISCARD, p.get(n), p.get(m)))),
  encoding("010000 1011 mmm nnn", ({ m, n }) => alu((p) => add(p, DISCARD, p.get(n), p.get(m)))),
  encoding("010000 1100 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.or(p.get(d), p.get(m))))),
  encoding("010000 1101 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.multiply(p.get(d), p.get(m))))),
  encoding("010000 1110 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.and(p.get(d), p.xor(p.get(m), -1))))),
  encoding("010000 1111 mmm ddd", ({ m, d }) => alu((p) => result(p, d, p.xor(p.get(m), -1)))),

  // ADD, CMP and MOV with any registers
  encoding("01000100 d mmmm ddd", ({ d, m }, pc) =>
    moveTo(d, Flow.Jump, (p) => p.add(getAny(p, d, pc), getAny(p, m, pc))),
  ),
  encoding("01000101 n mmmm nnn", ({ n, m }, pc) =>
    alu((p) => subtract(p, DISCARD, getAny(p, n, pc), getAny(p, m, pc))),
  ),
  encoding("01000110 d mmmm ddd", ({ d, m }, pc) =>
    moveTo(d, m === LR ? Flow.Return : Flow.Jump, (p) => getAny(p, m, pc)),
  ),

  // ADR, and ADD and SUB with SP
  encoding("10100 ddd iiiiiiii", ({ d, i }, pc) => alu((p) => p.set(d, (pc & ~3) + 4 * i))),
  encoding("10101 ddd iiiiiiii", ({ d, i }) => alu((p) => p.set(d, p.add(p.get(SP), 4 * i)))),
  encoding("10110000 0 iiiiiii", ({ i }) => alu((p) => p.set(SP, p.add(p.get(SP), 4 * i)))),
  encoding("10110000 1 iiiiiii", ({ i }) => alu((p) => p.set(SP, p.subtract(p.get(SP), 4 * i)))),

  // SXTH, SXTB, UXTH, UXTB, REV, REV16 and REVSH
  encoding("10110010 00 mmm ddd", ({ m, d }) => alu((p) => p.set(d, signExtend(p, p.get(m), 16)))),
  encoding("10110010 01 mmm ddd", ({ m, d }) => alu((p) => p.set(d, signExtend(p, p.get(m), 8)))),
  encoding("10110010 10 mmm ddd", ({ m, d }) => alu((p) => p.set(d, p.and(p.get(m), 0xffff)))),
  encoding("10110010 11 mmm ddd", ({ m, d }) => alu((p) => p.set(d, p.and(p.get(m), 0xff)))),
  encoding("10111010 00 mmm ddd", ({ m, d }) => alu((p) => p.set(d, rotateRight(p, swapBytePairs(p, p.get(m)), 16)))),
  encoding("10111010 01 mmm ddd", ({ m, d }) => alu((p) => p.set(d, swapBytePairs(p, p.get(m))))),
  encoding("10111010 11 mmm ddd", ({ m, d }) => alu((p) => p.set(d, signExtend(p, swapBytePairs(p, p.get(m)), 16)))),
];

function alu(execute: (p: Datapath) => void): Behaviour {
  return plain(1, execute);
}

function moveTo(register: number, flowIfPc: Flow, compute: (p: Datapath) => Value): Behaviour {
  if (register !== PC) return alu((p) => setAny(p, register, compute(p)));
  return { flow: flowIfPc, cycles: 2, execute: (p) => p.and(compute(p), ~1) };
}

/** Writes a result, and N and Z from it. */
function result(p: Datapath, register: number, computed: Value): Value {
  const value = register === DISCARD ? computed : p.set(register, computed);
  p.set(N, p.lessSigned(value, 0));
  p.set(Z, p.equal(value, 0));
  return value;
}

function add(p: Datapath, register: number, a: Value, b: Value): void {
  const sum = result(p, register, p.add(a, b));
  p.set(C, p.lessUnsigned(sum, a));
  p.set(V, p.xor(p.lessSigned(sum, a), p.lessSigned(b, 0)));
}

/** V is put in terms of N, so that the translator can reduce "N differs from V" to one comparison. */
function subtract(p: Datapath, register: number, a: Value, b: Value): void {
  result(p, register, p.subtract(a, b));
  p.set(C, p.not(p.lessUnsigned(a, b)));
  p.set(V, p.xor(p.lessSigned(a, b), p.get(N)));
}

function addWithCarry(p: Datapath, register: number, b: Value): void {
  const a = p.get(register);
  const sum = result(p, register, p.add(p.add(a, b), p.get(C)));
  p.set(C, bit(p, p.or(p.and(a, b), p.and(p.or(a, b), p.xor(sum, -1))), 31));
  p.set(V, bit(p, p.and(p.xor(a, sum), p.xor(b, sum)), 31));
}

function shifted(p: Datapath, register: number, value: Value, carry: Value): void {
  result(p, register, value);
  p.set(C, carry);
}

type Shift = (p: Datapath, value: Value, count: Value) => Value;

/** The carry is the bit that stands at `edge` one step before the end. A shift by 0 leaves it alone. */
function shiftByRegister(d: number, m: number, shift: Shift, edge: number): Behaviour {
  return alu((p) => {
    const value = p.get(d);
    const count = p.and(p.get(m), 0xff);
    const carry = bit(p, shift(p, value, p.subtract(count, 1)), edge);
    shifted(p, d, shift(p, value, count), p.select(p.equal(count, 0), p.get(C), carry));
  });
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

function bit(p: Datapath, value: Value, index: number): Value {
  return p.and(p.shiftRight(value, index), 1);
}
