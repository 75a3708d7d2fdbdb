import { GameFailure, InputError, messageOf, recordError } from "../../board/errors.ts";
import { emptyResult, type Failure, hasFailed, type ScenarioResult } from "../../snapshot/results.ts";
import { choicesOf } from "../../snapshot/scenario.ts";
import { gameLabel } from "../loading/locate-game.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import type { SupervisedPool } from "../supervision/supervised-pool.ts";
import { BaselineFolder } from "./baseline-folder.ts";
import type { Capture } from "./capture.ts";
import { type GameGroup, GameQueue } from "./game-queue.ts";
import type { CaptureJob, CaptureResult } from "./scenario.worker.ts";
import type { LoadedScenario, ScenarioFile } from "./scenario-file.ts";
import { type FindPictures, findBreaches, findChanges, findClashes } from "./verdict.ts";

export type CapturePool = SupervisedPool<CaptureJob, CaptureResult, string>;

export interface RunSettings {
  pool: CapturePool;
  threads: number;
  update: boolean;
  repair?: boolean;
  wantsCoverage?: boolean;
  /** For a host that replays the run: it is given each one, with its take. */
  onPlayed?(played: Played): void;
  onResult(result: ScenarioResult, file: ScenarioFile): void;
}

/** Runs scenarios on the pool's threads, and gives their results in order. Whatever goes wrong in one stays in it. */
export async function runScenarios(files: readonly ScenarioFile[], settings: RunSettings): Promise<ScenarioResult[]> {
  const queue = new GameQueue<[ScenarioRun, LoadedScenario]>();
  const runs = files.map((file) => new ScenarioRun(file, files, settings));
  for (const run of runs) {
    const loaded = run.read();
    if (loaded) queue.add(loaded.game, [run, loaded]);
  }
  const lane = async (): Promise<void> => {
    // A thread plays its next scenario while the last one's frames are compared.
    let judging: Promise<void> | undefined;
    for (const [[run, loaded], game] of queue.take()) {
      const played = await run.play(loaded, game);
      const earlier = judging;
      judging = played && run.judge(played);
      await earlier;
    }
    await judging;
  };
  await Promise.all(Array.from({ length: settings.threads }, lane));
  return runs.map((run) => run.result);
}

export interface Played {
  loaded: LoadedScenario;
  group: GameGroup<unknown>;
  capture: CaptureResult;
  baselines: BaselineFolder;
  /** Runs the job again as a search. That plays what the scenario does not, so a hang in it only means no answer. */
  search(changes: Partial<CaptureJob>): Promise<Partial<CaptureResult>>;
}

/** One scenario on its way through three stages. A stage that fails ends it, and returns nothing. */
class ScenarioRun {
  readonly result: ScenarioResult;

  constructor(
    private readonly file: ScenarioFile,
    private readonly files: readonly ScenarioFile[],
    private readonly settings: RunSettings,
  ) {
    this.result = emptyResult(file.name);
  }

  read(): LoadedScenario | undefined {
    try {
      const loaded = this.file.read();
      this.result.description = loaded.scenario.description;
      return loaded;
    } catch (error) {
      return this.abandon(error);
    }
  }

  async play(loaded: LoadedScenario, group: GameGroup<unknown>): Promise<Played | undefined> {
    const { scenario, plan, sd, game } = loaded;
    const { result, file } = this;
    const { pool, update } = this.settings;
    const startMs = performance.now();
    try {
      const bundle = await group.load().finally(() => {
        for (const source of group.sources) file.sources.add(source);
      });
      const baselines = new BaselineFolder(file.baselines, scenario, plan);
      const name = gameLabel(game);
      const job: CaptureJob = {
        gameId: group.id,
        bundle,
        seed: scenario.seed,
        choices: choicesOf(scenario),
        card: readCardFolders({ sd }),
        plan,
        pictures: await baselines.readPictures(),
        renewPictures: update,
        wantsTake: this.settings.onPlayed !== undefined,
        wantsCoverage: this.settings.wantsCoverage,
        everyFrame: scenario.everyFrame ? { expected: baselines.checksums } : undefined,
      };
      // A thread that is stopped takes its take with it, so the run is played again up to the frame that hangs.
      const retake = async (error: unknown): Promise<Capture> => {
        if (!job.wantsTake || !(error instanceof GameFailure) || error.frame === 0) throw error;
        return { ...(await pool.run({ ...job, frameLimit: error.frame - 1 }, { name })), crash: recordError(error) };
      };
      const capture = await pool
        .run(job, { name, onNote: (text) => result.warnings.push(text) })
        .catch(retake)
        .finally(() => {
          result.durationMs = performance.now() - startMs;
        });
      const search: Played["search"] = (changes) =>
        pool
          .run({ ...job, ...changes }, { name })
          .catch((error) => (error instanceof GameFailure ? {} : Promise.reject(error)));
      return { loaded, group, capture, baselines, search };
    } catch (error) {
      return this.abandon(error);
    }
  }

  async judge(played: Played): Promise<void> {
    const { result, settings } = this;
    const { capture, baselines, search } = played;
    const findPictures: FindPictures = async (missed) => (await search({ missed })).found ?? [];
    result.printed = capture.printed;
    settings.onPlayed?.(played);
    result.coverage = capture.coverage;
    try {
      const { fulfilment } = capture.broken?.awaited ? await search({ seeksFulfilment: true }) : {};
      result.failures = await findBreaches(capture, fulfilment);
      const more = settings.update ? this.update(capture, baselines) : findChanges(capture, baselines, findPictures);
      result.failures.push(...(await more));
      if (settings.repair && hasFailed(result) && !result.repair && (await this.repair(played))) {
        return await this.runAgain(played.group);
      }
    } catch (error) {
      return this.abandon(error);
    }
    this.end();
  }

  private async repair({ loaded, baselines, search }: Played): Promise<boolean> {
    const { file, result } = this;
    const { repairScenario } = await import("./repair.ts");
    const { isRepaired, note } = await repairScenario({
      file,
      loaded,
      baselines,
      others: this.files.filter((other) => other !== file),
      search: async (repair) => (await search({ repair })).repair ?? "none",
      onChange: (change) => result.changes.push(change),
    });
    result.repair = note;
    return isRepaired;
  }

  /** The verdict on a repaired scenario is that of an ordinary run of what is now on the disk. */
  private async runAgain(group: GameGroup<unknown>): Promise<void> {
    Object.assign(this.result, { failures: [], warnings: [] });
    const played = await this.play(this.file.read(), group);
    if (played) await this.judge(played);
  }

  /** A run that crashed or broke a rule is no model for later ones, even in the frames that it finished. */
  private async update(capture: Capture, baselines: BaselineFolder): Promise<Failure[]> {
    const { result } = this;
    const clashes = await findClashes(capture, baselines.scenario.masks);
    if (!hasFailed(result) && clashes.length === 0) {
      await baselines.update(capture, (change) => result.changes.push(change));
    }
    return clashes;
  }

  private abandon(error: unknown): undefined {
    this.result.failures.push({ message: messageOf(error) });
    this.result.unusable = error instanceof InputError;
    this.end();
  }

  private end(): void {
    const { result } = this;
    if (hasFailed(result) && !result.unusable) result.command = this.file.playCommand;
    this.settings.onResult(result, this.file);
  }
}
