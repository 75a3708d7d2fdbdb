// `gbmeta test` on many scenarios, from a cold process, beside the same checks made through the player in Chromium.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath } from "../../emulator/node/installation/package-paths.ts";
import { formatHolds } from "../../emulator/playback/holds.ts";
import { randomInput } from "../../emulator/snapshot/exploring/random-input.ts";
import { formatScenario, SCENARIO_SUFFIX, type Scenario } from "../../emulator/snapshot/scenario.ts";
import { CHROMIUM_PATH } from "../chromium.ts";
import { timePlayerChecks } from "./player-checks.ts";
import { median, printFigure, printHeading } from "./report.ts";

const GAMES = ["shading", "tilemap", "raster", "led"];
const SNAPSHOTS = [50, 150, 250];
const COUNT = 200;
const CORES = 2;
const BUDGET_S = 3;
const ROUNDS = 5;
const CHROMIUM_SAMPLE = 16;

export async function bench(): Promise<void> {
  printHeading(`Scenarios of 250 frames and 3 snapshots, on ${CORES} threads`);
  const folder = mkdtempSync(join(tmpdir(), "gbmeta-bench-"));
  try {
    const scenarios = writeScenarios(folder, 10 * COUNT);
    timeTest(folder, "--update");
    const value = median(Array.from({ length: ROUNDS }, () => timeTest(folder, "0")));
    const figure = { name: `${COUNT} scenarios`, value, unit: "s", target: 1 };
    printFigure({ ...figure, baseline: BUDGET_S, baselineName: "budget" });
    const tenfold = { name: `${10 * COUNT} scenarios`, value: timeTest(folder, ".") };
    printFigure({ ...figure, ...tenfold, baseline: 10 * value, baselineName: `10 x ${COUNT} scenarios` });

    if (!CHROMIUM_PATH) return console.log("  Chromium was not found, so the player was not timed.");
    const { startS, checksS } = await timePlayerChecks(new Map([...scenarios].slice(0, CHROMIUM_SAMPLE)), CORES);
    const baseline = startS + (checksS * COUNT) / CHROMIUM_SAMPLE;
    printFigure({ ...figure, baseline, baselineName: `Chromium, scaled up from ${CHROMIUM_SAMPLE}`, target: 20 });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Each has input and a seed of its own. They go in numbered folders of `COUNT`, and are returned by path. */
function writeScenarios(folder: string, count: number): Map<string, Scenario> {
  const scenarios = new Map<string, Scenario>();
  for (let seed = 0; seed < count; seed++) {
    // The first press gets past a title screen.
    const input = `2:a ${formatHolds(randomInput(seed, Math.max(...SNAPSHOTS)))}`;
    const scenario = { game: GAMES[seed % GAMES.length], input, seed, snapshots: SNAPSHOTS };
    const path = join(folder, String(Math.floor(seed / COUNT)), `${seed}${SCENARIO_SUFFIX}`);
    writeAtomically(path, formatScenario(scenario));
    scenarios.set(path, scenario);
  }
  return scenarios;
}

/** In seconds. It throws unless every scenario passes. */
function timeTest(cwd: string, argument: string): number {
  const startMs = performance.now();
  execFileSync(process.execPath, [distPath("cli.js"), "test", argument, "--jobs", String(CORES)], { cwd });
  return (performance.now() - startMs) / 1000;
}
