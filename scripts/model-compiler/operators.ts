// JavaScript's arithmetic on scalars. Whole numbers are added in 64 bits, which is the same up to 2⁵³, but for the sign of 0.
import {
  asScalar,
  constantOf,
  i32,
  isKnown,
  isWhole,
  type Kind,
  known,
  toInt32,
  typeOf,
  Unsupported,
  type Value,
  type Want,
  widen,
  widest,
} from "./values.ts";

const BITWISE: Record<string, string> = {
  "&": "and",
  "|": "or",
  "^": "xor",
  "<<": "shl",
  ">>": "shr_s",
  ">>>": "shr_u",
};
const ARITHMETIC: Record<string, string> = { "+": "add", "-": "sub", "*": "mul" };
const ORDER: Record<string, string> = { "<": "lt", "<=": "le", ">": "gt", ">=": "ge" };

export function isBitwise(operator: string): boolean {
  return operator in BITWISE;
}

export function binary(operator: string, a: Value, b: Value, want: Want = "value"): Value {
  const kind = commonKind(a, b);
  if (isKnown(a) && isKnown(b)) {
    return known(new Function("a", "b", `return a ${operator} b`)(constantOf(a), constantOf(b)));
  }
  if (operator in BITWISE) {
    const code = `(i32.${BITWISE[operator]} ${toInt32(a)} ${toInt32(b)})`;
    if (operator !== ">>>" || want === "int32" || Number(String(constantOf(b))) & 31) return { kind: "int32", code };
    return { kind: "integer", code: `(i64.extend_i32_u ${code})` };
  }
  if (operator in ARITHMETIC) {
    if (!isWhole(kind)) return apply(ARITHMETIC[operator], "double", a, b);
    if (want !== "int32") return apply(ARITHMETIC[operator], "integer", a, b);
    return { kind: "int32", code: `(i32.${ARITHMETIC[operator]} ${toInt32(a)} ${toInt32(b)})` };
  }
  if (operator in ORDER) return compare(ORDER[operator] + (isWhole(kind) ? "_s" : ""), a, b);
  if (operator === "/") return apply("div", "double", a, b);
  if (operator === "%" && isWhole(kind)) return apply("rem_s", kind, a, b);
  throw new Unsupported(`this use of ${operator}`);
}

export function compare(name: string, a: Value, b: Value): Value {
  return { kind: "boolean", code: apply(name, commonKind(a, b), a, b).code };
}

export function not(truth: Value): Value {
  return isKnown(truth) ? known(!constantOf(truth)) : { kind: "boolean", code: `(i32.eqz ${truth.code})` };
}

/** The built-in functions that are compiled. Their arguments may be written out twice. */
export const BUILT_INS = new Map<unknown, (...args: Value[]) => Value>([
  [Number, (x) => ({ kind: commonKind(x, x), code: widen(x, commonKind(x, x)) })],
  [Math.min, (...args) => args.reduce((a, b) => extreme("min", "<", a, b))],
  [Math.max, (...args) => args.reduce((a, b) => extreme("max", ">", a, b))],
  [Math.abs, (x) => extreme("max", ">", x, binary("-", known(0), x))],
  [Math.floor, (x) => round("floor", x)],
  [Math.round, (x) => round("floor", isWhole(asScalar(x).kind) ? x : binary("+", x, known(0.5)))],
  [Math.ceil, (x) => round("ceil", x)],
  [Math.clz32, (x) => ({ kind: "int32", code: `(i32.clz ${toInt32(x)})` })],
  [Math.imul, (a, b) => ({ kind: "int32", code: `(i32.mul ${toInt32(a)} ${toInt32(b)})` })],
]);

/** `base` plus `index` times `stride`, as an i32. */
export function scaled(index: string, stride: number, base: string): string {
  const offset = stride === 1 ? index : `(i32.mul ${index} ${i32(stride)})`;
  return base === i32(0) ? offset : `(i32.add ${offset} ${base})`;
}

function extreme(name: string, order: string, a: Value, b: Value): Value {
  const kind = commonKind(a, b);
  if (!isWhole(kind)) return apply(name, "double", a, b);
  return { kind, code: `(select ${widen(a, kind)} ${widen(b, kind)} ${toInt32(binary(order, a, b))})` };
}

function round(name: string, x: Value): Value {
  return isWhole(asScalar(x).kind) ? x : apply(name, "double", x);
}

function commonKind(a: Value, b: Value): Kind {
  return widest("int32", asScalar(a).kind, asScalar(b).kind);
}

function apply(name: string, kind: Kind, ...operands: Value[]): Value {
  return { kind, code: `(${typeOf(kind)}.${name} ${operands.map((operand) => widen(operand, kind)).join(" ")})` };
}
