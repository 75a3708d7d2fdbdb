import type { Point } from "../../core/tiles/camera.ts";
import type { Coverage } from "../formats/coverage.ts";
import type { Position } from "./plans/plan-runner.ts";
import type { Region } from "./scenario.ts";

export const IMAGE_KINDS = ["expected", "actual", "diff"] as const;

/** One reason why a test failed. */
export interface Failure {
  message: string;
  /** The line of the scenario that it belongs to. */
  line?: number;
  /** The moment of the run at which it shows. */
  at?: Position;
  /** The snapshot whose baseline it is about. */
  snapshot?: string;
  /** It is about the checksums of `everyFrame`. */
  isChecksum?: true;
  /** What there is to look at. */
  evidence?: Evidence;
}

export interface Evidence {
  /** Absent when two files were compared. */
  frame?: number;
  /** What the images' files are called, such as `0040` or `first-coin`. */
  name?: string;
  /** PNG files. Without a baseline there is only the actual frame. */
  images: { expected?: Uint8Array; actual: Uint8Array; diff?: Uint8Array };
  /** A pixel that changed, to zoom in on. */
  focus?: Point;
  /** What was left out of the comparison. */
  masks?: readonly Region[];
  /** There is no expected picture because only the frame's checksum is stored. */
  byChecksum?: boolean;
}

export interface BaselineChange {
  verb: "added" | "updated" | "removed" | "moved";
  path: string;
}

export interface ScenarioResult {
  /** The scenario's path, as reports show it. */
  name: string;
  /** What the scenario says that it checks. */
  description?: string;
  /** The command that opens it in the player, where it failed. */
  command?: string;
  /** What `--repair` has changed, or why it could not. */
  repair?: string;
  /** Empty if it passed. */
  failures: Failure[];
  /** It could not be run at all: the fault is in the scenario or its files, not in a frame. */
  unusable: boolean;
  warnings: string[];
  /** The end of what the game printed. */
  printed: string;
  changes: BaselineChange[];
  /** With `--coverage`, if the game has lines. */
  coverage?: Coverage;
  durationMs: number;
}

export function emptyResult(name: string): ScenarioResult {
  return { name, failures: [], unusable: false, warnings: [], printed: "", changes: [], durationMs: 0 };
}

export function hasFailed(result: ScenarioResult): boolean {
  return result.failures.length > 0;
}

export function explainFailures({ failures, description }: ScenarioResult): string {
  const rule = description ? [`The scenario checks: ${description}`] : [];
  return [...failures.map(({ message }) => message), ...rule].join("\n");
}

/** "3 passed, 1 failed". */
export function tally(results: readonly ScenarioResult[]): string {
  const failed = results.filter(hasFailed).length;
  return `${results.length - failed} passed, ${failed} failed`;
}
