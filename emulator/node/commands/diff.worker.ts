import { SCREEN_PIXELS } from "../../../core/screen.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { MachineOptions } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { openGame } from "../../playback/open-game.ts";
import { FreezeWatch } from "../../snapshot/freeze-watch.ts";
import { serveJobs } from "../supervision/serve-jobs.ts";

export interface DiffJob {
  /** The two games. */
  bundles: GameBundle[];
  frames: number;
  input: string;
  machine: Pick<MachineOptions, "seed" | "card" | "folder" | "usb">;
}

export interface Divergence {
  frame: number;
  screens: Uint16Array[];
}

serveJobs<DiffJob, Divergence | undefined>(async (job, { start }) => {
  const input = parseInputScript(job.input);
  const games = await Promise.all(job.bundles.map(openGame));
  const machines = games.map((game) => start(game, job.machine));
  const watches = machines.map((machine, index) => new FreezeWatch(machine, games[index].name));
  const screens = machines.map(() => new Uint16Array(SCREEN_PIXELS));
  const [a, b] = screens.map((screen) => Buffer.from(screen.buffer));
  for (let frame = 1; frame <= job.frames; frame++) {
    for (const [index, machine] of machines.entries()) {
      watches[index].step(input.buttonsAt(frame));
      machine.readScreen(screens[index]);
    }
    if (!a.equals(b)) return { frame, screens };
  }
  for (const watch of watches) watch.finish();
  return undefined;
});
