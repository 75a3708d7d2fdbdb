import { InputError } from "../../board/errors.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { counted } from "../../board/wording.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { describeDifference, findDifference } from "../../snapshot/difference.ts";
import { type Picture, screenPicture, sizeOf } from "../../snapshot/picture.ts";
import { emptyResult, type Failure } from "../../snapshot/results.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { gameLabel, locateGame } from "../loading/locate-game.ts";
import { readInput } from "../loading/read-input.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { log } from "../terminal/log.ts";
import { exitOnSignals } from "../terminal/signals.ts";
import { showDifference } from "../testing/evidence.ts";
import { readPicture } from "../testing/picture-files.ts";
import { ReportFolder } from "../testing/report-folder.ts";
import type { DiffJob, Divergence } from "./diff.worker.ts";

const DEFAULT_FRAMES = 1000;
const TEST_NAME = "diff";

export interface DiffOptions extends SetUpChoices {
  frames?: number;
  input?: string;
  seed: number;
  sd?: string;
  report?: string;
}

export async function diff(a: string, b: string, options: DiffOptions): Promise<void> {
  exitOnSignals();
  const [isImage, otherIsImage] = [a, b].map((path) => /\.png$/i.test(path));
  if (isImage !== otherIsImage) throw new InputError(`Cannot compare ${a} with ${b}. Give two PNGs, or two games.`);
  const failure = await (isImage ? diffImages(a, b) : diffGames(a, b, options));
  if (!failure) return;
  process.exitCode = 1;
  log(failure.message, "red");
  if (!failure.evidence) return;
  const report = new ReportFolder(options.report);
  const page = report.write([{ ...emptyResult(TEST_NAME), failures: [failure] }]);
  for (const [path] of report.imagesOf(TEST_NAME, failure.evidence)) log(`  ${path}`);
  log(`Report: ${page}`);
}

async function diffImages(a: string, b: string): Promise<Failure | undefined> {
  const [expected, actual] = await Promise.all([readPicture(a), readPicture(b)]);
  if (sizeOf(expected) !== sizeOf(actual)) {
    return { message: `The sizes differ: ${a} is ${sizeOf(expected)} and ${b} is ${sizeOf(actual)}.` };
  }
  const failure = await explain(`Between ${a} and ${b}`, expected, actual);
  if (!failure) log("The images are the same, in RGB565.", "green");
  return failure;
}

async function diffGames(a: string, b: string, options: DiffOptions): Promise<Failure | undefined> {
  const locations = [locateGame(a), locateGame(b)];
  const input = readInput(options.input ?? "", "--input");
  const frames = options.frames ?? Math.max(DEFAULT_FRAMES, parseInputScript(input).lastFrame);
  const machine = {
    seed: options.seed,
    folder: options.folder,
    usb: options.usb,
    card: readCardFolders({ sd: options.sd }),
  };
  const pool = new SupervisedPool<DiffJob, Divergence | undefined>("diff");
  try {
    const bundles = await Promise.all(locations.map((location) => loadBundle(location)));
    const divergence = await pool.run(
      { bundles, frames, input, machine },
      { name: locations.map(gameLabel).join(" or ") },
    );
    if (!divergence) return void log(`The games show the same ${counted(frames, "frame")}.`, "green");
    const { frame, screens } = divergence;
    const [expected, actual] = screens.map(screenPicture);
    return await explain(`${a} and ${b} first differ in frame ${frame}`, expected, actual, frame);
  } finally {
    await pool.close();
  }
}

async function explain(
  where: string,
  expected: Picture,
  actual: Picture,
  frame?: number,
): Promise<Failure | undefined> {
  const difference = findDifference(expected, actual);
  if (!difference) return undefined;
  return {
    message: `${where}: ${describeDifference(difference)}.`,
    evidence: await showDifference({ frame }, expected, actual, difference),
  };
}
