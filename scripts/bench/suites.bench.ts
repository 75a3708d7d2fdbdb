// A compiled game's suite of short scenarios on one thread, beside one run of as many frames. Each is a cold process.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, relative, resolve } from "node:path";
import type { ButtonMask } from "../../emulator/board/buttons.ts";
import { messageOf } from "../../emulator/board/errors.ts";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { formatInputScript } from "../../emulator/playback/holds.ts";
import { formatScenario, SCENARIO_SUFFIX } from "../../emulator/snapshot/scenario.ts";
import { gameFolders } from "./games/game-folders.ts";
import { playInput } from "./games/play-input.ts";
import { type BenchOptions, printFigure, printHeading, printMean } from "./report.ts";

const GAMES = 5;
const SCENARIOS = 100;
const FRAMES = 200;
const ALL_FRAMES = SCENARIOS * FRAMES;
const INPUT = playInput(ALL_FRAMES);
/** How many frames the scenarios have in common, and the share of the long run's rate to reach. */
const SUITES = [
  { name: "no input in common", commonFrames: 0, target: 0.85 },
  { name: "90% in common", commonFrames: 0.9 * FRAMES, target: 3 },
];

export function bench({ games }: BenchOptions): void {
  printHeading(`${SCENARIOS} scenarios of ${FRAMES} frames on one thread, beside one run of ${ALL_FRAMES}`);
  const paths = games ? gameFolders(games) : [join(PACKAGE_ROOT, "tests/firmware/demo.bin")];
  const ratios = fifthsOf(paths).flatMap(measureFirstToFinish);
  if (ratios.length < 2) return;
  for (const [index, { name, target }] of SUITES.entries()) {
    const column = ratios.map((ofGame) => ofGame[index]);
    printMean(`${name}, geometric mean of ${ratios.length}`, column, target);
  }
}

/** A game is taken from each, so that nobody picks them. */
function fifthsOf(paths: string[]): string[][] {
  const start = (part: number): number => Math.floor((part * paths.length) / GAMES);
  return Array.from({ length: GAMES }, (_, part) => paths.slice(start(part), start(part + 1)));
}

/** Some games crash in so long a run. */
function measureFirstToFinish(paths: string[]): number[][] {
  for (const path of paths) {
    try {
      return [measureGame(resolve(path))];
    } catch (error) {
      console.log(`  ${basename(path)} is left out: ${messageOf(error)}`);
    }
  }
  return [];
}

function measureGame(path: string): number[] {
  const folder = mkdtempSync(join(tmpdir(), "gbmeta-bench-"));
  try {
    writeAtomically(join(folder, "input.txt"), formatInputScript(INPUT));
    const baseline = framesPerSecond(folder, "run", path, "--frames", String(ALL_FRAMES), "--input", "@input.txt");
    return SUITES.map(({ name, commonFrames, target }) => {
      const suite = join(folder, String(commonFrames));
      for (let index = 0; index < SCENARIOS; index++) {
        const input = formatInputScript(inputOf(index, commonFrames));
        const scenario = { game: relative(suite, path), input, snapshots: [FRAMES] };
        writeAtomically(join(suite, `${index}${SCENARIO_SUFFIX}`), formatScenario(scenario));
      }
      framesPerSecond(suite, "test", "--update");
      const value = framesPerSecond(suite, "test", "--jobs", "1");
      const figure = { name: `${basename(path)}, ${name}`, value, unit: "fps", moreIsBetter: true, target };
      return printFigure({ ...figure, baseline, baselineName: "one run" });
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** After the common frames, two of the D-pad spell the scenario's number. Its own stretch of the long run follows. */
function inputOf(index: number, commonFrames: number): ButtonMask[] {
  const own = [index & 15, index >> 4, ...INPUT.slice(index * FRAMES)];
  return [...INPUT.slice(0, commonFrames), ...own].slice(0, FRAMES);
}

function framesPerSecond(cwd: string, ...args: string[]): number {
  const startMs = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, [distPath("cli.js"), ...args], {
    cwd,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  if (status !== 0)
    throw new Error(/^error: .*|.* (crashed|hung) .*/m.exec(stdout + stderr)?.[0] ?? `gbmeta ${args[0]} failed`);
  return (1000 * ALL_FRAMES) / (performance.now() - startMs);
}
