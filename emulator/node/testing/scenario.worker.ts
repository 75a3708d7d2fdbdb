import { crc32 } from "node:zlib";
import { SCREEN_PIXELS } from "../../../core/screen.ts";
import type { CardOverlay } from "../../board/card.ts";
import { type ErrorRecord, GameFailure, recordError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game, Machine } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { openGame } from "../../playback/open-game.ts";
import { FreezeWatch } from "../../snapshot/freeze-watch.ts";
import { paintMasks, screenPicture } from "../../snapshot/picture.ts";
import type { Region } from "../../snapshot/scenario.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";
import type { Snapshot } from "./baseline.ts";

const MAX_PRINTED = 2000;

export interface CaptureJob {
  /** Jobs with the same id have the same bundle, which a thread then opens only once. */
  gameId: number;
  bundle: GameBundle;
  seed?: number;
  card?: CardOverlay;
  input: string;
  /** The frames to keep, in order. The run ends with the last. */
  snapshots: number[];
  everyFrame?: { masks: Region[]; expected?: Uint32Array };
}

/** What a run showed, as far as it got. Its warnings are sent as they come, so that a hang does not lose them. */
export interface Capture {
  snapshots: Snapshot[];
  checksums?: Uint32Array;
  /** The first frame whose checksum is not the expected one. */
  firstChanged?: Snapshot;
  printed: string;
  crash?: ErrorRecord;
}

let opened: { id: number; game: Game } | undefined;

serveJobs<CaptureJob, Capture, string>(async (job, { start, post }) => {
  if (opened?.id !== job.gameId) opened = { id: job.gameId, game: await openGame(job.bundle) };
  const capture: Capture = { snapshots: [], printed: "" };
  const onPrint = (text: string): void => {
    capture.printed = (capture.printed + text).slice(-MAX_PRINTED);
  };
  const options = { seed: job.seed, card: job.card, checkDma: true, failOnFreeze: true, onPrint, onWarning: post };
  try {
    play(start(opened.game, options), job, capture);
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    capture.crash = recordError(error);
    capture.checksums = capture.checksums?.slice(0, Math.max(error.frame - 1, 0));
  }
  return capture;
});

function play(machine: Machine, job: CaptureJob, capture: Capture): void {
  const input = parseInputScript(job.input);
  const watch = new FreezeWatch(machine, job.bundle.name);
  const afterFrame = keepChecksums(machine, job, capture);
  for (const frame of job.snapshots) {
    while (machine.frame < frame) {
      watch.step(input.buttonsAt(machine.frame + 1));
      afterFrame?.();
    }
    capture.snapshots.push({ frame, screen: machine.readScreen() });
  }
  watch.finish();
}

function keepChecksums(machine: Machine, job: CaptureJob, capture: Capture): (() => void) | undefined {
  if (!job.everyFrame) return undefined;
  const { masks, expected = [] } = job.everyFrame;
  const checksums = new Uint32Array(Math.max(...job.snapshots));
  const masked = screenPicture(new Uint16Array(SCREEN_PIXELS));
  capture.checksums = checksums;
  return () => {
    const { frame } = machine;
    machine.readScreen(masked.pixels);
    paintMasks(masked, masks, 0);
    checksums[frame - 1] = crc32(masked.pixels);
    if (frame <= expected.length && checksums[frame - 1] !== expected[frame - 1]) {
      capture.firstChanged ??= { frame, screen: machine.readScreen() };
    }
  };
}
