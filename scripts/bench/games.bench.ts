// Compiled games in play, each as a whole `gbmeta run` from a cold process, beside wasm-gamebuino or real time.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { readFirmware } from "../../emulator/node/loading/read-firmware.ts";
import { formatInputScript } from "../../emulator/playback/holds.ts";
import { gameFolders } from "./games/game-folders.ts";
import { measurePeer } from "./games/peer.ts";
import { playInput } from "./games/play-input.ts";
import { runGbmeta, runNode, type TimedRun } from "./games/timed-run.ts";
import { type BenchOptions, median, printFigure, printHeading, printMean } from "./report.ts";

const FRAMES = 3000;
const FRAMES_IN_AN_HOUR = Math.ceil(3_600_000 / 41);
const MEAN_TARGET = 18;
const LOWEST_TARGET = 10;
const START_UP_ROUNDS = 5;
const START_UP_TARGET = 1 / 10;
const MEMORY_LIMIT_MB = 200;
const INPUT = playInput(FRAMES);
const REPORT_MEMORY = "data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))";

export function bench({ games, peer }: BenchOptions): void {
  const paths = games ? gameFolders(games) : [join(PACKAGE_ROOT, "tests/firmware/demo.bin")];
  printHeading(`Compiled games, ${FRAMES} frames from a cold process`);
  if (games && peer) compareWithPeer(paths, new WebAssembly.Module(readFileSync(peer)));
  else compareWithRealTime(paths);
  printHeading("The first 100 frames");
  const ratios = paths.map(measureStartUp);
  if (ratios.length > 1) printMean(`geometric mean of ${ratios.length}`, ratios, START_UP_TARGET);
  printHeading(`Memory, ${basename(paths[0])}`);
  measureMemory(paths[0], games ? [FRAMES, FRAMES_IN_AN_HOUR] : [FRAMES]);
}

function compareWithPeer(paths: string[], peer: WebAssembly.Module): void {
  const ratios = paths.flatMap((path) => {
    const baseline = measurePeer(peer, readFirmware(path).image, INPUT);
    if (baseline === 0) return leaveOut(path, "wasm-gamebuino does not play it");
    const { ms, failure } = runGame(path, FRAMES);
    return failure ? leaveOut(path, failure) : printSpeed(path, ms, baseline, "wasm-gamebuino", LOWEST_TARGET);
  });
  printMean(`geometric mean of ${ratios.length}`, ratios, MEAN_TARGET);
}

function compareWithRealTime(paths: string[]): void {
  const ratios = paths.flatMap((path) => {
    const { ms, output, failure } = runGame(path, FRAMES);
    if (failure) return leaveOut(path, failure);
    return printSpeed(path, ms, (1000 * FRAMES) / JSON.parse(output).emulatedMs, "the console");
  });
  if (ratios.length > 1) printMean(`geometric mean of ${ratios.length}`, ratios);
}

function leaveOut(path: string, reason: string): number[] {
  console.log(`  ${basename(path)} is left out: ${reason}`);
  return [];
}

function printSpeed(path: string, ms: number, baseline: number, baselineName: string, target?: number): number {
  const value = (1000 * FRAMES) / ms;
  return printFigure({ name: basename(path), value, unit: "fps", baseline, baselineName, moreIsBetter: true, target });
}

function measureStartUp(path: string): number {
  const rounds = Array.from({ length: START_UP_ROUNDS }, () => [runGame(path, 100).ms, runNode(["-e", "0"]).ms]);
  const [value, baseline] = [0, 1].map((column) => median(rounds.map((round) => round[column])));
  return printFigure({
    name: basename(path),
    value,
    unit: "ms",
    baseline,
    baselineName: "node -e 0",
    target: START_UP_TARGET,
  });
}

function measureMemory(path: string, frameCounts: number[]): void {
  for (const frames of frameCounts) {
    const { output, failure } = runGame(path, frames, ["--import", REPORT_MEMORY]);
    if (failure) throw new Error(failure);
    const kibibytes = output.trim().split("\n").at(-1);
    const name = `peak resident memory, ${frames} frames`;
    const value = (Number(kibibytes) * 1024) / 1e6;
    printFigure({ name, value, unit: "MB", baseline: MEMORY_LIMIT_MB, baselineName: "limit", target: 1 });
  }
}

function runGame(path: string, frames: number, nodeOptions: string[] = []): TimedRun {
  const command = ["run", path, "--frames", String(frames), "--input", formatInputScript(INPUT), "--json"];
  return runGbmeta(command, nodeOptions);
}
