import { pathToFileURL } from "node:url";
import { types } from "node:util";
import { type ErrorRecord, GameFailure, recordError } from "../../board/errors.ts";
import type { CartBundle, FirmwareBundle, GameBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import type { DebugMachine } from "../../firmware/debug/debug-machine.ts";
import { Profiler } from "../../firmware/debug/profile/profiler.ts";
import type { FunctionTime } from "../../formats/call-tree.ts";
import type { FrameProfile } from "../../formats/frame-profile.ts";
import { openGame } from "../../playback/open-game.ts";
import { PlanRunner } from "../../snapshot/plans/plan-runner.ts";
import { CartProfiler } from "../debugging/cart-profiler.ts";
import { CartSources } from "../debugging/cart-sources.ts";
import type { Target } from "../debugging/load-target.ts";
import type { ProfileReport } from "../debugging/profile-report.ts";
import { type JobContext, serveJobs } from "../supervision/serve-jobs.ts";

export interface ProfileJob extends Omit<Target, "location"> {
  bundle: GameBundle;
  wantsCpuProfile: boolean;
}

export interface ProfileResult {
  report: ProfileReport;
  cpuProfile?: string;
  /** A crash or a broken rule ends the run, which has its profile up to there. */
  failure?: ErrorRecord;
}

/** Warnings are the notes. What the game prints is left out, so that the profile stands alone. */
serveJobs<ProfileJob, ProfileResult, string>(async (job, context) => {
  const { bundle } = job;
  const opened = await openGame(bundle);
  const game: Game = { ...opened, start: (options) => context.start(opened, options) };
  const measure =
    bundle.kind === "cart" ? profileCart(bundle, game, job, context) : profileFirmware(bundle, game, job, context);
  const { profile, console, failure } = await measure;
  const sources = bundle.kind === "firmware" ? bundle.symbols?.sources : undefined;
  const pathOf = (file: string): string => sources?.get(file)?.path ?? file;
  const placed = (functions: FunctionTime[]): FunctionTime[] =>
    functions.map((one) => ({ ...one, file: one.file && pathOf(one.file) }));
  const urlOf = (file: string): string => (sources && !sources.has(file) ? file : pathToFileURL(pathOf(file)).href);
  const { frames, total, functions, slowestFrames } = profile;
  return {
    report: {
      name: game.name,
      frames,
      total,
      functions: placed(functions),
      slowestFrames: slowestFrames.map((frame) => ({ ...frame, functions: placed(frame.functions) })),
      console,
    },
    cpuProfile: job.wantsCpuProfile ? JSON.stringify(profile.toCpuProfile(urlOf)) : undefined,
    failure,
  };
});

interface Measured extends Pick<ProfileReport, "console">, Pick<ProfileResult, "failure"> {
  profile: FrameProfile;
}

async function profileFirmware(
  bundle: FirmwareBundle,
  game: Game,
  job: ProfileJob,
  context: JobContext<string>,
): Promise<Measured> {
  const profiler = new Profiler();
  const start: Game["start"] = (options) => {
    const machine = game.start(options);
    profiler.attach(machine as DebugMachine);
    return machine;
  };
  const failure = play({ ...game, start }, job, context, (frame) => profiler.endFrame(frame));
  const { profile, interruptCycles, peakStackBytes, peakHeapBytes } = profiler;
  const waitingCycles = profile.totalBelow(profile.waiting);
  return {
    profile,
    failure,
    console: { waitingCycles, interruptCycles, peakStackBytes, peakHeapBytes, flashBytes: bundle.image.length },
  };
}

async function profileCart(
  { code, sourceMap }: CartBundle,
  game: Game,
  job: ProfileJob,
  context: JobContext<string>,
): Promise<Measured> {
  const profiler = new CartProfiler(new CartSources({ code, sourceMap: sourceMap ?? "" }));
  await profiler.start();
  const failure = play(game, job, context, (frame) => profiler.endFrame(frame));
  await profiler.stop();
  return { profile: profiler.profile, failure };
}

function play(
  game: Game,
  job: ProfileJob,
  { post }: JobContext<string>,
  endFrame: (frame: number) => void,
): ErrorRecord | undefined {
  const { plan, pictures, frameLimit, seed, card, choices } = job;
  const machine = { seed, card, ...choices, onWarning: post };
  try {
    const afterFrame = (): void => endFrame(runner.position.frame);
    const runner: PlanRunner = new PlanRunner(game, plan, {
      machine,
      pictures,
      frameLimit,
      isProxy: types.isProxy,
      afterFrame,
    });
    runner.play();
    return runner.broken && recordError(new GameFailure(runner.broken.message, runner.broken.frame));
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    endFrame(error.frame);
    return recordError(error);
  }
}
