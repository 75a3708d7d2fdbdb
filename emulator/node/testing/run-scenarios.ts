import { InputError, messageOf } from "../../board/errors.ts";
import { emptyResult, type ScenarioResult } from "../../snapshot/results.ts";
import { gameLabel } from "../loading/locate-game.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import type { SupervisedPool } from "../supervision/supervised-pool.ts";
import { BaselineFolder } from "./baseline-folder.ts";
import { type GameGroup, GameQueue } from "./game-queue.ts";
import type { Capture, CaptureJob } from "./scenario.worker.ts";
import type { Plan, ScenarioFile } from "./scenario-file.ts";

export type CapturePool = SupervisedPool<CaptureJob, Capture, string>;

export interface RunSettings {
  pool: CapturePool;
  threads: number;
  update: boolean;
  onResult(result: ScenarioResult): void;
}

/** Runs scenarios on the pool's threads, and gives their results in order. Whatever goes wrong in one stays in it. */
export async function runScenarios(files: readonly ScenarioFile[], settings: RunSettings): Promise<ScenarioResult[]> {
  const queue = new GameQueue<[ScenarioRun, Plan]>();
  const runs = files.map((file) => new ScenarioRun(file, settings));
  for (const run of runs) {
    const plan = run.read();
    if (plan) queue.add(plan.game, [run, plan]);
  }
  const lane = async (): Promise<void> => {
    // A thread plays its next scenario while the last one's frames are compared.
    let judging: Promise<void> | undefined;
    for (const [[run, plan], game] of queue.take()) {
      const played = await run.play(plan, game);
      const earlier = judging;
      judging = played && run.judge(played);
      await earlier;
    }
    await judging;
  };
  await Promise.all(Array.from({ length: settings.threads }, lane));
  return runs.map((run) => run.result);
}

interface Played {
  capture: Capture;
  baselines: BaselineFolder;
}

/** One scenario on its way through three stages. A stage that fails ends it, and returns nothing. */
class ScenarioRun {
  readonly result: ScenarioResult;

  constructor(
    private readonly file: ScenarioFile,
    private readonly settings: RunSettings,
  ) {
    this.result = emptyResult(file.name);
  }

  read(): Plan | undefined {
    try {
      return this.file.read();
    } catch (error) {
      return this.abandon(error);
    }
  }

  async play({ scenario, input, sd, game }: Plan, group: GameGroup<unknown>): Promise<Played | undefined> {
    const { result, file } = this;
    const startMs = performance.now();
    try {
      const bundle = await group.load().finally(() => {
        for (const source of group.sources) file.sources.add(source);
      });
      const baselines = new BaselineFolder(file.baselines, scenario);
      const { seed, snapshots, masks = [] } = scenario;
      const everyFrame = scenario.everyFrame ? { masks, expected: baselines.checksums } : undefined;
      const capture = await this.settings.pool
        .run(
          { gameId: group.id, bundle, seed, card: readCardFolders({ sd }), input, snapshots, everyFrame },
          { name: gameLabel(game), onNote: (text) => result.warnings.push(text) },
        )
        .finally(() => {
          result.durationMs = performance.now() - startMs;
        });
      return { capture, baselines };
    } catch (error) {
      return this.abandon(error);
    }
  }

  async judge({ capture, baselines }: Played): Promise<void> {
    const { result, settings } = this;
    result.printed = capture.printed;
    try {
      if (!settings.update) result.failures = await baselines.check(capture);
      // A run that crashed is no model for later ones, even in the frames that it finished.
      else if (!capture.crash) await baselines.update(capture, (change) => result.changes.push(change));
    } catch (error) {
      return this.abandon(error);
    }
    if (capture.crash) result.failures.unshift({ message: capture.crash.message });
    settings.onResult(result);
  }

  private abandon(error: unknown): undefined {
    this.result.failures.push({ message: messageOf(error) });
    this.result.unusable = error instanceof InputError;
    this.settings.onResult(this.result);
  }
}
