/** Each `*.bench.ts` exports `bench(options: BenchOptions)`, which prints its figures with these functions. */
export interface BenchOptions {
  /** A folder of game folders. */
  games?: string;
  /** wasm-gamebuino's `.wasm`. */
  peer?: string;
}

export interface Figure {
  name: string;
  value: number;
  unit: string;
  /** What the value is compared with, in the same unit. */
  baseline: number;
  baselineName: string;
  /** For rates. Otherwise less is better. */
  moreIsBetter?: boolean;
  /** The ratio to reach. */
  target?: number;
}

export function printHeading(title: string): void {
  console.log(`\n${title}`);
}

/** Prints a figure, its baseline and their ratio, and returns the ratio. Above 1 always means better than the baseline. */
export function printFigure({ name, value, unit, baseline, baselineName, moreIsBetter, target }: Figure): number {
  const ratio = moreIsBetter ? value / baseline : baseline / value;
  const columns = [name.padEnd(46), amount(value, unit), `${amount(baseline, unit)} ${baselineName}`.padEnd(42)];
  console.log(`  ${columns.join(" ")} ${verdict(ratio, target)}`);
  return ratio;
}

/** Prints the geometric mean of several ratios. */
export function printMean(name: string, ratios: number[], target?: number): void {
  const mean = geometricMean(ratios);
  console.log(`  ${name.padEnd(105)} ${verdict(mean, target)}`);
}

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function median(values: number[]): number {
  return [...values].sort((a, b) => a - b)[values.length >> 1];
}

function amount(value: number, unit: string): string {
  const digits = value >= 100 ? 0 : value >= 10 ? 1 : 2;
  return `${value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }).padStart(9)} ${unit.padEnd(5)}`;
}

function verdict(ratio: number, target: number | undefined): string {
  const text = `${ratio.toFixed(ratio < 0.2 ? 3 : 2)}x`.padStart(8);
  return target === undefined ? text : `${text}  ${ratio >= target ? "meets" : "MISSES"} ${Number(target.toFixed(2))}x`;
}
