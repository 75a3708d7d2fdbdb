/** What a C `int16_t` makes of a number. NaN and the infinities give 0. */
export function int16(value: number): number {
  return (value << 16) >> 16;
}

export function constrain(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(value, high));
}

/** Brings a value round into the range from 0 up to `limit`, from either side. */
export function wrap(value: number, limit: number): number {
  return ((value % limit) + limit) % limit;
}

/** Arduino's `map`: carries a value from one range to another in whole numbers, without limiting it. */
export function map(value: number, fromLow: number, fromHigh: number, toLow: number, toHigh: number): number {
  return Math.trunc(((Math.trunc(value) - fromLow) * (toHigh - toLow)) / (fromHigh - fromLow)) + toLow;
}
