import type { CardWrite } from "../../board/card.ts";
import { type ErrorRecord, GameFailure, recordError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { MachineOptions } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { openGame } from "../../playback/open-game.ts";
import { FreezeWatch } from "../../snapshot/freeze-watch.ts";
import type { OpenFile } from "../files/atomic-file.ts";
import { SaveReporter } from "../supervision/save-reporter.ts";
import { type JobContext, serveJobs } from "../supervision/serve-jobs.ts";
import type { GifTarget } from "./record-gif.ts";
import { tuneEngine } from "./tune-engine.ts";

export interface RunJob {
  bundle: GameBundle;
  frames: number;
  input: string;
  machine: Pick<MachineOptions, "seed" | "card" | "folder" | "sound" | "coldBoot" | "interpret">;
  gif?: GifTarget;
  wav?: OpenFile;
  reportSaves: boolean;
}

/** What the game prints, or has saved. */
export type RunNote = string | CardWrite[];

export interface RunResult {
  frames: number;
  emulatedMs: number;
  wallMs: number;
  screen: Uint16Array;
  instructions?: number;
  ram?: Uint8Array;
  /** A crash still leaves a screen to look at. */
  failure?: ErrorRecord;
}

serveJobs(runJob);

async function runJob(job: RunJob, { start, post }: JobContext<RunNote>): Promise<RunResult> {
  const input = parseInputScript(job.input);
  tuneEngine(job.frames);
  const game = await openGame(job.bundle);
  const gif = job.gif && new (await import("./record-gif.ts")).GifRecorder(job.gif);
  const wav = job.wav && new (await import("./record-wav.ts")).WavRecorder(job.wav);
  const startMs = performance.now();
  let isOver = false;
  const onPrint = (text: string): void => void (isOver || post(text));
  const machine = start(game, { ...job.machine, onPrint, onWarning: (text) => onPrint(`warning: ${text}\n`) });
  const saves = job.reportSaves ? new SaveReporter(machine, post) : undefined;
  const watch = new FreezeWatch(machine, game.name);
  let emulatedMs = 0;
  const failure = attempt(() => {
    while (machine.frame < job.frames) {
      saves?.reportIfCheap();
      const durationMs = watch.step(input.buttonsAt(machine.frame + 1));
      emulatedMs += durationMs;
      gif?.add(machine, durationMs);
      wav?.add(machine.takeSound());
    }
  });
  gif?.finish();
  wav?.finish();
  const result: RunResult = {
    wallMs: performance.now() - startMs,
    frames: machine.frame,
    emulatedMs,
    screen: machine.readScreen(),
    instructions: machine.processor?.instructions,
    ram: machine.processor?.readRam(),
  };
  // What follows only looks ahead for a verdict, and is no part of the run.
  isOver = true;
  saves?.seal();
  const verdict = failure ?? attempt(() => watch.finish());
  if (!verdict) attempt(() => saves?.awaitRest());
  saves?.report();
  return { ...result, failure: verdict };
}

function attempt(play: () => void): ErrorRecord | undefined {
  try {
    play();
    return undefined;
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    return recordError(error);
  }
}
