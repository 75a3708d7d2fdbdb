import { type AccessSize, offsetOf } from "../../memory.ts";
import type { Operations } from "../datapath.ts";
import { Arithmetic } from "../evaluator.ts";
import { type Expression, load, Op, operation, store } from "./wasm-code.ts";

const onConstants = new Arithmetic();

/** The operations, as expressions. Constants are folded by the interpreter's own arithmetic. */
export class Expressions implements Operations {
  add(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Add, onConstants.add, a, b);
  }
  subtract(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Subtract, onConstants.subtract, a, b);
  }
  multiply(a: Expression, b: Expression): Expression {
    return binary(Op.Multiply, onConstants.multiply, a, b);
  }
  and(a: Expression, b: Expression): Expression {
    return binary(Op.And, onConstants.and, a, b);
  }
  or(a: Expression, b: Expression): Expression {
    return binary(Op.Or, onConstants.or, a, b);
  }
  /** Cancels a repeated operand, which makes a signed condition after CMP the comparison itself. */
  xor(a: Expression, b: Expression): Expression {
    if (typeof a !== "number" && a.op === Op.Xor && a.operands[1] === b) return a.operands[0];
    return b === 0 ? a : binary(Op.Xor, onConstants.xor, a, b);
  }
  shiftLeft(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftLeft, onConstants.shiftLeft, a, count);
  }
  shiftRight(a: Expression, count: Expression): Expression {
    return count === 0 ? a : binary(Op.ShiftRight, onConstants.shiftRight, a, count);
  }
  shiftRightSigned(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftRightSigned, onConstants.shiftRightSigned, a, count);
  }
  equal(a: Expression, b: Expression): Expression {
    if (b === 0 && typeof a !== "number" && a.op === Op.Subtract) return this.equal(a.operands[0], a.operands[1]);
    return binary(Op.Equal, onConstants.equal, a, b);
  }
  lessSigned(a: Expression, b: Expression): Expression {
    return binary(Op.LessSigned, onConstants.lessSigned, a, b);
  }
  lessUnsigned(a: Expression, b: Expression): Expression {
    return b === 0 ? 0 : binary(Op.LessUnsigned, onConstants.lessUnsigned, a, b);
  }
  not(bit: Expression): Expression {
    if (typeof bit === "number") return onConstants.not(bit);
    return bit.op === Op.IsZero ? bit.operands[0] : operation(Op.IsZero, bit);
  }
  select(bit: Expression, ifOne: Expression, ifZero: Expression): Expression {
    return typeof bit === "number" ? (bit ? ifOne : ifZero) : operation(Op.Select, ifOne, ifZero, bit);
  }
}

function binary(op: Op, fold: (a: number, b: number) => number, a: Expression, b: Expression): Expression {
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
