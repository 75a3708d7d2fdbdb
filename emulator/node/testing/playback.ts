import { types } from "node:util";
import { GameFailure } from "../../board/errors.ts";
import type { Game, Machine, MachineOptions } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { FreezeWatch } from "../../snapshot/freeze-watch.ts";
import type { PlanRunner } from "../../snapshot/plans/plan-runner.ts";
import type { Replay } from "./read-replay.ts";

/** An input script, or a scenario's plan. */
export type PlaybackInput = string | Pick<Replay, "plan" | "pictures">;

export interface PlaybackHost {
  machine: MachineOptions;
  /** Without it, a script or a scenario runs to its end. */
  frames?: number;
  onRestart?(): void;
  afterFrame(machine: Machine, durationMs: number, samples?: Int16Array): void;
}

/** A game that has started, and is to be played for what comes out of it. */
export interface Playback {
  readonly machine: Machine;
  /** A crash or a broken rule throws a `GameFailure`. */
  play(): void;
  /** So does a game that has been left hanging. */
  finish(): void;
}

/** Gives the function that starts a playback. A plain script is spared the loading of expressions and symbols. */
export async function loadPlayback(input: PlaybackInput): Promise<(game: Game, host: PlaybackHost) => Playback> {
  if (typeof input === "string") return (game, host) => playScript(game, input, host);
  const { PlanRunner } = await import("../../snapshot/plans/plan-runner.ts");
  return (game, host) => {
    const runner: PlanRunner = new PlanRunner(game, input.plan, {
      machine: { compareBytes: Buffer.compare, ...host.machine },
      pictures: input.pictures,
      isProxy: types.isProxy,
      onRestart: host.onRestart,
      frameLimit: host.frames,
      afterFrame: (durationMs) => host.afterFrame(runner.session.machine, durationMs, runner.session.observer.samples),
    });
    return playbackOf(runner, host.frames);
  };
}

function playScript(game: Game, script: string, host: PlaybackHost): Playback {
  const input = parseInputScript(script);
  const machine = game.start(host.machine);
  const watch = new FreezeWatch(machine, game.name);
  const play = (): void => {
    while (machine.frame < (host.frames ?? input.lastFrame)) {
      const durationMs = watch.step(input.buttonsAt(machine.frame + 1));
      host.afterFrame(machine, durationMs, host.machine.sound ? machine.takeSound() : undefined);
    }
  };
  return { machine, play, finish: () => watch.finish() };
}

function playbackOf(runner: PlanRunner, frames: number = 0): Playback {
  return {
    get machine(): Machine {
      return runner.session.machine;
    },
    play(): void {
      runner.play();
      if (runner.broken) throw new GameFailure(runner.broken.message, runner.broken.frame);
      while (runner.position.played < frames) runner.playOn();
    },
    finish: () => runner.session.finish(),
  };
}
