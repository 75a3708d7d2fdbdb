import {
  evaluate,
  exactProduct,
  exactSum,
  factorial,
  isSpecial,
  series,
  type Wide,
  wideProduct,
} from "./arithmetic.ts";

// Wide logarithms make exact answers come out exact: pow(10, 3), log10(1000), cbrt(27).
const LN2: Wide = { high: Math.LN2, low: 2.3190468138462996e-17 };
const LOG2E: Wide = { high: Math.LOG2E, low: 2.0355273740931033e-17 };
const LOG10_OF_2: Wide = { high: 0.3010299956639812, low: -2.8037281277851704e-18 };

/** (exp(x) − 1 − x) / x² */
const EXPONENTIAL = series(13, (n) => 1 / factorial(n + 2));
/** (atanh(x) − x) / x³, in x² */
const AREA_TANGENT = series(12, (n) => 1 / (2 * n + 3));

/** Past this power of two every result is 0 or infinite. */
const EXPONENT_LIMIT = 1100;
const SMALLEST_NORMAL = 2.2250738585072014e-308;
const bits = new DataView(new ArrayBuffer(8));

function timesPowerOfTwo(x: number, exponent: number): number {
  // In two steps, since the power itself may be out of range.
  const half = exponent >> 1;
  return x * powerOfTwo(half) * powerOfTwo(exponent - half);
}

function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** The power of two that brings a positive `x` between √½ and √2. */
function nearestExponent(x: number): number {
  if (x < SMALLEST_NORMAL) return nearestExponent(x * powerOfTwo(64)) - 64;
  bits.setFloat64(0, x * Math.SQRT2);
  return (bits.getUint32(0) >> 20) - 1023;
}

/** For a positive, finite `x`, through ln m = 2 atanh((m − 1) / (m + 1)). */
function wideLog2(x: number): Wide {
  const exponent = nearestExponent(x);
  const mantissa = timesPowerOfTwo(x, -exponent);
  const divisor = exactSum(mantissa, 1);
  const ratio = (mantissa - 1) / divisor.high;
  const back = exactProduct(ratio, divisor.high);
  const ratioRest = (mantissa - 1 - back.high - back.low - ratio * divisor.low) / divisor.high;
  const tail = ratioRest + ratio * ratio * (ratioRest + ratio * evaluate(AREA_TANGENT, ratio * ratio));
  const fraction = wideProduct(exactSum(2 * ratio, 2 * tail), LOG2E);
  const sum = exactSum(exponent, fraction.high);
  return exactSum(sum.high, sum.low + fraction.low);
}

/** 2 to the power of `scale` times `factor`. */
function exp2OfProduct(scale: number, factor: Wide): number {
  const estimate = scale * factor.high;
  if (!(Math.abs(estimate) < EXPONENT_LIMIT)) return estimate < 0 ? 0 : estimate * Number.POSITIVE_INFINITY;
  if (estimate === 0) return 1;
  const power = wideProduct({ high: scale, low: 0 }, factor);
  const whole = Math.round(power.high);
  const { high, low } = wideProduct(exactSum(power.high - whole, power.low), LN2);
  const head = exactSum(1, high);
  return timesPowerOfTwo(head.high + (head.low + low * head.high + high * high * evaluate(EXPONENTIAL, high)), whole);
}

export function exp(x: number): number {
  return exp2OfProduct(x, LOG2E);
}

export function expm1(x: number): number {
  if (x === 0) return x;
  return Math.abs(x) < Math.LN2 / 2 ? x + x * x * evaluate(EXPONENTIAL, x) : exp(x) - 1;
}

export function log2(x: number): number {
  return x < 0 || isSpecial(x) ? Math.log2(x) : wideLog2(x).high;
}

export function log(x: number): number {
  return x < 0 || isSpecial(x) ? Math.log(x) : wideProduct(wideLog2(x), LN2).high;
}

export function log10(x: number): number {
  return x < 0 || isSpecial(x) ? Math.log10(x) : wideProduct(wideLog2(x), LOG10_OF_2).high;
}

export function log1p(x: number): number {
  if (x <= -1 || isSpecial(x)) return Math.log1p(x);
  const { high, low } = exactSum(1, x);
  return log(high) + low / high;
}

export function pow(base: number, exponent: number): number {
  if (exponent === 2) return base * base;
  if (isSpecial(base) || isSpecial(exponent)) return base ** exponent;
  if (exponent === 0.5) return Math.sqrt(base);
  if (base > 0) return exp2OfProduct(exponent, wideLog2(base));
  if (!Number.isInteger(exponent)) return Number.NaN;
  return exponent % 2 === 0 ? pow(-base, exponent) : -pow(-base, exponent);
}

export function cbrt(x: number): number {
  if (isSpecial(x)) return x;
  const third: Wide = { high: 1 / 3, low: 1.850371707708594e-17 };
  return Math.sign(x) * exp2OfProduct(1, wideProduct(wideLog2(Math.abs(x)), third));
}

export function hypot(...values: number[]): number {
  const largest = Math.max(0, ...values.map(Math.abs));
  if (isSpecial(largest)) return Math.hypot(...values);
  const exponent = nearestExponent(largest);
  const sum = values.reduce((total, value) => total + pow(timesPowerOfTwo(value, -exponent), 2), 0);
  return timesPowerOfTwo(Math.sqrt(sum), exponent);
}
