// `gbmeta explore` beside random play of as many frames, by the instructions that each reaches beyond an idle game.
import { basename } from "node:path";
import { buttonMask } from "../../emulator/board/buttons.ts";
import { GameFailure } from "../../emulator/board/errors.ts";
import type { FirmwareBundle } from "../../emulator/board/game-bundle.ts";
import { Explorer } from "../../emulator/node/exploring/explorer.ts";
import { inputsOf } from "../../emulator/playback/holds.ts";
import { FirmwareGuide } from "../../emulator/snapshot/exploring/firmware-guide.ts";
import { randomInput } from "../../emulator/snapshot/exploring/random-input.ts";
import { FreezeWatch } from "../../emulator/snapshot/freeze-watch.ts";
import { gameFolders } from "./games/game-folders.ts";
import { type BenchOptions, printFigure, printHeading, printMean } from "./report.ts";

const FRAMES = 30_000;
const RUN_FRAMES = 1000;
const TARGET = 1.15;
const FLOOR = 0.98;

export async function bench({ games }: BenchOptions): Promise<void> {
  printHeading(`Instructions reached beyond an idle game, in ${FRAMES} frames`);
  if (!games) return console.log("  Give --games DIR, a folder of game folders.");
  const ratios: number[] = [];
  for (const folder of gameFolders(games)) {
    const explorer = await Explorer.open(folder, {});
    const { frontier } = await explorer.search({ frames: FRAMES }).finally(() => explorer.close());
    const { bundle } = explorer.start;
    if (bundle.kind !== "firmware") continue;
    const { idle, random } = playUnguided(bundle);
    const value = [...frontier.firstRuns.keys()].filter((instruction) => !idle.has(instruction)).length;
    const figure = { name: basename(folder), value, unit: "", moreIsBetter: true, target: FLOOR };
    ratios.push(printFigure({ ...figure, baseline: random.length, baselineName: "random play" }));
  }
  printMean("Geometric mean", ratios, TARGET);
}

/** One run with no input, and then what runs of random input add, each with its own seed. Neither side presses Home. */
export function playUnguided(bundle: FirmwareBundle, total: number = FRAMES): { idle: Set<number>; random: number[] } {
  const guide = new FirmwareGuide(bundle);
  const play = (seed: number, inputs: Uint8Array): number => {
    const machine = guide.resume({ seed, failOnFreeze: true });
    const watch = new FreezeWatch(machine, bundle.name);
    try {
      for (const buttons of inputs) watch.step(buttons & ~buttonMask("home"));
    } catch (error) {
      if (!(error instanceof GameFailure)) throw error;
    }
    return Math.max(machine.frame, 1);
  };
  play(0, new Uint8Array(RUN_FRAMES));
  const idle = new Set(guide.takeNewCode());
  for (let seed = 0, left = total; left > 0; seed++) {
    const frames = Math.min(RUN_FRAMES, left);
    left -= play(seed, inputsOf(randomInput(seed, frames), frames));
  }
  return { idle, random: guide.takeNewCode() };
}
