import type { AccessSize } from "../../memory.ts";
import { LR, SP } from "../core-words.ts";
import { type Behaviour, type Datapath, Flow, type Value } from "../datapath.ts";
import { type Encoding, encoding, plain, signExtend, thumbTarget } from "./encoding.ts";

/** Loads and stores (ARMv6-M manual, A5.2.4), with the cycle counts of the Cortex-M0+. */
export const TRANSFERS: readonly Encoding[] = [
  // LDR of a literal
  encoding("01001 ttt iiiiiiii", ({ t, i }, pc) => single((p) => p.set(t, p.load((pc & ~3) + 4 * i, 4)))),

  // STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB and LDRSH with a register offset
  encoding("0101 000 mmm nnn ttt", ({ m, n, t }) => single((p) => p.store(indexed(p, n, m), p.get(t), 4))),
  encoding("0101 001 mmm nnn ttt", ({ m, n, t }) => single((p) => p.store(indexed(p, n, m), p.get(t), 2))),
  encoding("0101 010 mmm nnn ttt", ({ m, n, t }) => single((p) => p.store(indexed(p, n, m), p.get(t), 1))),
  encoding("0101 011 mmm nnn ttt", ({ m, n, t }) => single((p) => p.set(t, loadSigned(p, indexed(p, n, m), 1)))),
  encoding("0101 100 mmm nnn ttt", ({ m, n, t }) => single((p) => p.set(t, p.load(indexed(p, n, m), 4)))),
  encoding("0101 101 mmm nnn ttt", ({ m, n, t }) => single((p) => p.set(t, p.load(indexed(p, n, m), 2)))),
  encoding("0101 110 mmm nnn ttt", ({ m, n, t }) => single((p) => p.set(t, p.load(indexed(p, n, m), 1)))),
  encoding("0101 111 mmm nnn ttt", ({ m, n, t }) => single((p) => p.set(t, loadSigned(p, indexed(p, n, m), 2)))),

  // STR, LDR, STRB, LDRB, STRH and LDRH with an immediate offset
  encoding("01100 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.store(p.add(p.get(n), 4 * i), p.get(t), 4))),
  encoding("01101 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.set(t, p.load(p.add(p.get(n), 4 * i), 4)))),
  encoding("01110 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.store(p.add(p.get(n), i), p.get(t), 1))),
  encoding("01111 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.set(t, p.load(p.add(p.get(n), i), 1)))),
  encoding("10000 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.store(p.add(p.get(n), 2 * i), p.get(t), 2))),
  encoding("10001 iiiii nnn ttt", ({ i, n, t }) => single((p) => p.set(t, p.load(p.add(p.get(n), 2 * i), 2)))),

  // STR and LDR on the stack
  encoding("10010 ttt iiiiiiii", ({ t, i }) => single((p) => p.storeStack(stackWord(p, i), 0, p.get(t)))),
  encoding("10011 ttt iiiiiiii", ({ t, i }) => single((p) => p.set(t, p.loadStack(stackWord(p, i), 0)))),

  // PUSH, POP, STM and LDM
  encoding("1011 010 l rrrrrrrr", ({ l, r }) => push(listOf(r | (l << LR)))),
  encoding("1011 110 0 rrrrrrrr", ({ r }) => pop(listOf(r))),
  encoding("1011 110 1 rrrrrrrr", ({ r }) => popAndReturn(listOf(r))),
  encoding("11000 nnn rrrrrrrr", ({ n, r }) => storeMultiple(n, listOf(r))),
  encoding("11001 nnn rrrrrrrr", ({ n, r }) => loadMultiple(n, listOf(r))),
];

function single(execute: (p: Datapath) => void): Behaviour {
  return plain(2, execute);
}

function indexed(p: Datapath, base: number, offset: number): Value {
  return p.add(p.get(base), p.get(offset));
}

function loadSigned(p: Datapath, address: Value, size: AccessSize): Value {
  return signExtend(p, p.load(address, size), 8 * size);
}

function stackWord(p: Datapath, index: number): Value {
  return p.stackWords(p.add(p.get(SP), 4 * index), 1);
}

function listOf(mask: number): number[] {
  return [0, 1, 2, 3, 4, 5, 6, 7, LR].filter((register) => mask & (1 << register));
}

function push(registers: number[]): Behaviour {
  return plain(1 + registers.length, (p) => {
    const words = p.stackWords(p.set(SP, p.subtract(p.get(SP), 4 * registers.length)), registers.length);
    for (let i = 0; i < registers.length; i++) p.storeStack(words, i, p.get(registers[i]));
  });
}

function pop(registers: number[]): Behaviour {
  return plain(1 + registers.length, (p) => popWords(p, registers, registers.length));
}

function popAndReturn(registers: number[]): Behaviour {
  return {
    flow: Flow.Return,
    cycles: 3 + registers.length,
    execute: (p) => thumbTarget(p, p.loadStack(popWords(p, registers, registers.length + 1), registers.length)),
  };
}

function popWords(p: Datapath, registers: number[], count: number): Value {
  const words = p.stackWords(p.get(SP), count);
  for (let i = 0; i < registers.length; i++) p.set(registers[i], p.loadStack(words, i));
  p.set(SP, p.add(p.get(SP), 4 * count));
  return words;
}

function storeMultiple(base: number, registers: number[]): Behaviour {
  return plain(1 + registers.length, (p) => {
    const start = p.get(base);
    for (let i = 0; i < registers.length; i++) p.store(p.add(start, 4 * i), p.get(registers[i]), 4);
    p.set(base, p.add(start, 4 * registers.length));
  });
}

/** A base that is in the list takes its loaded value instead of moving on. */
function loadMultiple(base: number, registers: number[]): Behaviour {
  return plain(1 + registers.length, (p) => {
    const start = p.get(base);
    p.set(base, p.add(start, 4 * registers.length));
    for (let i = 0; i < registers.length; i++) p.set(registers[i], p.load(p.add(start, 4 * i), 4));
  });
}
