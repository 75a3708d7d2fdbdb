// What each of the processor's shortcuts earns: a whole `gbmeta run` without it, beside one with all, as the games
// benchmark times them.
import { join } from "node:path";
import { SHORTCUTS } from "../../emulator/firmware/cpu/fast/shortcuts.ts";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { formatInputScript } from "../../emulator/playback/holds.ts";
import { gameFolders } from "./games/game-folders.ts";
import { playInput } from "./games/play-input.ts";
import { runGbmeta } from "./games/timed-run.ts";
import { type BenchOptions, geometricMean, printFigure, printHeading } from "./report.ts";

const FRAMES = 3000;
/** Without it all but `waits` are off too, and a frame is slow. */
const FRAMES_WITHOUT_FAST_INTERPRETER = 100;
const MOST_GAMES = 6;
/** One that earns less is not worth its code. */
const TARGET = 1.05;

export function bench({ games }: BenchOptions): void {
  const all = games ? gameFolders(games) : [join(PACKAGE_ROOT, "tests/firmware/demo.bin")];
  const paths = all.filter((_, index) => index % Math.ceil(all.length / MOST_GAMES) === 0);
  printHeading(`Each shortcut, at the geometric mean of ${paths.length} of the games`);
  for (const name of SHORTCUTS) {
    const frames = name === "fast-interpreter" ? FRAMES_WITHOUT_FAST_INTERPRETER : FRAMES;
    // They take turns, so that both meet the same load on the machine.
    const pairs = paths.map((path) => [runMs(path, frames, []), runMs(path, frames, ["--without", name])]);
    printFigure({
      name: `${name}, ${frames} frames`,
      value: geometricMean(pairs.map(([usual]) => usual)),
      unit: "ms",
      baseline: geometricMean(pairs.map(([, without]) => without)),
      baselineName: "without it",
      target: TARGET,
    });
  }
}

function runMs(path: string, frames: number, options: string[]): number {
  const input = formatInputScript(playInput(frames));
  const { ms, failure } = runGbmeta(["run", path, "--frames", String(frames), "--input", input, ...options]);
  if (failure) throw new Error(failure);
  return ms;
}
