// What the compiler knows of an expression's value. It is a number that is worked out at run time, or one of a list of
// things that exist already. Either way its `code` has no effects, and gives the same however late it is run.

/** Each can hold all that those before it can. In `any`, NaN is `undefined` and an object is 1. */
const KINDS = ["boolean", "int32", "integer", "double", "any"] as const;
export type Kind = (typeof KINDS)[number];
export type WasmType = "i32" | "i64" | "f64";

export interface Scalar {
  readonly kind: Kind;
  readonly code: string;
}

/** `code` gives a place in `options`. With one option, the value is known. */
export interface Choice {
  readonly kind: "choice";
  readonly options: readonly unknown[];
  readonly code: string;
}

export type Value = Scalar | Choice;

/** How much of a value its user looks at. */
export type Want = "effect" | "truth" | "int32" | "value";

/** The end of a block, or the start of a loop. */
export interface Label {
  readonly name: string;
  isUsed: boolean;
}

/** A condition is wanted only to jump if its truth is `sense`. Whatever finds that out may jump at once, and give the opposite. */
export interface Branch {
  readonly label: Label;
  readonly sense: boolean;
}

export type Use = Want | Branch;

export function wantOf(use: Use): Want {
  return typeof use === "string" ? use : "truth";
}

/** An option that cannot occur. */
export const HOLE: unique symbol = Symbol("hole");

/** Leaves the function that is being compiled to JavaScript. The message says what it has that cannot be compiled. */
export class Unsupported extends Error {}

export function known(value: unknown): Choice {
  return { kind: "choice", options: [value], code: i32(0) };
}

export const UNDEFINED: Choice = known(undefined);

export function isKnown(value: Value): boolean {
  return value.kind === "choice" && value.options.length === 1;
}

/** The value, if it is known. */
export function constantOf(value: Value): unknown {
  return value.kind === "choice" && isKnown(value) ? value.options[0] : HOLE;
}

export function i32(value: number): string {
  return `(i32.const ${value})`;
}

export function typeOf(kind: Value["kind"]): WasmType {
  return kind === "integer" ? "i64" : kind === "double" || kind === "any" ? "f64" : "i32";
}

export function widest(...kinds: Kind[]): Kind {
  return KINDS[Math.max(...kinds.map((kind) => KINDS.indexOf(kind)))];
}

export function isWhole(kind: Kind): boolean {
  return typeOf(kind) !== "f64";
}

export function isScalar(option: unknown): option is number | boolean | undefined {
  return typeof option === "number" || typeof option === "boolean" || option === undefined;
}

export function kindOf(option: unknown): Kind {
  if (!isScalar(option)) throw new Unsupported("an object where a number may be");
  if (typeof option !== "number") return option === undefined ? "any" : "boolean";
  if (Object.is(option, option | 0)) return "int32";
  return Number.isSafeInteger(option) && option !== 0 ? "integer" : "double";
}

export function asScalar(value: Value): Scalar {
  if (value.kind !== "choice") return value;
  const constant = constantOf(value);
  const kind = kindOf(constant);
  return { kind, code: literal(kind, Number(constant)) };
}

/** The code for `value` as a `kind` that is at least as wide. */
export function widen(value: Value, kind: Kind): string {
  const { code, kind: from } = asScalar(value);
  if (isKnown(value)) return literal(kind, Number(constantOf(value)));
  const [source, target] = [typeOf(from), typeOf(kind)];
  if (source === target) return code;
  return target === "i64" ? `(i64.extend_i32_s ${code})` : `(f64.convert_${source}_s ${code})`;
}

/** As JavaScript's bitwise operators see it. */
export function toInt32(value: Value): string {
  const { code, kind } = asScalar(value);
  if (isKnown(value)) return i32(Number(constantOf(value)) | 0);
  if (typeOf(kind) === "i32") return code;
  // Adding the difference turns an infinity into NaN, which becomes 0.
  return `(i32.wrap_i64 ${kind === "integer" ? code : `(i64.trunc_sat_f64_s (f64.add ${code} (f64.sub ${code} ${code})))`})`;
}

export function isNonZero({ kind, code }: Scalar): Scalar {
  if (kind === "boolean") return { kind, code };
  const type = typeOf(kind);
  const test = type === "f64" ? `(f64.gt (f64.abs ${code}) (f64.const 0))` : `(${type}.ne ${code} (${type}.const 0))`;
  return { kind: "boolean", code: test };
}

function literal(kind: Kind, number: number): string {
  const digits = Object.is(number, -0) && !isWhole(kind) ? "-0" : String(number);
  return `(${typeOf(kind)}.const ${digits.replace("Infinity", "inf").replace("NaN", "nan")})`;
}
