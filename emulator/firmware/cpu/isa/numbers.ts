import type { Operations } from "./datapath.ts";

/** The operations on plain numbers, by which a formula that is written for any datapath gives a number. */
export const NUMBERS: Operations<number> = {
  add: (a, b) => (a + b) | 0,
  subtract: (a, b) => (a - b) | 0,
  multiply: (a, b) => Math.imul(a, b),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  shiftLeft: (a, count) => a << count,
  shiftRight: (a, count) => (a >>> count) | 0,
  shiftRightSigned: (a, count) => a >> count,
  equal: (a, b) => Number(a === b),
  lessSigned: (a, b) => Number(a < b),
  lessUnsigned: (a, b) => Number(a >>> 0 < b >>> 0),
  not: (bit) => bit ^ 1,
  select: (bit, ifOne, ifZero) => (bit ? ifOne : ifZero),
};
