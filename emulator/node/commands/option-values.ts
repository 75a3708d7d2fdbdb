import { InvalidArgumentError } from "commander";

/** A commander parser for whole numbers from `min` to `max`. */
export function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    const value = /^\s*[-+]?\d+\s*$/.test(text) ? Number(text) : Number.NaN;
    if (!(value >= min && value <= max)) throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
    return value;
  };
}

export const frameCount = wholeNumber(1, 2 ** 31 - 1);
export const seed = wholeNumber(0, 2 ** 32 - 1);
