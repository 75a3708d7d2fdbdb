// The scenario that `gbmeta play` was started with. Its verdict comes from the runner of `gbmeta test`, so the page
// shows what CI will. The page sends only buttons and checks: every picture that is written comes from a run here.
import { existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod/mini";
import type { ButtonMask } from "../../board/buttons.ts";
import type { ReviewedFailure, SaveOver, TestChange, TestOutcome, TestReview } from "../../formats/dev-protocol.ts";
import { MAX_CHECKSUMS } from "../../snapshot/checksums.ts";
import { type NewPlay, type OldTest, rulesToTrace, saveOver } from "../../snapshot/editing/save-over.ts";
import { explainFailures, type Failure, hasFailed, type ScenarioResult } from "../../snapshot/results.ts";
import { choicesOf } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath, isInside } from "../files/paths.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { type CapturePool, type Played, runScenarios } from "../testing/run-scenarios.ts";
import { ScenarioFile } from "../testing/scenario-file.ts";
import { Refusal } from "./refusal.ts";

const MAX_FAILURES_SENT = 50;

const count = (max: number = MAX_CHECKSUMS): z.ZodMiniNumber => z.int().check(z.gte(0), z.lte(max));
const CHECK = z.object({ frame: count(), name: z.optional(z.string()), expect: z.optional(z.string()) });
const CHANGE: z.ZodMiniType<TestChange> = z.union([
  z.object({ accept: z.union([z.string(), z.literal(true)]) }),
  z.object({
    restarts: count(),
    inputs: z.array(count(255)).check(z.maxLength(MAX_CHECKSUMS)),
    branch: count(),
    checks: z.array(CHECK),
    dropRules: z.optional(z.array(z.string())),
  }),
]);

interface Run {
  result: ScenarioResult;
  /** Absent if the scenario could not be played. */
  played?: Played;
}

export class TestReviewer {
  readonly game: GameLocation;
  /** One run at a time, so that a change never meets another's half-written files. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly path: string) {
    this.game = new ScenarioFile(path).read().game;
  }

  /** `restarts` picks a start of the game. By default it is the one that fails first, or else the last. */
  review(restarts?: number): Promise<TestReview> {
    return this.inTurn(async (pool) => reviewOf(await this.run(pool), restarts));
  }

  change(body: Uint8Array): Promise<TestOutcome> {
    const change = readChange(body);
    return this.inTurn(async (pool) => {
      this.checkWritable();
      return "accept" in change ? this.accept(pool, change.accept) : this.saveOver(pool, change);
    });
  }

  private inTurn<Result>(work: (pool: CapturePool) => Promise<Result>): Promise<Result> {
    const done = this.queue.then(() => {
      const pool: CapturePool = new SupervisedPool("scenario");
      return work(pool).finally(() => pool.close());
    });
    this.queue = done.catch(() => {});
    return done;
  }

  /** `draft` stands in for the file's text. */
  private async run(
    pool: CapturePool,
    { update = false, draft }: { update?: boolean; draft?: string } = {},
  ): Promise<Run> {
    let played: Played | undefined;
    const onPlayed = (latest: Played): void => {
      played = latest;
    };
    const settings = { pool, threads: 1, update, onPlayed, onResult: (): void => {} };
    const [result] = await runScenarios([new ScenarioFile(this.path, draft)], settings);
    return { result, played };
  }

  private checkWritable(): void {
    const { baselines } = new ScenarioFile(this.path);
    const homes = [dirname(this.path), "."].map((folder) => realpathSync(folder));
    if (existsSync(baselines) && !homes.some((home) => isInside(realpathSync(baselines), home))) {
      throw new Refusal(403, `${displayPath(baselines)} is a link out of the project. Use gbmeta test --update.`);
    }
  }

  private async accept(pool: CapturePool, name: string | true): Promise<TestOutcome> {
    const { result, played } = await this.run(pool, { update: name === true });
    if (name === true && hasFailed(result)) return { refusal: explainFailures(result) };
    if (name === true) return { changes: describeChanges(result) };
    const snapshot = played?.capture.snapshots.find((each) => each.name === name);
    if (!snapshot) return { refusal: `The scenario does not get to a snapshot called ${JSON.stringify(name)} now.` };
    const change = await played?.baselines.baseline(snapshot.name).update(snapshot.screen);
    return { changes: describeChanges({ changes: change ? [change] : [] }) };
  }

  private async saveOver(pool: CapturePool, change: SaveOver): Promise<TestOutcome> {
    const { result, played } = await this.run(pool);
    const start = played?.capture.take?.starts[change.restarts];
    if (!played || !start) return { refusal: explainFailures(result) || "The scenario has changed. Open it again." };
    const { inputs, restarts, dropRules = [] } = change;
    const { scenario, text } = played.loaded;
    const test: OldTest = {
      scenario,
      text,
      restarts,
      stepEnds: played.capture.take?.stepEnds ?? [],
      failedFrames: result.failures.flatMap(({ at }) => (at?.restarts === restarts ? at.frame : [])),
    };
    const checks = change.checks.filter(({ frame }) => frame <= inputs.length).sort((a, b) => a.frame - b.frame);
    const play: NewPlay = { inputs, checks, branch: Math.min(change.branch, sharedLength(start.inputs, inputs)) };
    const rules = rulesToTrace(test, play);
    const traced = rules.length > 0 ? await played.search({ card: start.card, trace: { inputs, rules } }) : {};
    const { text: draft, lostRules } = saveOver(test, play, traced.truths ?? new Map());
    if (lostRules.some((rule) => !dropRules.includes(rule))) return { lostRules };

    const { result: trial } = await this.run(pool, { update: true, draft });
    if (hasFailed(trial)) return { refusal: explainFailures(trial) };
    if (draft === text) return { changes: describeChanges(trial) };
    writeAtomically(this.path, draft);
    return { changes: [`updated ${displayPath(this.path)}`, ...describeChanges(trial)] };
  }
}

function readChange(body: Uint8Array): TestChange {
  try {
    return CHANGE.parse(JSON.parse(new TextDecoder().decode(body)));
  } catch {
    throw new Refusal(400, `That is not a change to a test, of at most ${MAX_CHECKSUMS} frames.`);
  }
}

function describeChanges({ changes }: Pick<ScenarioResult, "changes">): string[] {
  return changes.map(({ verb, path }) => `${verb} ${path}`);
}

function sharedLength(one: readonly ButtonMask[], other: readonly ButtonMask[]): number {
  const parting = one.findIndex((buttons, index) => buttons !== other[index]);
  return parting < 0 ? one.length : parting;
}

async function reviewOf({ result, played }: Run, wanted?: number): Promise<TestReview> {
  const when = ({ at }: Failure): number => at?.played ?? Number.MAX_SAFE_INTEGER;
  const failures = result.failures.toSorted((a, b) => when(a) - when(b));
  const starts = played?.capture.take?.starts ?? [];
  const restarts = Math.min(wanted ?? failures[0]?.at?.restarts ?? Infinity, starts.length - 1);
  const base64 = ({ buffer, byteOffset, byteLength }: ArrayBufferView): string =>
    Buffer.from(buffer, byteOffset, byteLength).toString("base64");
  const review = async ({ message, at, snapshot, isChecksum }: Failure): Promise<ReviewedFailure> => {
    const expected = snapshot && (await played?.baselines.readPictures([snapshot]))?.get(snapshot);
    return {
      message,
      frame: at?.restarts === restarts ? at.frame : undefined,
      accept: snapshot ?? isChecksum,
      expected: expected ? base64(expected) : undefined,
    };
  };
  const start = starts[restarts];
  return {
    name: result.name,
    description: result.description,
    masks: played?.loaded.scenario.masks,
    failures: await Promise.all(failures.slice(0, MAX_FAILURES_SENT).map(review)),
    recording: start && {
      restarts,
      seed: played?.loaded.scenario.seed ?? 0,
      card: [...(start.card ?? [])].map(([path, bytes]) => [path, bytes && base64(bytes)]),
      choices: played && choicesOf(played.loaded.scenario),
      inputs: start.inputs,
    },
  };
}
