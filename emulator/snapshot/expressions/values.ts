import { InputError } from "../../board/errors.ts";

/** What an expression gives. A cart's `undefined` is null here. */
export type Value = number | boolean | string | null | Structure | Absent;

/** A value that does not exist at this moment, though it may at another: a member of null, an item past the end. */
export class Absent {
  constructor(readonly reason: string) {}
}

/** Anything of a game's that is more than a number or a text: an object, an array, a pointer or an enum's value. */
export interface Structure {
  /** Equal for two views of one thing. */
  readonly identity: unknown;
  /** What it stands for in arithmetic: an enum's number, or a pointer's address. */
  readonly number?: number;
  /** An enum value's name. */
  readonly label?: string;
  /** How many items it has, if it is a list. */
  readonly length?: number;
  /** Its bytes as a C string, if it can be read as one. */
  text?(): string | undefined;
  /** Whether it is meant as text, and should be shown so. */
  readonly isText?: boolean;
  memberNames(): string[];
  /** Nothing, if it has no such member. */
  member(name: string): Value | undefined;
  /** Nothing, if it cannot be indexed so. */
  item(key: number | string): Value | undefined;
}

/** What was read cannot be used in an expression. The message follows its name. */
export class Unreadable extends InputError {}

const MAX_SHOWN_ITEMS = 8;
const MAX_SHOWN_TEXT = 80;
const MAX_SHOWN_DEPTH = 2;
const MAX_COPIED_DEPTH = 32;

export function isStructure(value: Value): value is Structure {
  return typeof value === "object" && value !== null && !(value instanceof Absent);
}

export function isTrue(value: Exclude<Value, Absent>): boolean {
  return isStructure(value) ? value.number !== 0 : Boolean(value);
}

export function pastTheEnd(index: number, length: number): Absent {
  return new Absent(`there is no item ${index} in a list of ${length}`);
}

/** Bytes up to the first zero, as UTF-8. */
export function cString(bytes: Uint8Array): string {
  const end = bytes.indexOf(0);
  return new TextDecoder().decode(end < 0 ? bytes : bytes.subarray(0, end));
}

/** A value on one short line, such as `{ x: 3, mode: TITLE (0) }`. */
export function formatValue(value: Value, depth: number = 0): string {
  if (value instanceof Absent) return depth > 0 ? "?" : `not there: ${value.reason}`;
  if (typeof value === "string") {
    return JSON.stringify(value.length > MAX_SHOWN_TEXT ? `${value.slice(0, MAX_SHOWN_TEXT)}…` : value);
  }
  if (!isStructure(value)) return String(value);
  const { label, number, length } = value;
  if (label !== undefined) return `${label} (${number})`;
  const text = value.isText ? value.text?.() : undefined;
  if (text !== undefined) return formatValue(text);
  if (number !== undefined) return number === 0 ? "null" : `0x${number.toString(16)}`;
  const count = depth < MAX_SHOWN_DEPTH ? MAX_SHOWN_ITEMS : 0;
  const parts = entriesOf(value, count).map(
    ([key, part]) => (length === undefined ? `${key}: ` : "") + formatValue(part, depth + 1),
  );
  if ((length ?? value.memberNames().length) > count) parts.push("…");
  return length === undefined ? `{ ${parts.join(", ")} }` : `[${parts.join(", ")}]`;
}

/** A copy as ordinary JavaScript data. An enum's value or a pointer is its number, and C's text a string. */
export function plainValue(value: Value, copies: Map<unknown, unknown> = new Map(), depth: number = 0): unknown {
  if (value instanceof Absent) return undefined;
  if (!isStructure(value)) return value;
  const simple = (value.isText ? value.text?.() : undefined) ?? value.number;
  if (simple !== undefined || depth > MAX_COPIED_DEPTH) return simple;
  if (copies.has(value.identity)) return copies.get(value.identity);
  const copy = value.length === undefined ? {} : [];
  copies.set(value.identity, copy);
  for (const [key, part] of entriesOf(value, Infinity)) {
    const plain = plainValue(part, copies, depth + 1);
    Object.defineProperty(copy, key, { value: plain, enumerable: true, writable: true, configurable: true });
  }
  return copy;
}

/** The first items of a list, or the first members of anything else that can be read. */
function entriesOf(structure: Structure, count: number): [number | string, Value][] {
  const { length } = structure;
  const keys =
    length === undefined
      ? structure.memberNames().slice(0, count)
      : Array.from({ length: Math.min(length, count) }, (_, index) => index);
  return keys.flatMap((key): [number | string, Value][] => {
    try {
      return [[key, (typeof key === "number" ? structure.item(key) : structure.member(key)) ?? null]];
    } catch (error) {
      if (error instanceof Unreadable) return [];
      throw error;
    }
  });
}
