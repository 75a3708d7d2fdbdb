/** A number with about twice a double's precision: the exact sum of its two parts. */
export interface Wide {
  high: number;
  low: number;
}

export function exactSum(a: number, b: number): Wide {
  const high = a + b;
  const fromB = high - a;
  return { high, low: a - (high - fromB) + (b - fromB) };
}

/** Dekker's product: halves of 26 bits multiply without rounding. */
export function exactProduct(a: number, b: number): Wide {
  const high = a * b;
  const aTop = topHalf(a);
  const bTop = topHalf(b);
  return { high, low: aTop * bTop - high + aTop * (b - bTop) + (a - aTop) * bTop + (a - aTop) * (b - bTop) };
}

export function wideProduct(a: Wide, b: Wide): Wide {
  const { high, low } = exactProduct(a.high, b.high);
  return exactSum(high, low + (a.high * b.low + a.low * b.high));
}

function topHalf(value: number): number {
  const spread = value * 0x800_0001;
  return spread - (spread - value);
}

/** A power series of `count` terms, where `coefficient(n)` multiplies x to the n. */
export function series(count: number, coefficient: (n: number) => number): Float64Array {
  return new Float64Array(count).map((_, n) => coefficient(n));
}

export function evaluate(coefficients: Float64Array, x: number): number {
  let sum = 0;
  for (let n = coefficients.length - 1; n >= 0; n--) sum = sum * x + coefficients[n];
  return sum;
}

export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}

/** Zeros, infinities and NaN: the arguments whose results the language fixes, so that the engine may give them. */
export function isSpecial(x: number): boolean {
  return x === 0 || !Number.isFinite(x);
}
