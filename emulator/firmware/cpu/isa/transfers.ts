import type { AccessSize } from "../../bus/memory.ts";
import { LR, SP } from "../model/core-words.ts";
import { type Datapath, Flow, type Value } from "./datapath.ts";
import {
  type Encoding,
  type Execute,
  encoding,
  type Fields,
  offsetBy,
  plain,
  type RegisterList,
  signExtend,
  thumbTarget,
} from "./encoding.ts";

/** Loads and stores (ARMv6-M manual, A5.2.4), with the cycle counts of the Cortex-M0+. */
export const TRANSFERS: readonly Encoding[] = [
  // LDR of a literal
  single("01001 ttt iiiiiiii", (p, { t, i }, pc) => p.set(t, p.load(offsetBy(p, p.and(pc, ~3), i, 4), 4))),

  // STR, STRH, STRB, LDRSB, LDR, LDRH, LDRB and LDRSH with a register offset
  single("0101 000 mmm nnn ttt", store(indexed, 4)),
  single("0101 001 mmm nnn ttt", store(indexed, 2)),
  single("0101 010 mmm nnn ttt", store(indexed, 1)),
  single("0101 011 mmm nnn ttt", loadSigned(1)),
  single("0101 100 mmm nnn ttt", load(indexed, 4)),
  single("0101 101 mmm nnn ttt", load(indexed, 2)),
  single("0101 110 mmm nnn ttt", load(indexed, 1)),
  single("0101 111 mmm nnn ttt", loadSigned(2)),

  // STR, LDR, STRB, LDRB, STRH and LDRH with an immediate offset
  single("01100 iiiii nnn ttt", store(immediate, 4)),
  single("01101 iiiii nnn ttt", load(immediate, 4)),
  single("01110 iiiii nnn ttt", store(immediate, 1)),
  single("01111 iiiii nnn ttt", load(immediate, 1)),
  single("10000 iiiii nnn ttt", store(immediate, 2)),
  single("10001 iiiii nnn ttt", load(immediate, 2)),

  // STR and LDR on the stack
  single("10010 ttt iiiiiiii", (p, { t, i }) => p.storeStack(stackWord(p, i), 0, p.get(t))),
  single("10011 ttt iiiiiiii", (p, { t, i }) => p.set(t, p.loadStack(stackWord(p, i), 0))),

  // PUSH and POP, without and with the return address; STM and LDM
  plain("1011 010 0 rrrrrrrr", 1, (p, { r }) => push(p, r, r.bytes)),
  plain("1011 010 1 rrrrrrrr", 2, (p, { r }) => p.storeStack(push(p, r, p.add(r.bytes, 4)), r.bytes, p.get(LR))),
  plain("1011 110 0 rrrrrrrr", 1, (p, { r }) => pop(p, r, r.bytes)),
  encoding("1011 110 1 rrrrrrrr", {
    flow: Flow.Return,
    cycles: 3,
    execute: (p, { r }) => thumbTarget(p, p.loadStack(pop(p, r, p.add(r.bytes, 4)), r.bytes)),
  }),
  plain("11000 nnn rrrrrrrr", 1, storeMultiple),
  plain("11001 nnn rrrrrrrr", 1, loadMultiple),
];

type Addressing = (p: Datapath, fields: Fields, size: AccessSize) => Value;

function single(pattern: string, execute: Execute): Encoding {
  return plain(pattern, 2, execute);
}

function indexed(p: Datapath, { n, m }: Fields): Value {
  return p.add(p.get(n), p.get(m));
}

function immediate(p: Datapath, { n, i }: Fields, size: AccessSize): Value {
  return offsetBy(p, p.get(n), i, size);
}

function store(addressing: Addressing, size: AccessSize): Execute {
  return (p, fields) => p.store(addressing(p, fields, size), p.get(fields.t), size);
}

function load(addressing: Addressing, size: AccessSize): Execute {
  return (p, fields) => p.set(fields.t, p.load(addressing(p, fields, size), size));
}

function loadSigned(size: AccessSize): Execute {
  return (p, fields) => p.set(fields.t, signExtend(p, p.load(indexed(p, fields), size), 8 * size));
}

function stackWord(p: Datapath, index: Value): Value {
  return p.stackWords(offsetBy(p, p.get(SP), index, 4), 4);
}

/** Moves SP down by `bytes`, and returns a handle on those. */
function push(p: Datapath, registers: RegisterList, bytes: Value): Value {
  const words = p.stackWords(p.set(SP, p.subtract(p.get(SP), bytes)), bytes);
  registers.forEach((register, offset) => {
    p.storeStack(words, offset, p.get(register));
  });
  return words;
}

/** Moves SP up by `bytes`, and returns a handle on those. */
function pop(p: Datapath, registers: RegisterList, bytes: Value): Value {
  const words = p.stackWords(p.get(SP), bytes);
  registers.forEach((register, offset) => {
    p.set(register, p.loadStack(words, offset));
  });
  p.set(SP, p.add(p.get(SP), bytes));
  return words;
}

function storeMultiple(p: Datapath, { n, r }: Fields): void {
  const start = p.get(n);
  r.forEach((register, offset) => {
    p.store(p.add(start, offset), p.get(register), 4);
  });
  p.set(n, p.add(start, r.bytes));
}

/** A base that is in the list takes its loaded value instead of moving on. */
function loadMultiple(p: Datapath, { n, r }: Fields): void {
  const start = p.get(n);
  p.set(n, p.add(start, r.bytes));
  r.forEach((register, offset) => {
    p.set(register, p.load(p.add(start, offset), 4));
  });
}
