import { exp, expm1, log, log1p } from "./powers.ts";

/** From here on exp(−x) is lost beside exp(x). */
const LARGE = 22;
/** From here on 1 is lost beside x². */
const HUGE = 1e9;

/** exp(x) / 2, without overflowing before the result does. */
function halfExp(x: number): number {
  const root = exp(x / 2);
  return (root / 2) * root;
}

export function sinh(x: number): number {
  if (x < 0) return -sinh(-x);
  const grown = expm1(x);
  return x > LARGE ? halfExp(x) : (grown + grown / (grown + 1)) / 2;
}

export function cosh(x: number): number {
  return Math.abs(x) > LARGE ? halfExp(Math.abs(x)) : (exp(x) + exp(-x)) / 2;
}

export function tanh(x: number): number {
  if (Math.abs(x) > LARGE) return Math.sign(x);
  const grown = expm1(2 * x);
  return grown / (grown + 2);
}

export function asinh(x: number): number {
  if (x <= 0) return x === 0 ? x : -asinh(-x);
  return x > HUGE ? log(x) + Math.LN2 : log1p(x + (x * x) / (1 + Math.sqrt(1 + x * x)));
}

export function acosh(x: number): number {
  if (x < 1) return Number.NaN;
  return x > HUGE ? log(x) + Math.LN2 : log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
}

export function atanh(x: number): number {
  return x < 0 ? -atanh(-x) : log1p((2 * x) / (1 - x)) / 2;
}
