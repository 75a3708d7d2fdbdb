import type { CardOverlay } from "../../board/card.ts";
import { type ErrorRecord, GameFailure, recordError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { MachineOptions } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { openGame } from "../../playback/open-game.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";

export interface RunJob {
  bundle: GameBundle;
  frames: number;
  input: string;
  machine: Pick<MachineOptions, "seed" | "card" | "sound" | "coldBoot" | "interpret">;
}

export interface RunResult {
  frames: number;
  emulatedMs: number;
  wallMs: number;
  screen: Uint16Array;
  sound: Int16Array[];
  cardChanges: CardOverlay;
  instructions?: number;
  ram?: Uint8Array;
  /** A crash still leaves a screen to look at and saves to keep. */
  failure?: ErrorRecord;
}

serveJobs<RunJob, RunResult, string>(async (job, { start, post }) => {
  const input = parseInputScript(job.input);
  const game = await openGame(job.bundle);
  const startMs = performance.now();
  const machine = start(game, { ...job.machine, onPrint: post, onWarning: (text) => post(`warning: ${text}\n`) });
  const sound: Int16Array[] = [];
  let emulatedMs = 0;
  let failure: ErrorRecord | undefined;
  try {
    while (machine.frame < job.frames) {
      emulatedMs += machine.step(input.buttonsAt(machine.frame + 1));
      if (job.machine.sound) sound.push(machine.takeSound());
    }
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    failure = recordError(error);
  }
  return {
    wallMs: performance.now() - startMs,
    frames: machine.frame,
    emulatedMs,
    screen: machine.readScreen(),
    sound,
    cardChanges: machine.readCardChanges(),
    instructions: machine.processor?.instructions,
    ram: machine.processor?.readRam(),
    failure,
  };
});
