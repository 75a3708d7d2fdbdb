import { readFolderName } from "../board/card.ts";
import type { SetUpChoices, UsbCable } from "../board/machine.ts";
/** A rectangle of the 160x128 screen. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** One of `press`, `wait`, `until`, `input`, `expect`, `snapshot` and `restart`, with the keys that go with it. */
export interface Step {
  hold?: string;
  press?: string;
  wait?: number;
  until?: string;
  within?: number;
  input?: string;
  expect?: string;
  snapshot?: string;
  restart?: true;
}

/** What a `*.scenario.json` holds: either `steps`, or `input` and `snapshots`. Paths are relative to it. */
export interface Scenario {
  game: string;
  description?: string;
  /** An input script, or `@file`. */
  input?: string;
  seed?: number;
  sd?: string;
  folder?: string;
  usb?: UsbCable;
  snapshots?: number[];
  masks?: Region[];
  everyFrame?: boolean;
  always?: string[];
  strict?: boolean;
  steps?: Step[];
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

/** A snapshot's name is a file's on every system. */
export const SNAPSHOT_NAME: RegExp =
  /^(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[\p{L}\p{N}_][\p{L}\p{M}\p{N}_ .-]{0,59}$/iu;

/** The snapshot of frame 40 is called `0040`. */
export function frameName(frame: number): string {
  return String(frame).padStart(4, "0");
}

export function baselineName(snapshot: string | number): string {
  return `${typeof snapshot === "number" ? frameName(snapshot) : snapshot}.png`;
}

/** Whether `--update` could have written a file of this name for a scenario in the short form. */
export function isFrameBaseline(name: string): boolean {
  return /^\d+\.png$/.test(name) && name === baselineName(Number.parseInt(name, 10));
}

export function choicesOf({ folder, usb }: Pick<Scenario, "folder" | "usb">): SetUpChoices {
  return { folder: folder === undefined ? undefined : readFolderName(folder), usb };
}

/** A scenario file's text: a key or a step to a line, and no key that only repeats its default. */
export function formatScenario(scenario: Scenario): string {
  const { game, description, input, seed, sd, folder, usb, snapshots, masks, everyFrame, always, strict, steps } =
    scenario;
  const lines = Object.entries({
    game,
    description,
    input,
    seed,
    sd,
    folder: folder === "" ? "/" : folder,
    usb,
    snapshots,
    masks,
    everyFrame,
    always,
    strict,
  })
    .filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value))
    .map(([key, value]) => `  "${key}": ${formatJson(value)}`);
  if (steps) lines.push(`  "steps": [\n${steps.map((step) => `    ${formatJson(step)}`).join(",\n")}\n  ]`);
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** JSON on one line, spaced as a person would write it. */
export function formatJson(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(formatJson).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const members = Object.entries(value).filter(([, part]) => part !== undefined);
  return `{ ${members.map(([key, part]) => `"${key}": ${formatJson(part)}`).join(", ")} }`;
}
