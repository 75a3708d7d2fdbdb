import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { GameFailure, InputError } from "../../board/errors.ts";
import { counted } from "../../board/wording.ts";
import { formatInputScript } from "../../playback/holds.ts";
import { formatScenario, isScenarioPath, SCENARIO_SUFFIX } from "../../snapshot/scenario.ts";
import { Explorer, type ExplorerOptions, type Finding } from "../exploring/explorer.ts";
import { NOT_FULLY_SHRUNK } from "../exploring/report.ts";
import { StatusLine } from "../exploring/status-line.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";

/** About a minute. */
const SHRINK_FRAMES = { firmware: 100_000, cart: 500_000 };

export interface FuzzOptions extends ExplorerOptions {
  runs: number;
  frames: number;
  seed: number;
  output?: string;
}

/** The search of `explore`, ended by the first crash or hang. */
export async function fuzz(game: string, options: FuzzOptions): Promise<void> {
  exitOnSignals();
  const { runs, frames, seed, output } = options;
  if (output && !isScenarioPath(output)) {
    throw new InputError(`gbmeta test would not find ${output}. End its name in ${SCENARIO_SUFFIX}.`);
  }
  const explorer = await Explorer.open(game, options);
  log(`Playing ${counted(runs, "run")} of ${counted(frames, "frame")} from seed ${seed}, and branching from them.`);
  const finding = await findFailure(explorer, options).finally(() => explorer.close());
  if (!finding) return log("No crash and no hang.", "green");
  const path = output ?? freePath(finding.seed);
  writeAtomically(path, formatScenario(explorer.scenarioIn(dirname(path), finding.draft)));
  log(`Input: ${formatInputScript(finding.inputs) || "none is needed"}`);
  if (!finding.isShrunk) log(NOT_FULLY_SHRUNK, "yellow");
  log(`Wrote ${displayPath(path)}, which gbmeta test will now fail.`);
  throw new GameFailure(finding.message, finding.fault.frame);
}

async function findFailure(explorer: Explorer, { runs, frames }: FuzzOptions): Promise<Finding | undefined> {
  const status = await StatusLine.start();
  try {
    const total = 2 * runs * frames;
    const settings = { frames: total, longestGame: frames, fullGames: runs, endsAtFirstFailure: true };
    const { sightings } = await explorer.search({ ...settings, onProgress: status.follow(total) });
    for (const sighting of sightings.values()) {
      status.announce(`Seed ${sighting.seed} fails in frame ${sighting.fault.frame}. Shrinking its input.`);
      const finding = await explorer.pinDown(sighting, SHRINK_FRAMES[explorer.start.bundle.kind]);
      if (finding) return finding;
    }
    return undefined;
  } finally {
    status.stop();
  }
}

function freePath(seed: number): string {
  let path = `fuzz-${seed}${SCENARIO_SUFFIX}`;
  for (let copy = 2; existsSync(path); copy++) path = `fuzz-${seed}-${copy}${SCENARIO_SUFFIX}`;
  return path;
}
