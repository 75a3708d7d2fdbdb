import { types } from "node:util";
import type { CardOverlay } from "../../board/card.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game, Machine, SetUpChoices } from "../../board/machine.ts";
import type { Coverage } from "../../formats/coverage.ts";
import { openGame } from "../../playback/open-game.ts";
import type { Truths } from "../../snapshot/editing/save-over.ts";
import { type TraceRequest, traceRules } from "../../snapshot/editing/trace-rules.ts";
import { shareOpenings } from "../../snapshot/openings/share-openings.ts";
import { type Clues, findFulfilment, findPictures, type MissedPicture } from "../../snapshot/plans/clues.ts";
import type { Plan } from "../../snapshot/plans/plan.ts";
import type { PlanHost, Position } from "../../snapshot/plans/plan-runner.ts";
import type { SearchResult } from "../../snapshot/repair/find-shift.ts";
import type { MeteredGame } from "../debugging/measure-coverage.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";
import { type Capture, type CaptureWishes, capturePlan, maskedChecksum } from "./capture.ts";
import type { RepairRequest } from "./repair.ts";

export interface CaptureJob extends CaptureWishes, Pick<PlanHost, "pictures" | "renewPictures" | "frameLimit"> {
  /** Jobs with the same id have the same bundle, which a thread then opens only once. */
  gameId: number;
  bundle: GameBundle;
  seed?: number;
  card?: CardOverlay;
  choices?: SetUpChoices;
  plan: Plan;
  /** Makes the job a search for these pictures, whose only result is `found`. */
  missed?: MissedPicture[];
  /** Makes the job a look past its broken rule, whose only result is `fulfilment`. */
  seeksFulfilment?: boolean;
  /** Makes the job a search for a shift, whose only result is `repair`. */
  repair?: RepairRequest;
  /** Makes the job a play of these inputs, whose only result is `truths`. */
  trace?: TraceRequest;
  /** Alike in all the jobs of a pool. */
  wantsCoverage?: boolean;
}

export interface CaptureResult extends Capture {
  found?: Clues[];
  fulfilment?: Position;
  repair?: SearchResult;
  truths?: Truths;
  coverage?: Coverage;
}

const NO_CAPTURE: Capture = { snapshots: [], printed: "" };

let opened: { id: number; game: Game; shared: Game; measure: MeteredGame["measure"] } | undefined;

serveJobs<CaptureJob, CaptureResult, string>(async (job, { start, post }) => {
  if (opened?.id !== job.gameId) {
    const coverage = job.wantsCoverage ? await import("../debugging/measure-coverage.ts") : undefined;
    const { game, measure } = (await coverage?.openMetered(job.bundle)) ?? { game: await openGame(job.bundle) };
    opened = { id: job.gameId, measure, game, shared: shareOpenings(game, { ownMachines: measure !== undefined }) };
  }
  const { game, shared, measure } = opened;
  const timed: Game = { ...game, start: (options) => start(game, options) };
  const { seed, card, plan, pictures, renewPictures, missed } = job;
  const machine = {
    seed,
    card,
    ...job.choices,
    checkDma: !missed,
    failOnFreeze: true,
    compareBytes: Buffer.compare,
    onWarning: post,
  };
  const host: PlanHost = { machine, pictures, renewPictures, isProxy: types.isProxy };
  if (missed) return { ...NO_CAPTURE, found: findPictures(timed, plan, missed, host) };
  if (job.seeksFulfilment) return { ...NO_CAPTURE, fulfilment: findFulfilment(timed, plan, host) };
  if (job.repair) return { ...NO_CAPTURE, repair: await findShift(timed, job, job.repair, host) };
  if (job.trace) return { ...NO_CAPTURE, truths: traceRules(timed, job.trace, host, plan.masks) };
  const machines: Machine[] = [];
  const played: Game = { ...game, start: (options) => machines[machines.push(start(shared, options)) - 1] };
  // A search may have run the game further than its scenario does.
  if (game.kind === "cart") measure?.([]);
  const capture = capturePlan(played, plan, { ...host, frameLimit: job.frameLimit }, job);
  return { ...capture, coverage: measure?.(machines) };
});

async function findShift(game: Game, job: CaptureJob, request: RepairRequest, host: PlanHost): Promise<SearchResult> {
  const { ShiftSearch } = await import("../../snapshot/repair/find-shift.ts");
  const { plan } = job;
  const expected = job.everyFrame?.expected;
  const endMs = performance.now() + request.budgetMs;
  return new ShiftSearch(game, plan, request.recording, {
    ...host,
    machine: { ...host.machine, checkDma: plan.strict, onWarning: undefined },
    pictures: request.pictures,
    everyFrame: expected && { expected, checksumOf: maskedChecksum(plan.masks) },
    hasTime: () => performance.now() < endMs,
  }).find();
}
