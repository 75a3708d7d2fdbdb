// `gbmeta test --repair`: writes a shift that a search has found into the scenario, its input file and its baselines.
import { readFileSync, rmSync } from "node:fs";
import { InputError } from "../../board/errors.ts";
import { sameValues } from "../../board/same-values.ts";
import { counted } from "../../board/wording.ts";
import { MAX_SCRIPT_MIB } from "../../playback/input-script.ts";
import { formatChecksums } from "../../snapshot/checksums.ts";
import { snapshotNames } from "../../snapshot/plans/plan.ts";
import type { Repair, SearchResult } from "../../snapshot/repair/find-shift.ts";
import { type FixedRecording, heldAcross, recordingOf, type Shift, shifted } from "../../snapshot/repair/recording.ts";
import { rewriteScenario, shiftScript } from "../../snapshot/repair/shift-text.ts";
import type { BaselineChange } from "../../snapshot/results.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { replaceFile } from "./baseline.ts";
import type { BaselineFolder } from "./baseline-folder.ts";
import { type LoadedScenario, ScenarioFile } from "./scenario-file.ts";

const BUDGET_MS = 30_000;

/** What a thread needs to search for a shift, besides the job that failed. */
export interface RepairRequest {
  recording: FixedRecording;
  pictures: Map<string, Uint16Array>;
  budgetMs: number;
}

export interface RepairJob {
  file: ScenarioFile;
  loaded: LoadedScenario;
  baselines: BaselineFolder;
  /** The other scenarios of the run, which may have the same input file. */
  others: readonly ScenarioFile[];
  search(request: RepairRequest): Promise<SearchResult>;
  onChange(change: BaselineChange): void;
}

/** The scenario's new text, and that of its input file if that changes. */
interface NewTexts {
  scenario: LoadedScenario;
  scripts: Map<string, string>;
}

/** Gives a sentence on what it has done, or why it has changed nothing. */
export async function repairScenario(job: RepairJob): Promise<{ isRepaired: boolean; note: string }> {
  const { loaded, baselines } = job;
  const refuse = (reason: string): { isRepaired: false; note: string } => ({
    isRepaired: false,
    note: `Not repaired: ${reason}.`,
  });
  const recording = recordingOf(loaded.plan);
  if (!recording) return refuse('only a recording can be shifted, with no "until" or "restart"');
  const names = snapshotNames(loaded.plan);
  const pictures = new Map([...(await baselines.readPictures(names)), ...(await baselines.readPictures())]);
  if (names.some((name) => !pictures.has(name)) || typeof baselines.storedChecksums === "string") {
    return refuse("it needs all its baselines");
  }
  const repair = await job.search({ recording, pictures, budgetMs: BUDGET_MS });
  if (repair === "none") return refuse("no shift at one place makes everything match");
  if (repair === "out of time") return refuse(`no shift was found in ${BUDGET_MS / 1000} s`);

  const texts = rewrite(job, recording, repair.shift);
  const finding = describeShift(repair.shift);
  if (!texts) return refuse(`${finding}, but that has to be written into the scenario by hand`);
  for (const path of texts.scripts.keys()) {
    const sharer = job.others.find(({ sources }) => sources.has(path));
    if (sharer) return refuse(`${finding}, but ${sharer.name} plays ${displayPath(path)} too. Give each its own input`);
  }
  store(job, texts, repair);
  return { isRepaired: true, note: `Repaired: ${finding}.` };
}

function describeShift({ after, frames }: Shift): string {
  const place = after === 0 ? "at the start" : `after frame ${after}`;
  return `it passes with ${counted(Math.abs(frames), "frame")} ${frames > 0 ? "put in" : "taken out"} ${place}`;
}

/** The first way of writing the shift that reads back as the very recording that has passed. */
function rewrite({ file, loaded }: RepairJob, recording: FixedRecording, shift: Shift): NewTexts | undefined {
  const wanted = shifted(recording, shift);
  const framesOf = ({ checks }: FixedRecording): number[] => checks.map(({ frame }) => frame);
  const ways = [0, heldAcross(recording, shift.after)].flatMap((fill) =>
    rewriteScenario(loaded.text, loaded.plan, { ...shift, fill }),
  );
  for (const { text, script } of ways) {
    const path = file.inputFileOf(script?.input);
    const scripts = new Map(
      script && path ? [[path, shiftScript(readUserText(path, MAX_SCRIPT_MIB), script.shift)]] : [],
    );
    try {
      const scenario = new ScenarioFile(file.path, text).read(scripts);
      const found = recordingOf(scenario.plan);
      if (found && sameValues(found.inputs, wanted.inputs) && sameValues(framesOf(found), framesOf(wanted))) {
        return { scenario, scripts };
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

/** In an order in which a kill loses no picture. The pictures themselves are copied, never made anew. */
function store(job: RepairJob, { scenario, scripts }: NewTexts, { shift, checksums }: Repair): void {
  const { file, loaded, baselines, onChange } = job;
  const newNames = snapshotNames(scenario.plan);
  const moves = snapshotNames(loaded.plan)
    .map((name, index) => [name, newNames[index]].map((each) => baselines.baseline(each).path))
    .filter(([from, to]) => from !== to);
  for (const [from, to] of shift.frames > 0 ? moves.toReversed() : moves) writeAtomically(to, readFileSync(from));
  for (const [from, to] of moves) onChange({ verb: "moved", path: `${displayPath(from)} to ${displayPath(to)}` });
  if (checksums) onChange(replaceFile(baselines.checksumsPath, formatChecksums(checksums)));
  for (const [path, text] of scripts) onChange(replaceFile(path, text));
  if (scenario.text !== loaded.text) onChange(replaceFile(file.path, scenario.text));
  for (const [from] of moves) if (!moves.some(([, to]) => to === from)) rmSync(from);
}
