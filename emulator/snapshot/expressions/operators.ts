// One arithmetic for both kinds of game: numbers are JavaScript's, and true and false count as 1 and 0, as in C.
import { Absent, formatValue, isStructure, isTrue, Unreadable, type Value } from "./values.ts";

type Present = Exclude<Value, Absent>;
type Binary = (left: Present, right: Present) => Value;

export const ORDERINGS: readonly string[] = ["<", "<=", ">", ">="];

const BY_ZERO = new Absent("it divides by zero");
const NULL_OPERAND = new Absent("it calculates with null");

/** All but `&&` and `||`, which need not look at their right side. */
export const BINARY_OPERATORS: Record<string, Binary> = {
  "==": areEqual,
  "!=": (left, right) => !areEqual(left, right),
  "<": numeric((a, b) => a < b),
  "<=": numeric((a, b) => a <= b),
  ">": numeric((a, b) => a > b),
  ">=": numeric((a, b) => a >= b),
  "+": numeric((a, b) => a + b),
  "-": numeric((a, b) => a - b),
  "*": numeric((a, b) => a * b),
  "/": numeric((a, b) => (b === 0 ? BY_ZERO : a / b)),
  "%": numeric((a, b) => (b === 0 ? BY_ZERO : a % b)),
  "&": bitwise((a, b) => a & b),
  "|": bitwise((a, b) => a | b),
  "^": bitwise((a, b) => a ^ b),
  "<<": bitwise((a, b) => a << b),
  ">>": numeric((a, b) => (a < 0 ? a >> b : a >>> b)),
};

export const UNARY_OPERATORS: Record<string, (operand: Present) => Value> = {
  "!": (operand) => !isTrue(operand),
  "-": (operand) => BINARY_OPERATORS["-"](0, operand),
  "+": (operand) => BINARY_OPERATORS["+"](0, operand),
  "~": (operand) => BINARY_OPERATORS["^"](-1, operand),
};

/** A text of one character counts as its code, so that C's `'a'` works. */
export function numberOf(value: Present): number | undefined {
  if (typeof value === "number") return value;
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "string") return value.length === 1 ? value.charCodeAt(0) : undefined;
  return value?.number;
}

function numeric(calculate: (left: number, right: number) => Value): Binary {
  return (left, right) => {
    if (left === null || right === null) return NULL_OPERAND;
    const a = numberOf(left);
    const b = numberOf(right);
    if (a !== undefined && b !== undefined) return calculate(a, b);
    throw new Unreadable(`needs numbers, and ${formatValue(a === undefined ? left : right)} is not one.`);
  };
}

/** Unsigned unless an operand is negative, so that the top bit of a `uint32_t` can be tested. */
function bitwise(calculate: (left: number, right: number) => number): Binary {
  return numeric((a, b) => (a < 0 || b < 0 ? calculate(a, b) : calculate(a, b) >>> 0));
}

function areEqual(left: Present, right: Present): boolean {
  if (left === right) return true;
  if (left === null || right === null) return isNullPointer(left ?? right);
  if (typeof left === "string") return isText(right, left);
  if (typeof right === "string") return isText(left, right);
  const number = numberOf(left);
  if (number !== undefined) return number === numberOf(right);
  return isStructure(left) && isStructure(right) && left.identity === right.identity;
}

function isNullPointer(value: Present): boolean {
  return isStructure(value) && value.number === 0 && value.label === undefined;
}

function isText(value: Present, text: string): boolean {
  if (isStructure(value)) return (value.label ?? value.text?.()) === text;
  return typeof value === "number" && value === numberOf(text);
}
