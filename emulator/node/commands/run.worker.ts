import type { CardWrite } from "../../board/card.ts";
import { type ErrorRecord, GameFailure, recordError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game, Machine, MachineOptions, SetUp } from "../../board/machine.ts";
import { openGame } from "../../playback/open-game.ts";
import type { OpenFile } from "../files/atomic-file.ts";
import { SaveReporter } from "../supervision/save-reporter.ts";
import { type JobContext, serveJobs } from "../supervision/serve-jobs.ts";
import { loadPlayback, type PlaybackHost, type PlaybackInput } from "../testing/playback.ts";
import type { GifTarget } from "./record-gif.ts";

export interface RunJob {
  bundle: GameBundle;
  /** Without it, a scenario runs to its end. */
  frames?: number;
  /** An input script, or a scenario's plan. */
  input: PlaybackInput;
  machine: Pick<MachineOptions, "seed" | "card" | "folder" | "usb" | "sound" | "coldBoot" | "interpret" | "without">;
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
  instructionsReached?: number;
  ram?: Uint8Array;
  setUp?: SetUp;
  /** A crash still leaves a screen to look at. */
  failure?: ErrorRecord;
}

serveJobs(runJob);

async function runJob(job: RunJob, { start, post }: JobContext<RunNote>): Promise<RunResult> {
  const { input, frames } = job;
  const opened = await openGame(job.bundle);
  const gif = job.gif && new (await import("./record-gif.ts")).GifRecorder(job.gif);
  const wav = job.wav && new (await import("./record-wav.ts")).WavRecorder(job.wav);
  const begin = await loadPlayback(input);
  // The first use of `performance` loads modules of Node's, for 2 ms.
  const startNs = process.hrtime.bigint();
  let isOver = false;
  let saves: SaveReporter | undefined;
  const game: Game = {
    ...opened,
    start(options: MachineOptions = {}): Machine {
      // A scenario may restart its game, and what the last machine saved comes first.
      saves?.awaitRest();
      saves?.report();
      const machine = start(opened, options);
      saves = job.reportSaves ? new SaveReporter(machine, post) : undefined;
      return machine;
    },
  };
  let isMidLine = false;
  const onPrint = (text: string): void => {
    if (isOver || text === "") return;
    isMidLine = !text.endsWith("\n");
    post(text);
  };
  const totals = { frames: 0, emulatedMs: 0 };
  const host: PlaybackHost = {
    machine: {
      ...job.machine,
      onLongFrame: gif?.longFrames.note,
      onPrint,
      onWarning: (text) => onPrint(`${isMidLine ? "\n" : ""}warning: ${text}\n`),
    },
    frames,
    onRestart: () => saves?.seal(),
    afterFrame(machine, durationMs, samples): void {
      totals.frames++;
      totals.emulatedMs += durationMs;
      gif?.add(machine, durationMs);
      if (samples) wav?.add(samples);
      saves?.reportIfCheap();
    },
  };
  const playback = begin(game, host);
  const failure = attempt(() => playback.play());
  gif?.finish();
  wav?.finish();
  const { machine } = playback;
  machine.finish?.();
  const result: RunResult = {
    ...totals,
    wallMs: Number(process.hrtime.bigint() - startNs) / 1e6,
    screen: machine.readScreen(),
    instructions: machine.processor?.instructions,
    instructionsReached: machine.debug?.instructionsReached,
    ram: machine.processor?.readRam(),
    setUp: machine.setUp,
  };
  // What follows only looks ahead for a verdict, and is no part of the run.
  isOver = true;
  saves?.seal();
  const verdict = failure ?? attempt(() => playback.finish());
  if (!verdict) attempt(() => saves?.awaitRest());
  else if (isMidLine) post("\n");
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
