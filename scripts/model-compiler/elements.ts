// Reads and writes of arrays. A plain array is a constant, and a typed one moves into memory if it is not there already.
// An index that is computed must be in range, or the code traps.
import { possibleOptions } from "./choices.ts";
import type { Context, Pass } from "./context.ts";
import { fixedPart, readField } from "./fields.ts";
import type { NumberArray } from "./layout.ts";
import { scaled } from "./operators.ts";
import {
  type Choice,
  constantOf,
  HOLE,
  i32,
  isKnown,
  type Kind,
  toInt32,
  Unsupported,
  type Value,
  widen,
} from "./values.ts";

interface ElementType {
  readonly kind: Kind;
  readonly bytes: number;
  readonly load: string;
  readonly store: string;
}

const ELEMENT_TYPES = new Map<unknown, ElementType>([
  [Uint8Array, { kind: "int32", bytes: 1, load: "i32.load8_u", store: "i32.store8" }],
  [Uint16Array, { kind: "int32", bytes: 2, load: "i32.load16_u", store: "i32.store16" }],
  [Int32Array, { kind: "int32", bytes: 4, load: "i32.load", store: "i32.store" }],
  [Float64Array, { kind: "double", bytes: 8, load: "f64.load", store: "f64.store" }],
]);

export function holdsTypedArrays(value: Value): value is Choice {
  return value.kind === "choice" && value.options.some(ArrayBuffer.isView);
}

export function holdsFractions(arrays: Choice): boolean {
  return elementTypeOf(arrays).kind === "double";
}

export function readElement(context: Context, arrays: Choice, index: Value): Value {
  if (!holdsTypedArrays(arrays)) return readPlainElement(context, arrays, index);
  const { kind, load } = elementTypeOf(arrays);
  return context.body.capture({ kind, code: `(${load} ${locate(context, arrays, index)})` });
}

export function writeElement(context: Context, arrays: Choice, index: Value, value: Value): void {
  const { kind, store } = elementTypeOf(arrays);
  refuseConstants(context, arrays);
  const address = locate(context, arrays, index);
  context.body.emit(`(${store} ${address} ${kind === "double" ? widen(value, kind) : toInt32(value)})`);
}

/** `target.set(source.subarray(start, end), at)`, for bytes. */
export function copyBytes(context: Context, target: Choice, at: Value, source: Choice, start: Value, end: Value): void {
  refuseConstants(context, target);
  const count = countBetween(context, start, end);
  const [to, from] = [locateBytes(context, target, at, count), locateBytes(context, source, start, count)];
  context.body.emit(`(memory.copy ${to} ${from} ${count})`);
}

export function fillBytes(context: Context, target: Choice, value: Value, start: Value, end: Value): void {
  refuseConstants(context, target);
  const count = countBetween(context, start, end);
  context.body.emit(`(memory.fill ${locateBytes(context, target, start, count)} ${toInt32(value)} ${count})`);
}

/** The options are the elements of all the arrays in a row. */
function readPlainElement(context: Context, arrays: Choice, index: Value): Value {
  if (isKnown(index)) return readField(context, arrays, String(constantOf(index)));
  const options: unknown[] = [];
  const starts = arrays.options.map((array) => {
    if (array === HOLE) return undefined;
    if (!Array.isArray(array)) throw new Unsupported("it computes a property's name");
    const length = fixedPart(context, array, "length") as number;
    return options.push(...Array.from(array)) - length;
  });
  const code = scaled(checkedIndex(context, arrays, index), 1, context.layout.lookUp(arrays.code, starts));
  return context.body.hold(context.choices.choose(options, code));
}

function locate(context: Context, arrays: Choice, index: Value): string {
  const { bytes } = elementTypeOf(arrays);
  const place = constantOf(index);
  const all = possibleOptions(arrays) as NumberArray[];
  if (typeof place === "number" && all.every((array) => place in array)) return startOf(context, arrays, place * bytes);
  // The engine checks an address in the whole memory.
  if (all.every(({ byteLength }) => byteLength === context.model.buffer.byteLength)) {
    return scaled(toInt32(index), bytes, i32(0));
  }
  return scaled(checkedIndex(context, arrays, index), bytes, startOf(context, arrays, 0));
}

function checkedIndex(context: Context, arrays: Choice, index: Value): string {
  const { code } = context.body.hold({ kind: "int32", code: toInt32(index) });
  context.body.trapIf(`(i32.ge_u ${code} ${lengthOf(context, arrays)})`);
  return code;
}

function countBetween({ body }: Context, start: Value, end: Value): string {
  return body.hold({ kind: "int32", code: `(i32.sub ${toInt32(end)} ${toInt32(start)})` }).code;
}

function locateBytes(context: Context, arrays: Choice, start: Value, count: string): string {
  if (elementTypeOf(arrays).bytes !== 1) throw new Unsupported("it copies or fills other than bytes");
  const end = `(i64.add (i64.extend_i32_u ${toInt32(start)}) (i64.extend_i32_u ${count}))`;
  context.body.trapIf(`(i64.gt_u ${end} (i64.extend_i32_u ${lengthOf(context, arrays)}))`);
  return scaled(toInt32(start), 1, startOf(context, arrays, 0));
}

function lengthOf({ layout }: Pass, { options, code }: Choice): string {
  return layout.lookUp(
    code,
    options.map((array) => (array === HOLE ? undefined : (array as NumberArray).length)),
  );
}

function startOf(pass: Pass, { options, code }: Choice, offset: number): string {
  return pass.layout.lookUp(
    code,
    options.map((array) => (array === HOLE ? undefined : addressOf(pass, array as NumberArray) + offset)),
  );
}

function addressOf({ model, graph, shared, layout }: Pass, array: NumberArray): number {
  if (array.buffer === model.buffer) return array.byteOffset;
  if (shared.has(array)) return layout.addConstant(array);
  const views = graph.viewsLike(array);
  if (!graph.has(array) || views.some(({ byteLength }) => byteLength !== array.buffer.byteLength)) {
    throw new Unsupported("an array that cannot move");
  }
  return layout.addCell(graph.holdersOf(views[0])[0], "array", array.byteLength);
}

function refuseConstants({ shared }: Pass, { options }: Choice): void {
  if (options.some((array) => shared.has(array))) throw new Unsupported("it writes to an array that all models share");
}

function elementTypeOf(arrays: Choice): ElementType {
  const [type, ...others] = new Set(possibleOptions(arrays).map((array) => ELEMENT_TYPES.get(array?.constructor)));
  if (type === undefined || others.length > 0) throw new Unsupported("this kind of array");
  return type;
}
