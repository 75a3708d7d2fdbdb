// The helpers that a sketch has from Arduino and the library, and that JavaScript lacks.

export function constrain(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Carries a value from one range to another in whole numbers, without limiting it. */
export function map(value: number, fromLow: number, fromHigh: number, toLow: number, toHigh: number): number {
  return Math.trunc(((Math.trunc(value) - fromLow) * (toHigh - toLow)) / (fromHigh - fromLow)) + toLow;
}

/** Brings a value round into the range from 0 up to `limit`, from either side. */
export function wrap(value: number, limit: number): number {
  return ((value % limit) + limit) % limit;
}
