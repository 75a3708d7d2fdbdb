import { evaluate, exactProduct, factorial, isSpecial, series } from "./arithmetic.ts";

const HALF_PI = Math.PI / 2;
/** What the double nearest to π/2 falls short by. */
const HALF_PI_REST = 6.123233995736766e-17;
/** Beyond this a count of quarter turns is no longer exact, and only the sameness of the answer is kept. */
const HUGE_ANGLE = 1e14;

const alternating = (n: number): number => (n % 2 ? 1 : -1);
// Each series is in x², and leaves out its leading term.
const SINE = series(8, (n) => alternating(n) / factorial(2 * n + 3));
const COSINE = series(9, (n) => alternating(n) / factorial(2 * n + 2));
const ARCTANGENT = series(21, (n) => alternating(n) / (2 * n + 3));

/** The sine of `angle` plus some quarter turns. */
function turnedSine(angle: number, quarterTurns: number): number {
  const x = Math.abs(angle) < HUGE_ANGLE ? angle : angle % (2 * Math.PI);
  const quarters = Math.round(x / HALF_PI);
  const turned = exactProduct(quarters, HALF_PI);
  const rest = x - turned.high - turned.low - quarters * HALF_PI_REST;
  const square = rest * rest;
  const quadrant = quarters + quarterTurns;
  const value = quadrant & 1 ? 1 + square * evaluate(COSINE, square) : rest + rest * square * evaluate(SINE, square);
  return quadrant & 2 ? -value : value;
}

export function sin(x: number): number {
  return x === 0 ? x : turnedSine(x, 0);
}

export function cos(x: number): number {
  return turnedSine(x, 1);
}

export function tan(x: number): number {
  return sin(x) / cos(x);
}

export function atan(x: number): number {
  if (x === 0) return x;
  if (x < 0) return -atan(-x);
  if (x > 1) return HALF_PI - (atan(1 / x) - HALF_PI_REST);
  if (x > Math.SQRT2 - 1) return HALF_PI / 2 + (atan((x - 1) / (x + 1)) + HALF_PI_REST / 2);
  return x + x * x * x * evaluate(ARCTANGENT, x * x);
}

export function atan2(y: number, x: number): number {
  if (isSpecial(x) || isSpecial(y)) return Math.atan2(y, x);
  const angle = atan(Math.abs(y / x));
  return Math.sign(y) * (x > 0 ? angle : Math.PI - (angle - 2 * HALF_PI_REST));
}

export function asin(x: number): number {
  return atan2(x, Math.sqrt((1 - x) * (1 + x)));
}

export function acos(x: number): number {
  return atan2(Math.sqrt((1 - x) * (1 + x)), x);
}
