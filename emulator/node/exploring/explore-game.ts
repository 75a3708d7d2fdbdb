import { existsSync, mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { counted } from "../../board/wording.ts";
import type { Search } from "../../snapshot/exploring/search.ts";
import { planScenario } from "../../snapshot/plans/plan.ts";
import { baselineFolder, formatScenario, SCENARIO_SUFFIX } from "../../snapshot/scenario.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath } from "../files/paths.ts";
import { drawContactSheet } from "../pictures/contact-sheet.ts";
import { BaselineFolder } from "../testing/baseline-folder.ts";
import { type Draft, Explorer, type ExplorerOptions, type Finding } from "./explorer.ts";
import { type RecordedTest, recordSuite } from "./record-suite.ts";
import { StatusLine } from "./status-line.ts";
import { findUnreached, type UnreachedFunction } from "./unreached.ts";

/** About a minute on two cores, with the shrinking and the suite. */
const DEFAULT_FRAMES = { firmware: 60_000, cart: 300_000 };
/** For shrinking, the findings share as many frames as a search has. Each gets at least this part of them. */
const MIN_SHRINK_SHARE = 1 / 8;

export interface ExploreOptions extends ExplorerOptions {
  /** The suite's folder. */
  output: string;
  /** The folder for the findings' scenarios. By default, `findings` in the suite's. */
  findings?: string;
  frames?: number;
}

/** Paths are as messages give them. */
export interface Exploration {
  frames: number;
  instructionsReached: number;
  /** How many of those the suite runs. */
  instructionsKept: number;
  scenarios: string[];
  contactSheet?: string;
  findings: { message: string; scenario: string; isShrunk: boolean }[];
  unreached?: UnreachedFunction[];
}

/** Searches a game, or on from the end of a scenario, and writes a suite and the findings. It replaces no file. */
export async function exploreGame(target: string, options: ExploreOptions): Promise<Exploration> {
  const { output, findings: findingsFolder = join(output, "findings") } = options;
  const explorer = await Explorer.open(target, options);
  const status = await StatusLine.start();
  try {
    makeFolder(output);
    const { bundle } = explorer.start;
    const { frames = DEFAULT_FRAMES[bundle.kind] } = options;
    const search = await explorer.search({ frames, onProgress: status.follow(frames) });
    status.announce(search.sightings.size > 0 ? "Shrinking the findings, and choosing a suite" : "Choosing a suite");
    const { firstRuns } = search.frontier;
    const [found, suite] = await Promise.all([
      pinDownAll(explorer, search, Math.max(frames, DEFAULT_FRAMES[bundle.kind])),
      recordSuite(explorer, firstRuns),
    ]);
    const findings = found.map(({ message, draft, fault, isShrunk }) => {
      const scenario = writeScenario(explorer, freePath(findingsFolder, fault.kind), {
        ...draft,
        description: message.split("\n")[0],
      });
      return { message, scenario: displayPath(scenario), isShrunk };
    });
    return {
      frames: Math.min(search.played, frames),
      instructionsReached: firstRuns.size,
      instructionsKept: new Set(suite.flatMap(({ code }) => code.filter((number) => firstRuns.has(number)))).size,
      ...(await writeSuite(explorer, suite, output)),
      findings,
      unreached: findUnreached(bundle, explorer.instrumented, new Set(firstRuns.keys())),
    };
  } finally {
    status.stop();
    await explorer.close();
  }
}

async function pinDownAll(explorer: Explorer, { sightings }: Search, frames: number): Promise<Finding[]> {
  const framesEach = frames * Math.max(1 / sightings.size, MIN_SHRINK_SHARE);
  const findings = await Promise.all([...sightings.values()].map((sighting) => explorer.pinDown(sighting, framesEach)));
  return findings.filter((finding) => finding !== undefined);
}

async function writeSuite(
  explorer: Explorer,
  suite: readonly RecordedTest[],
  folder: string,
): Promise<Pick<Exploration, "scenarios" | "contactSheet">> {
  const paths: string[] = [];
  for (const { draft, capture } of suite) {
    const path = freePath(folder, "explored");
    const scenario = explorer.scenarioIn(folder, draft);
    // The baselines come first, so that an interrupted run leaves no scenario that fails.
    await new BaselineFolder(baselineFolder(path), scenario, planScenario(scenario)).update(capture, () => {});
    const description = `${counted(capture.checksums?.length ?? 0, "frame")} of play by gbmeta explore`;
    paths.push(writeScenario(explorer, path, { ...draft, description }));
  }
  if (suite.length === 0) return { scenarios: [] };
  const rows = suite.map(({ capture: { snapshots } }, index) => ({
    caption: `${basename(paths[index], SCENARIO_SUFFIX)}: ${snapshots.map(({ name }) => name).join(", ")}`,
    shots: snapshots.map(({ screen }) => screen),
  }));
  let sheet = join(folder, "contact-sheet.png");
  for (let copy = 2; existsSync(sheet); copy++) sheet = join(folder, `contact-sheet-${copy}.png`);
  writeAtomically(sheet, await drawContactSheet(rows));
  return { scenarios: paths.map(displayPath), contactSheet: displayPath(sheet) };
}

function writeScenario(explorer: Explorer, path: string, draft: Draft): string {
  writeAtomically(path, formatScenario(explorer.scenarioIn(dirname(path), draft)));
  return path;
}

/** The first numbered name that neither a scenario nor a folder of baselines has. */
function freePath(folder: string, stem: string): string {
  for (let number = 1; ; number++) {
    const path = join(folder, `${stem}-${String(number).padStart(2, "0")}${SCENARIO_SUFFIX}`);
    if (!existsSync(path) && !existsSync(baselineFolder(path))) return path;
  }
}

/** So that a folder which cannot be made is known before the search, and not after it. */
function makeFolder(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch (error) {
    throw fileError("write", folder, error);
  }
}
