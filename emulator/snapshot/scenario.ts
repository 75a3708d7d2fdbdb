/** A rectangle of the 160x128 screen. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What a `*.scenario.json` holds. Paths are relative to it. */
export interface Scenario {
  game: string;
  /** An input script, or `@file`. */
  input?: string;
  seed?: number;
  sd?: string;
  snapshots: number[];
  masks?: Region[];
  everyFrame?: boolean;
}

export const SCENARIO_SUFFIX: string = ".scenario.json";
export const BASELINES_SUFFIX: string = ".snapshots";
/** Beside the baselines: the checksum of every frame. */
export const CHECKSUMS_NAME: string = "checksums.txt";

export function isScenarioPath(path: string): boolean {
  return path.toLowerCase().endsWith(SCENARIO_SUFFIX);
}

/** `walk.scenario.json` keeps its baselines in `walk.snapshots`. */
export function baselineFolder(scenarioPath: string): string {
  return scenarioPath.slice(0, -SCENARIO_SUFFIX.length) + BASELINES_SUFFIX;
}

/** Frame 40's baseline is `0040.png`. */
export function baselineName(frame: number): string {
  return `${String(frame).padStart(4, "0")}.png`;
}

/** Whether `--update` could have written a file of this name. */
export function isBaselineName(name: string): boolean {
  return name === CHECKSUMS_NAME || (/^\d+\.png$/.test(name) && name === baselineName(Number.parseInt(name, 10)));
}

/** A scenario file's text: a key to a line, and none that only repeats its default. */
export function formatScenario({ game, input, seed, sd, snapshots, masks, everyFrame }: Scenario): string {
  const lines = Object.entries({ game, input, seed, sd, snapshots, masks: masks?.length && masks, everyFrame })
    .filter(([, value]) => value)
    .map(([key, value]) => `  "${key}": ${formatValue(value)}`);
  return `{\n${lines.join(",\n")}\n}\n`;
}

function formatValue(value: unknown): string {
  return Array.isArray(value) ? `[${value.map(formatValue).join(", ")}]` : JSON.stringify(value);
}
