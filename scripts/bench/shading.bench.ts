// A whole shading frame (cart, scheduler, DMA, panel) beside shading.c, and memory over a million frames.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buttonMask } from "../../emulator/board/buttons.ts";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { loadBundle } from "../../emulator/node/loading/load-bundle.ts";
import { bundledCart } from "../../emulator/node/loading/locate-game.ts";
import { openGame } from "../../emulator/playback/open-game.ts";
import { Scheduler } from "../../emulator/playback/scheduler.ts";
import { findProgram } from "../find-program.ts";
import { printFigure, printHeading } from "./report.ts";

/** The same method as shading.c: the best of five runs of 10,000 frames. */
const RUNS = 5;
const FRAMES_PER_RUN = 10_000;
const LONG_RUN_FRAMES = 1_000_000;
const ROLLING = buttonMask("right") | buttonMask("down");

export async function bench(): Promise<void> {
  printHeading("The shading cart");
  const machine = (await openGame(await loadBundle(bundledCart("shading")))).start();
  let nowMs = 0;
  const scheduler = new Scheduler(
    () => machine.step(ROLLING),
    () => nowMs,
  );
  function microsecondsPerFrame(frames: number): number {
    const lastFrame = machine.frame + frames;
    const startMs = performance.now();
    for (; machine.frame < lastFrame; nowMs += 40) scheduler.tick();
    return ((performance.now() - startMs) * 1000) / frames;
  }

  const value = Math.min(...Array.from({ length: RUNS }, () => microsecondsPerFrame(FRAMES_PER_RUN)));
  const compiler = findProgram("cc");
  if (compiler) {
    const baseline = timeNative(compiler);
    printFigure({ name: "a frame", value, unit: "µs", baseline, baselineName: "shading.c, cc -O2", target: 1.25 });
  } else {
    console.log(`  a frame takes ${value.toFixed(1)} µs; install cc to compare it with shading.c`);
  }

  const baseline = residentMib();
  microsecondsPerFrame(LONG_RUN_FRAMES);
  const name = "resident memory a million frames later";
  printFigure({ name, value: residentMib(), unit: "MiB", baseline, baselineName: "before", target: 0.95 });
}

function timeNative(compiler: string): number {
  const folder = mkdtempSync(join(tmpdir(), "gbmeta-bench-"));
  try {
    const program = join(folder, "shading");
    execFileSync(compiler, ["-O2", join(PACKAGE_ROOT, "scripts/bench/shading/shading.c"), "-o", program]);
    return Number(execFileSync(program, [String(FRAMES_PER_RUN)])) / 1000;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function residentMib(): number {
  return process.memoryUsage.rss() / 2 ** 20;
}
