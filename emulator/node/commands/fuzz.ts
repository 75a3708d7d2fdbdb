import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { GameFailure, InputError, reviveError } from "../../board/errors.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { counted } from "../../board/wording.ts";
import { formatHolds, type Hold } from "../../playback/holds.ts";
import { randomInput } from "../../snapshot/fuzzing/random-input.ts";
import { type Reproduction, Shrinker, type Trial } from "../../snapshot/fuzzing/shrink.ts";
import { planInput } from "../../snapshot/plans/plan.ts";
import { formatScenario, isScenarioPath, SCENARIO_SUFFIX } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath, pathFrom } from "../files/paths.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel, gameReference, locateGame } from "../loading/locate-game.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { FrameTimedOut } from "../supervision/supervised-worker.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";
import { Progress } from "../testing/progress.ts";
import type { CapturePool } from "../testing/run-scenarios.ts";

const SHRINK_BUDGET_MS = 60_000;
/** While a hang is shrunk, a frame this slow is taken for it. The result is checked against the real limit. */
const QUICK_HANG_MS = 250;

export interface FuzzOptions extends SetUpChoices {
  runs: number;
  frames: number;
  seed: number;
  sd?: string;
  jobs?: number;
  output?: string;
}

type Play = (seed: number, holds: Hold[], frames: number, limitMs?: number) => Promise<GameFailure | undefined>;

interface Finding extends Reproduction {
  seed: number;
  failure: GameFailure;
}

export async function fuzz(game: string, options: FuzzOptions): Promise<void> {
  exitOnSignals();
  if (options.output && !isScenarioPath(options.output)) {
    throw new InputError(`gbmeta test would not find ${options.output}. End its name in ${SCENARIO_SUFFIX}.`);
  }
  const location = locateGame(game);
  const threads = Math.min(options.jobs ?? availableParallelism(), options.runs);
  const pool: CapturePool = new SupervisedPool("scenario", threads);
  try {
    const play = await createPlay(pool, location, options);
    log(`Playing ${counted(options.runs, "run")} of ${counted(options.frames, "frame")}, from seed ${options.seed}.`);
    const found = await search(play, threads, options);
    if (!found) return log("No crash and no hang.", "green");
    log(`Seed ${found.seed} fails in frame ${found.frame}. Shrinking its input.`);
    const shrunk = await shrink(play, found);
    const path = writeScenario(shrunk, location, options);
    log(`Input: ${formatHolds(shrunk.holds) || "none is needed"}\nWrote ${path}, which gbmeta test will now fail.`);
    throw shrunk.failure;
  } finally {
    await pool.close();
  }
}

async function createPlay(pool: CapturePool, location: GameLocation, { sd, folder, usb }: FuzzOptions): Promise<Play> {
  const game = {
    gameId: 0,
    bundle: await loadBundle(location),
    card: readCardFolders({ sd }),
    choices: { folder, usb },
  };
  const name = gameLabel(location);
  return async (seed, holds, frames, frameTimeLimitMs) => {
    const job = { ...game, seed, plan: planInput(formatHolds(holds), Math.max(frames, 1)) };
    const error = await pool.run(job, { name, frameTimeLimitMs }).then(
      ({ crash }) => crash && reviveError(crash),
      (stopped: unknown) => stopped,
    );
    if (error === undefined || error instanceof GameFailure) return error;
    throw error;
  };
}

/** The first run that fails, whichever thread gets there first. */
async function search(play: Play, threads: number, options: FuzzOptions): Promise<Finding | undefined> {
  const findings: Finding[] = [];
  const progress = await Progress.start(options.runs);
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < options.runs && findings.length === 0) {
      const run = next++;
      const seed = (options.seed + run) >>> 0;
      const holds = randomInput(seed, options.frames);
      const failure = await play(seed, holds, options.frames);
      if (failure) findings[run] = { seed, holds, failure, frame: failure.frame };
      progress.advance();
    }
  };
  // The pool may close only when every lane has ended.
  const lanes = await Promise.allSettled(Array.from({ length: threads }, lane));
  progress.stop();
  for (const ended of lanes) if (ended.status === "rejected") throw ended.reason;
  return findings.find(Boolean);
}

async function shrink(play: Play, found: Finding): Promise<Finding> {
  // A failure counts as the same one whatever its frame, and whatever numbers its message has.
  const cause = (failure: GameFailure | undefined): string | undefined =>
    failure?.message.split("\n", 1)[0].replace(/0x[\da-f]+|[\d.]+/gi, "");
  const limitMs = found.failure instanceof FrameTimedOut ? QUICK_HANG_MS : undefined;
  const trial: Trial = async (holds, frames) => {
    const failure = await play(found.seed, holds, frames, limitMs);
    return cause(failure) === cause(found.failure) ? failure?.frame : undefined;
  };
  const endMs = performance.now() + SHRINK_BUDGET_MS;
  const shrunk = await new Shrinker(found, trial, () => performance.now() < endMs).shrink();
  const failure = await play(found.seed, shrunk.holds, shrunk.frame);
  return failure ? { ...found, ...shrunk, failure } : found;
}

function writeScenario(
  { seed, holds, frame }: Finding,
  game: GameLocation,
  { output, sd, folder, usb }: FuzzOptions,
): string {
  let path = output ?? `fuzz-${seed}${SCENARIO_SUFFIX}`;
  for (let copy = 2; !output && existsSync(path); copy++) path = `fuzz-${seed}-${copy}${SCENARIO_SUFFIX}`;
  const scenario = {
    game: gameReference(game, dirname(path)),
    input: formatHolds(holds),
    seed,
    sd: sd && pathFrom(dirname(path), sd),
    folder: folder === "" ? "/" : folder,
    usb,
    snapshots: [Math.max(frame, 1)],
  };
  writeAtomically(path, formatScenario(scenario));
  return displayPath(path);
}
