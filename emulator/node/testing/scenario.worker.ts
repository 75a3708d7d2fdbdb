import { types } from "node:util";
import type { CardOverlay } from "../../board/card.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import { openGame } from "../../playback/open-game.ts";
import { type Clues, findPictures, type MissedPicture } from "../../snapshot/plans/find-pictures.ts";
import type { Plan } from "../../snapshot/plans/plan.ts";
import type { PlanHost } from "../../snapshot/plans/plan-runner.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";
import { type Capture, capturePlan, type EveryFrame } from "./capture.ts";

export interface CaptureJob extends Pick<PlanHost, "pictures" | "renewPictures"> {
  /** Jobs with the same id have the same bundle, which a thread then opens only once. */
  gameId: number;
  bundle: GameBundle;
  seed?: number;
  card?: CardOverlay;
  plan: Plan;
  everyFrame?: EveryFrame;
  /** Makes the job a search for these pictures, whose only result is `found`. */
  missed?: MissedPicture[];
}

export interface CaptureResult extends Capture {
  found?: Clues[];
}

let opened: { id: number; game: Game } | undefined;

serveJobs<CaptureJob, CaptureResult, string>(async (job, { start, post }) => {
  if (opened?.id !== job.gameId) opened = { id: job.gameId, game: await openGame(job.bundle) };
  const { game } = opened;
  const timed: Game = { ...game, start: (options) => start(game, options) };
  const { seed, card, plan, pictures, renewPictures, missed } = job;
  const machine = { seed, card, checkDma: !missed, failOnFreeze: true, compareBytes: Buffer.compare, onWarning: post };
  const host: PlanHost = { machine, pictures, renewPictures, isProxy: types.isProxy };
  if (missed) return { snapshots: [], printed: "", found: findPictures(timed, plan, missed, host) };
  return capturePlan(timed, plan, host, job.everyFrame);
});
