/** A part of the machine. Its `state` holds only numbers, booleans, strings, typed arrays, arrays and plain objects. */
export interface Stateful {
  readonly state: object;
}

export type StatefulParts = Readonly<Record<string, Stateful>>;
/** Copies of their states, under the same names. */
export type SavedStates = Readonly<Record<string, object>>;

type Fields = Record<string, unknown>;

/** The states themselves, to serve as the state of what holds those parts. */
export function statesOf(parts: StatefulParts): Record<string, object> {
  return Object.fromEntries(Object.entries(parts).map(([name, { state }]) => [name, state]));
}

export function saveStates(parts: StatefulParts): SavedStates {
  return copyOf(statesOf(parts)) as SavedStates;
}

/** Restores in place, so that views of a part's arrays, and references to them, stay good. */
export function restoreStates(parts: StatefulParts, saved: SavedStates): void {
  restored(statesOf(parts), saved);
}

/** Unlike `structuredClone`, copies only the part of a buffer that a typed array shows. */
function copyOf(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (isTypedArray(value)) return value.slice();
  if (Array.isArray(value)) return value.map(copyOf);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyOf(field)]));
}

function restored(current: unknown, saved: unknown): unknown {
  if (!isObject(current) || !isObject(saved)) return copyOf(saved);
  if (isTypedArray(current) && isTypedArray(saved)) {
    if (current.length !== saved.length) return saved.slice();
    current.set(saved);
    return current;
  }
  if (Array.isArray(current) && Array.isArray(saved)) current.length = saved.length;
  for (const key of Object.keys(saved)) {
    const field = restored(current[key], saved[key]);
    // One that holds an object may be read-only.
    if (!isObject(field) || field !== current[key]) current[key] = field;
  }
  return current;
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null;
}

function isTypedArray(value: unknown): value is Uint8Array {
  return ArrayBuffer.isView(value);
}
