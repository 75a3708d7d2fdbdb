import type { AccessSize } from "../../bus/memory.ts";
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
import { LR, SP } from "./registers.ts";

/** Loads and stores (ARMv6-M manual, A5.2.4), with the cycle counts of the Cortex-M0+. */
export const TRANSFERS: readonly Encoding[] = [
  // A literal
  single("ldr", "01001 ttt iiiiiiii", (p, { t, i }) => p.set(t, p.load(offsetBy(p, p.and(p.pc(), ~3), i, 4), 4))),

  // With a register offset
  single("str", "0101 000 mmm nnn ttt", store(indexed, 4)),
  single("strh", "0101 001 mmm nnn ttt", store(indexed, 2)),
  single("strb", "0101 010 mmm nnn ttt", store(indexed, 1)),
  single("ldrsb", "0101 011 mmm nnn ttt", loadSigned(1)),
  single("ldr", "0101 100 mmm nnn ttt", load(indexed, 4)),
  single("ldrh", "0101 101 mmm nnn ttt", load(indexed, 2)),
  single("ldrb", "0101 110 mmm nnn ttt", load(indexed, 1)),
  single("ldrsh", "0101 111 mmm nnn ttt", loadSigned(2)),

  // With an immediate offset
  single("str", "01100 iiiii nnn ttt", store(immediate, 4)),
  single("ldr", "01101 iiiii nnn ttt", load(immediate, 4)),
  single("strb", "01110 iiiii nnn ttt", store(immediate, 1)),
  single("ldrb", "01111 iiiii nnn ttt", load(immediate, 1)),
  single("strh", "10000 iiiii nnn ttt", store(immediate, 2)),
  single("ldrh", "10001 iiiii nnn ttt", load(immediate, 2)),

  // On the stack
  single("str", "10010 ttt iiiiiiii", (p, { t, i }) => p.storeStack(stackWord(p, i), 0, p.get(t))),
  single("ldr", "10011 ttt iiiiiiii", (p, { t, i }) => p.set(t, p.loadStack(stackWord(p, i), 0))),

  // Lists of registers. The second PUSH and POP take the return address too.
  plain("push", "1011 010 0 rrrrrrrr", 1, (p, { r }) => push(p, r, r.bytes)),
  plain("push", "1011 010 1 rrrrrrrr", 2, (p, { r }) =>
    p.storeStack(push(p, r, p.add(r.bytes, 4)), r.bytes, p.get(LR)),
  ),
  plain("pop", "1011 110 0 rrrrrrrr", 1, (p, { r }) => pop(p, r, r.bytes)),
  encoding("pop", "1011 110 1 rrrrrrrr", {
    flow: Flow.Return,
    cycles: 3,
    execute: (p, { r }) => thumbTarget(p, p.loadStack(pop(p, r, p.add(r.bytes, 4)), r.bytes)),
  }),
  plain("stm", "11000 nnn rrrrrrrr", 1, storeMultiple),
  plain("ldm", "11001 nnn rrrrrrrr", 1, loadMultiple),
];

type Addressing = (p: Datapath, fields: Fields, size: AccessSize) => Value;

function single(mnemonic: string, pattern: string, execute: Execute): Encoding {
  return plain(mnemonic, pattern, 2, execute);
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
  const top = p.subtract(p.get(SP), bytes);
  p.lowerStack(top);
  const words = p.stackWords(top, bytes);
  p.set(SP, top);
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

/** A base that is in the list takes its loaded value instead of moving on. A fault may find the list partly loaded. */
function loadMultiple(p: Datapath, { n, r }: Fields): void {
  const start = p.get(n);
  r.forEach((register, offset) => {
    p.set(register, p.load(p.add(start, offset), 4));
  });
  p.set(n, p.select(p.and(p.shiftRight(r.mask, n), 1), p.get(n), p.add(start, r.bytes)));
}
