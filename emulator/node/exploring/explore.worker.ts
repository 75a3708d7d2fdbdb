import { types } from "node:util";
import { deserialize } from "node:v8";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import { openGame } from "../../playback/open-game.ts";
import { pickDistinct } from "../../snapshot/exploring/distinct-screens.ts";
import type { Guide } from "../../snapshot/exploring/guide.ts";
import type { Outing, TryResult } from "../../snapshot/exploring/outing.ts";
import { Scout, type Terrain } from "../../snapshot/exploring/scout.ts";
import type { Plan } from "../../snapshot/plans/plan.ts";
import { type JobContext, serveJobs } from "../supervision/serve-jobs.ts";
import { type Capture, type CaptureWishes, capturePlan } from "../testing/capture.ts";
import type { InstrumentedCart } from "./instrument-cart.ts";

/** It can be megabytes, so jobs carry it serialized in shared memory, and a thread reads it once. */
export interface Subject {
  bundle: GameBundle;
  instrumented?: InstrumentedCart;
  terrain: Terrain;
  /** The card as it is before the opening, which may restart the game. */
  firstCard: Terrain["card"];
}

/** Plays a plan on a fresh machine, as `gbmeta test` would. */
export interface Replay extends CaptureWishes {
  plan: Plan;
  seed?: number;
  /** Asks for the code that runs, and for only the last snapshot and this many others, those that differ most. */
  distinct?: number;
}

export type ExploreJob = { subject: SharedArrayBuffer } & ({ outing: Outing } | { replay: Replay });

export interface Replayed extends Capture {
  code: number[];
}

export type ExploreResult = TryResult[] | Replayed;

let subject: Subject | undefined;
let scout: Scout | undefined;

/** A note is the index of the try that is starting. */
serveJobs<ExploreJob, ExploreResult, number>(async (job, context) => {
  subject ??= deserialize(new Uint8Array(job.subject).slice()) as Subject;
  if ("replay" in job) return replay(subject, job.replay, context);
  scout ??= new Scout(await guideFor(subject), subject.terrain, {
    ...context,
    onTry: context.post,
    isProxy: types.isProxy,
  });
  return scout.play(job.outing);
});

async function guideFor({ bundle, instrumented }: Subject): Promise<Guide> {
  if (bundle.kind === "cart")
    return new (await import("./cart-guide.ts")).CartGuide(bundle, instrumented as InstrumentedCart);
  return new (await import("../../snapshot/exploring/firmware-guide.ts")).FirmwareGuide(bundle);
}

async function replay(subject: Subject, job: Replay, { start }: JobContext<number>): Promise<Replayed> {
  const { plan, seed, distinct } = job;
  const guide = distinct === undefined ? undefined : await guideFor(subject);
  const game = guide?.game ?? (await openGame(subject.bundle));
  const supervised: Game = { ...game, start: (options) => start(game, options) };
  const machine = { ...subject.terrain.choices, seed, card: subject.firstCard, compareBytes: Buffer.compare };
  const capture = capturePlan(supervised, plan, { machine, isProxy: types.isProxy }, job);
  const last = capture.snapshots.slice(-1);
  const others = pickDistinct(
    capture.snapshots,
    last.map(({ screen }) => screen),
    distinct ?? 0,
  );
  return { ...capture, snapshots: [...others, ...last], code: guide?.takeNewCode(1) ?? [] };
}
