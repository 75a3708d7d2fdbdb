import { type AccessSize, offsetOf } from "../../../bus/memory.ts";
import type { Operations } from "../../isa/datapath.ts";
import { type Expression, load, Op, operation, store } from "./code.ts";

/** The operations, as expressions. Constants are folded. */
export class Expressions implements Operations {
  add(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Add, a, b, (x, y) => (x + y) | 0);
  }
  subtract(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Subtract, a, b, (x, y) => (x - y) | 0);
  }
  multiply(a: Expression, b: Expression): Expression {
    return binary(Op.Multiply, a, b, (x, y) => Math.imul(x, y));
  }
  and(a: Expression, b: Expression): Expression {
    return binary(Op.And, a, b, (x, y) => x & y);
  }
  or(a: Expression, b: Expression): Expression {
    return binary(Op.Or, a, b, (x, y) => x | y);
  }
  /** Cancels a repeated operand, which makes a signed condition after CMP the comparison itself. */
  xor(a: Expression, b: Expression): Expression {
    if (typeof a !== "number" && a.op === Op.Xor && a.operands[1] === b) return a.operands[0];
    return b === 0 ? a : binary(Op.Xor, a, b, (x, y) => x ^ y);
  }
  shiftLeft(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftLeft, a, count, (x, y) => x << y);
  }
  shiftRight(a: Expression, count: Expression): Expression {
    return count === 0 ? a : binary(Op.ShiftRight, a, count, (x, y) => (x >>> y) | 0);
  }
  shiftRightSigned(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftRightSigned, a, count, (x, y) => x >> y);
  }
  equal(a: Expression, b: Expression): Expression {
    if (b === 0 && typeof a !== "number" && a.op === Op.Subtract) return this.equal(a.operands[0], a.operands[1]);
    return binary(Op.Equal, a, b, (x, y) => Number(x === y));
  }
  lessSigned(a: Expression, b: Expression): Expression {
    return binary(Op.LessSigned, a, b, (x, y) => Number(x < y));
  }
  lessUnsigned(a: Expression, b: Expression): Expression {
    return b === 0 ? 0 : binary(Op.LessUnsigned, a, b, (x, y) => Number(x >>> 0 < y >>> 0));
  }
  not(bit: Expression): Expression {
    if (typeof bit === "number") return bit ^ 1;
    return bit.op === Op.IsZero ? bit.operands[0] : operation(Op.IsZero, bit);
  }
  select(bit: Expression, ifOne: Expression, ifZero: Expression): Expression {
    return typeof bit === "number" ? (bit ? ifOne : ifZero) : operation(Op.Select, ifOne, ifZero, bit);
  }
}

function binary(op: Op, a: Expression, b: Expression, fold: (x: number, y: number) => number): Expression {
  return typeof a === "number" && typeof b === "number" ? fold(a, b) : operation(op, a, b);
}

/** Where an access goes in the memory buffer, if it is already known to be aligned and in RAM or flash; else -1. */
export function fixedOffset(address: Expression, size: AccessSize): number {
  return typeof address === "number" && address % size === 0 ? offsetOf(address) : -1;
}

/** One test for both range and alignment. `bytes` is a power of two. */
export function isWithin(place: Expression, bytes: number, size: AccessSize): Expression {
  return operation(Op.IsZero, operation(Op.And, place, ~(bytes - size)));
}

/** Reads one of the core words. */
export function loadWord(word: number): Expression {
  return load(4, 4 * word);
}

export function storeWord(word: number, value: Expression): Expression {
  return store(4, 4 * word, value);
}
