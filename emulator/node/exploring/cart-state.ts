import { types } from "node:util";
import { STATE_BYTES } from "../../snapshot/exploring/guide.ts";

/** Reading them all would take longer than a frame. Each variable gets a share, so that a map cannot crowd out a score. */
const VALUES_PER_VARIABLE = 48;
const MAX_DEPTH = 3;
const MAX_HASHED_CHARACTERS = 32;

/**
 * Lays a cart's variables out as if they were RAM: two bytes for each value, at an address that follows from its path.
 * Like an expression, it runs none of the cart's code.
 */
export function layOutVariables(variables: readonly unknown[], target: Uint8Array): void {
  let left = 0;
  const write = (value: unknown, path: number, depth: number): void => {
    left--;
    const number = numberFor(value);
    const address = (path >>> 8) & (STATE_BYTES - 2);
    target[address] ^= number;
    target[address + 1] ^= number >> 8;
    if (typeof value !== "object" || !value || depth === MAX_DEPTH || types.isProxy(value)) return;
    const isList = Array.isArray(value) || types.isTypedArray(value);
    if (isList)
      for (let index = 0; index < value.length && left > 0; index++) write(value[index], mix(path, index), depth + 1);
    else {
      for (const key of Object.keys(value)) {
        if (left > 0) write(Object.getOwnPropertyDescriptor(value, key)?.value, hash(key, path), depth + 1);
      }
    }
  };
  target.fill(0);
  for (const [index, variable] of variables.entries()) {
    left = VALUES_PER_VARIABLE;
    if (typeof variable !== "function") write(variable, mix(1, index), 0);
  }
}

/** A collection counts as its size. */
function numberFor(value: unknown): number {
  if (typeof value === "string") return (hash(value.slice(-MAX_HASHED_CHARACTERS), 0) & 0xff00) | (value.length & 0xff);
  if (typeof value === "number" || typeof value === "boolean") return Math.floor(Number(value));
  if (typeof value !== "object" || !value || types.isProxy(value)) return 0;
  if (Array.isArray(value)) return value.length;
  return types.isMap(value) || types.isSet(value) ? value.size : 1;
}

function hash(text: string, start: number): number {
  let sum = start;
  for (let index = 0; index < text.length; index++) sum = mix(sum, text.charCodeAt(index));
  return sum;
}

function mix(sum: number, item: number): number {
  const product = Math.imul(sum + item + 1, 0x9e3779b1) ^ Math.imul(sum, 0x85ebca6b);
  return product ^ (product >>> 15);
}
