import {
  type AccessSize,
  FLASH_BYTES,
  FLASH_OFFSET,
  isNull,
  NULL_BYTES,
  offsetOf,
  RAM_BYTES,
  RAM_OFFSET,
  RAM_START,
} from "../../../bus/memory.ts";
import type { Operations } from "../../isa/datapath.ts";
import { NUMBERS } from "../../isa/numbers.ts";
import { type Expression, load, Op, operation, store } from "./code.ts";

/** The operations, as expressions. Constants are folded. */
export class Expressions implements Operations<Expression> {
  add(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Add, a, b, NUMBERS.add);
  }
  subtract(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Subtract, a, b, NUMBERS.subtract);
  }
  multiply(a: Expression, b: Expression): Expression {
    return binary(Op.Multiply, a, b, NUMBERS.multiply);
  }
  and(a: Expression, b: Expression): Expression {
    return binary(Op.And, a, b, NUMBERS.and);
  }
  or(a: Expression, b: Expression): Expression {
    return b === 0 ? a : binary(Op.Or, a, b, NUMBERS.or);
  }
  /** Cancels a repeated operand, which makes a signed condition after CMP the comparison itself. */
  xor(a: Expression, b: Expression): Expression {
    if (typeof a !== "number" && a.op === Op.Xor && a.operands[1] === b) return a.operands[0];
    return b === 0 ? a : binary(Op.Xor, a, b, NUMBERS.xor);
  }
  shiftLeft(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftLeft, a, count, NUMBERS.shiftLeft);
  }
  shiftRight(a: Expression, count: Expression): Expression {
    return count === 0 ? a : binary(Op.ShiftRight, a, count, NUMBERS.shiftRight);
  }
  shiftRightSigned(a: Expression, count: Expression): Expression {
    return binary(Op.ShiftRightSigned, a, count, NUMBERS.shiftRightSigned);
  }
  equal(a: Expression, b: Expression): Expression {
    if (b === 0 && typeof a !== "number" && a.op === Op.Subtract) return this.equal(a.operands[0], a.operands[1]);
    return binary(Op.Equal, a, b, NUMBERS.equal);
  }
  lessSigned(a: Expression, b: Expression): Expression {
    return binary(Op.LessSigned, a, b, NUMBERS.lessSigned);
  }
  lessUnsigned(a: Expression, b: Expression): Expression {
    return b === 0 ? 0 : binary(Op.LessUnsigned, a, b, NUMBERS.lessUnsigned);
  }
  not(bit: Expression): Expression {
    if (typeof bit === "number") return bit ^ 1;
    return bit.op === Op.IsZero ? bit.operands[0] : operation(Op.IsZero, bit);
  }
  select(bit: Expression, ifOne: Expression, ifZero: Expression): Expression {
    if (ifOne === ifZero) return ifOne;
    return typeof bit === "number" ? (bit ? ifOne : ifZero) : operation(Op.Select, ifOne, ifZero, bit);
  }
}

function binary(op: Op, a: Expression, b: Expression, fold: (x: number, y: number) => number): Expression {
  return typeof a === "number" && typeof b === "number" ? fold(a, b) : operation(op, a, b);
}

const x = new Expressions();

/** A range of addresses that generated code reaches directly, and where it lies in the memory buffer. */
export interface Area {
  readonly start: number;
  readonly bytes: number;
  readonly offset: number;
}

export const RAM: Area = { start: RAM_START, bytes: RAM_BYTES, offset: RAM_OFFSET };
export const FLASH: Area = { start: 0, bytes: FLASH_BYTES, offset: FLASH_OFFSET };
/** Accesses through a null pointer go a slower way, on which the monitor can hear of them. */
export const FLASH_PAST_NULL: Area = {
  start: NULL_BYTES,
  bytes: FLASH_BYTES - NULL_BYTES,
  offset: FLASH_OFFSET + NULL_BYTES,
};

/** One test for both range and alignment. */
export function isIn(area: Area, address: Expression, size: AccessSize): Expression {
  const distance = distanceInto(area, address);
  if (isAligned(area)) return x.not(x.and(distance, ~(area.bytes - size)));
  // The bits that must be 0 are copied to the top.
  const misalignment = size === 1 ? 0 : x.shiftLeft(distance, 32 - (size >> 1));
  return x.lessUnsigned(x.or(distance, misalignment), area.bytes);
}

/** For an address that lies in the area. */
export function offsetIn(area: Area, address: Expression): Expression {
  return x.add(distanceInto(area, address), area.offset);
}

/** An engine would fold a subtraction into the constants about it, which then no longer fit in an instruction. */
function distanceInto(area: Area, address: Expression): Expression {
  return isAligned(area) ? x.xor(address, area.start) : x.subtract(address, area.start);
}

function isAligned({ start, bytes }: Area): boolean {
  return ((start | bytes) & (bytes - 1)) === 0;
}

/** Where an access goes in the memory buffer, if it is already known to be aligned and direct; else -1. */
export function fixedOffset(address: Expression, size: AccessSize): number {
  return typeof address === "number" && address % size === 0 && !isNull(address) ? offsetOf(address) : -1;
}

/** Reads one of the core words. */
export function loadWord(word: number): Expression {
  return load(4, 4 * word);
}

export function storeWord(word: number, value: Expression): Expression {
  return store(4, 4 * word, value);
}
