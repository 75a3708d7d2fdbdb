// Reads and writes of properties. Each is one of three things:
//
// - A cell: a number or a boolean that may change. It moves into memory, and JavaScript gets an accessor for it.
// - A reference: it holds an object that may change, or nothing as yet. It can only be tested, or called in JavaScript.
// - A constant: all else. That is how objects vanish from the compiled code.
import { Reference } from "./choices.ts";
import type { Context, Pass } from "./context.ts";
import type { CellKind } from "./layout.ts";
import { isObject } from "./object-graph.ts";
import { asScalar, type Choice, HOLE, isWhole, kindOf, typeOf, Unsupported, type Value, widen } from "./values.ts";

type Scalars = Extract<CellKind, "boolean" | "integer" | "double">;

const references = new WeakMap<Pass["layout"], Map<number, Reference>>();

/** The owners of a property. Reading one of `undefined` would have thrown, so that is a hole. */
export function ownersIn(value: Value): Choice {
  if (value.kind !== "choice") throw new Unsupported("it looks inside what JavaScript has returned");
  return { ...value, options: value.options.map((option) => option ?? HOLE) };
}

/** A typed array's getters give constants. */
export function isGetter(owner: unknown, key: string): boolean {
  return !ArrayBuffer.isView(owner) && descriptorOf(owner, key)?.get !== undefined;
}

export function descriptorOf(owner: unknown, key: string): PropertyDescriptor | undefined {
  if (!isObject(owner)) return undefined;
  return Object.getOwnPropertyDescriptor(owner, key) ?? descriptorOf(Object.getPrototypeOf(owner), key);
}

export function readField(context: Context, owners: Choice, key: string): Value {
  const cells = locateCells(context, owners, key);
  if (cells) return context.body.capture({ kind: cells.kind, code: `(${typeOf(cells.kind)}.load ${cells.address})` });
  const options = owners.options.map((owner) => (owner === HOLE ? HOLE : fixedPart(context, owner, key)));
  return context.choices.choose(options, owners.code);
}

export function writeField(context: Context, owners: Choice, key: string, value: Value): void {
  const { body, choices, lessons } = context;
  const cells = locateCells(context, owners, key);
  if (cells === undefined) throw new Unsupported(`it assigns to ${key}`);
  // A cell cannot hold `undefined`.
  if (asScalar(value).kind === "any") body.trapIf(`(i32.eqz ${asScalar(choices.isDefined(value)).code})`);
  const { kind, address } = cells;
  if (kind === "integer" && !isWhole(asScalar(value).kind)) {
    for (const owner of owners.options.filter(isObject)) lessons.learn(lessons.doubles, fieldName(owner, key), true);
  } else {
    const code = widen(kind === "boolean" ? choices.truthOf(value) : value, kind);
    body.emit(`(${typeOf(kind)}.store ${address} ${code})`);
  }
}

/** What a property that is no cell holds, or a `Reference` to it. */
export function fixedPart(pass: Pass, owner: unknown, key: string): unknown {
  const { model, graph, shared, layout, glue } = pass;
  if (!isObject(owner) || owner instanceof Reference) throw new Unsupported(`it reads ${key} of what is not fixed`);
  if (isGetter(owner, key)) throw new Unsupported(`it calls what the getter ${key} gives`);
  if (Array.isArray(owner) && !graph.has(owner) && !shared.has(owner)) {
    throw new Unsupported("it reads an array that no property holds");
  }
  const held = Reflect.get(owner, key);
  if (!mayChange(pass, owner, key)) {
    if (graph.has(owner) && !shared.has(owner) && isOwnField(owner, key)) glue.fix(owner, key);
    return held;
  }
  if (!graph.has(owner)) throw new Unsupported(`it reads ${key} of an object that no property holds`);
  const isGenerated = model.generatedFunctions.includes(key);
  const address = layout.addCell({ owner, key }, isGenerated ? "generated" : "presence");
  const known = references.get(layout) ?? new Map<number, Reference>();
  references.set(layout, known);
  if (!known.has(address)) {
    known.set(address, new Reference(owner, key, address));
    if (isGenerated) glue.slots.push(known.get(address) as Reference);
  }
  return known.get(address);
}

/** Undefined unless the property is a cell. */
function locateCells(pass: Pass, owners: Choice, key: string): { kind: Scalars; address: string } | undefined {
  const kinds = new Set(owners.options.filter(isObject).map((owner) => cellKind(pass, owner, key)));
  if (kinds.size > 1) throw new Unsupported(`${key} is of several kinds`);
  const [kind] = kinds;
  if (kind === undefined) return undefined;
  const addresses = owners.options.map((owner) =>
    isObject(owner) ? pass.layout.addCell({ owner, key }, kind) : undefined,
  );
  return { kind, address: pass.layout.lookUp(owners.code, addresses) };
}

function cellKind(pass: Pass, owner: object, key: string): Scalars | undefined {
  const held = descriptorOf(owner, key)?.value;
  if (owner instanceof Reference || !pass.graph.has(owner) || !mayChange(pass, owner, key)) return undefined;
  if (typeof held !== "number") return typeof held === "boolean" ? "boolean" : undefined;
  return isWhole(kindOf(held)) && !pass.lessons.doubles.has(fieldName(owner, key)) ? "integer" : "double";
}

/** Where this is wrong, the linked model refuses the assignment: see `Glue.fix`. */
function mayChange({ model, shared }: Pass, owner: object, key: string): boolean {
  const isFixed = shared.has(owner) || Array.isArray(owner) || owner === Number || owner === Math;
  if (isFixed || !isOwnField(owner, key)) return false;
  const held = Reflect.get(owner, key);
  // A plain object's numbers may be restored from a checkpoint, and a boolean or an absence may come from an option.
  if (typeof held === "number") return owner.constructor === Object || model.source.isAssigned(owner, key, true);
  const isUnset = held === undefined && key in owner;
  return isUnset || typeof held === "boolean" || model.source.isAssigned(owner, key, false);
}

/** One that is missing counts, since it may be added. */
function isOwnField(owner: object, key: string): boolean {
  return (Object.hasOwn(owner, key) || !(key in owner)) && !ArrayBuffer.isView(owner);
}

function fieldName(owner: object, key: string): string {
  return `${key} of ${Object.keys(owner)}`;
}
