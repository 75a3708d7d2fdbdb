// From what a run showed to the reasons why its scenario fails.
import { counted } from "../../board/wording.ts";
import { describeDifference, findDifference } from "../../snapshot/difference.ts";
import { describeStates } from "../../snapshot/expressions/states.ts";
import { screenPicture } from "../../snapshot/picture.ts";
import { type Clues, describeOffset, type MissedPicture, SEARCH_FRAMES } from "../../snapshot/plans/clues.ts";
import { describeOrigin, type Origin } from "../../snapshot/plans/plan.ts";
import { describePosition, type Position, type SeenFrame, type Snapshot } from "../../snapshot/plans/plan-runner.ts";
import type { Failure } from "../../snapshot/results.ts";
import { frameName, type Region } from "../../snapshot/scenario.ts";
import { displayPath } from "../files/paths.ts";
import type { BaselineFolder } from "./baseline-folder.ts";
import type { Capture } from "./capture.ts";
import { showDifference, showFrame } from "./evidence.ts";

const HOW_TO_UPDATE = "Run gbmeta test --update to write it.";
/** Looking for a baseline in other frames takes a second run, as far as the last that is looked for. */
const MAX_SEARCHED = 10;

export type FindPictures = (missed: MissedPicture[]) => Promise<Clues[]>;

/** A crash and a broken rule, which no update can approve. `fulfilment` is when that rule would have held. */
export async function findBreaches({ crash, crashPlace, broken }: Capture, fulfilment?: Position): Promise<Failure[]> {
  const failures: Failure[] = [];
  if (crash) {
    const place = crashPlace?.step === undefined ? "" : `${describeOrigin(crashPlace)}: `;
    failures.push({ message: place + crash.message, ...placeOf(crashPlace) });
  }
  if (broken) {
    const late = fulfilment && `${describePosition(fulfilment)}, ${describeOffset(fulfilment.played - broken.played)}`;
    const message = late ? `${broken.message}\n  With the same buttons, it comes true in ${late}.` : broken.message;
    failures.push({ message, ...placeOf(broken), evidence: await show(broken, "rule") });
  }
  return failures;
}

/** Snapshots that have the name of an earlier one, and another picture: no baseline could match both. */
export async function findClashes({ snapshots }: Capture, masks?: readonly Region[]): Promise<Failure[]> {
  const firsts = new Map(snapshots.toReversed().map((snapshot) => [snapshot.name, snapshot]));
  const failures: Failure[] = [];
  for (const snapshot of snapshots) {
    const first = firsts.get(snapshot.name) ?? snapshot;
    const [expected, actual] = [first, snapshot].map(({ screen }) => screenPicture(screen));
    const difference = first !== snapshot && findDifference(expected, actual, masks);
    if (!difference) continue;
    failures.push({
      message:
        `${subjectOf(snapshot)}: ${describeOrigin(first)} has the same name and another picture: ` +
        `${describeDifference(difference)}. Give each its own name.`,
      ...placeOf(snapshot),
      evidence: await showDifference(imageOf(snapshot, snapshots), expected, actual, difference),
    });
  }
  return failures;
}

/** The frames that are not as the baselines have them. */
export async function findChanges(capture: Capture, folder: BaselineFolder, find: FindPictures): Promise<Failure[]> {
  const { snapshots } = capture;
  const checks = await Promise.all(
    snapshots.map((snapshot) => folder.baseline(snapshot.name).check(imageOf(snapshot, snapshots), HOW_TO_UPDATE)),
  );
  const differing = snapshots.filter((_, index) => checks[index]?.evidence?.images.expected);
  const found = await findElsewhere(differing.slice(0, MAX_SEARCHED), folder, find);
  const changes = snapshots.flatMap((snapshot, index): Failure[] => {
    const failure = checks[index];
    if (!failure) return [];
    const { match, states = [] } = found.get(snapshot) ?? {};
    const clues = [...(match ? [describeMatch(snapshot, match)] : []), ...describeStates(states)];
    const message = [`${subjectOf(snapshot)}: ${failure.message}`, ...clues].join("\n  ");
    return [{ ...failure, message, ...placeOf(snapshot), snapshot: snapshot.name }];
  });
  const everyFrame = await checkEveryFrame(capture, folder);
  return everyFrame ? [{ ...everyFrame, isChecksum: true }, ...changes] : changes;
}

async function findElsewhere(
  snapshots: Snapshot[],
  folder: BaselineFolder,
  find: FindPictures,
): Promise<Map<Snapshot, Clues | undefined>> {
  const pictures = await folder.readPictures(snapshots.map(({ name }) => name));
  const missed = snapshots.flatMap((snapshot) => {
    const screen = pictures.get(snapshot.name);
    return screen ? [{ snapshot, played: snapshot.played, screen }] : [];
  });
  const found = missed.length > 0 ? await find(missed.map(({ played, screen }) => ({ played, screen }))) : [];
  return new Map(missed.map(({ snapshot }, index) => [snapshot, found[index]]));
}

async function checkEveryFrame(capture: Capture, folder: BaselineFolder): Promise<Failure | undefined> {
  const { checksums, firstChanged, snapshots } = capture;
  const stored = folder.storedChecksums;
  if (!checksums || !stored) return undefined;
  if (typeof stored === "string") return { message: `${stored} ${HOW_TO_UPDATE}` };
  if (firstChanged) {
    const changed = checksums.filter((crc, index) => index < stored.length && crc !== stored[index]).length;
    const heading = `${describePosition(firstChanged)} is the first frame that changed`;
    const clues = [...findChecksum(firstChanged, stored, checksums), ...describeStates(firstChanged.states)];
    // A snapshot of that frame brings its own images.
    const shown = snapshots.some(({ played }) => played === firstChanged.played);
    return {
      message: [`${heading} (${changed} of ${checksums.length} did).`, ...clues].join("\n  "),
      ...placeOf(firstChanged),
      evidence: shown ? undefined : { ...(await show(firstChanged)), byChecksum: true },
    };
  }
  if (stored.length === checksums.length || capture.crash || capture.broken) return undefined;
  const problem = `covers ${counted(stored.length, "frame")}, but the scenario has ${checksums.length}`;
  return { message: `${displayPath(folder.checksumsPath)} ${problem}. ${HOW_TO_UPDATE}` };
}

/** Says so if the frame that was expected here comes later. An earlier one would only be a picture that stood still. */
function findChecksum(changed: Position, stored: Uint32Array, checksums: Uint32Array): string[] {
  const { frame, played } = changed;
  const offset = checksums.subarray(played, played + SEARCH_FRAMES).indexOf(stored[played - 1]) + 1;
  return offset > 0 ? [describeMatch(changed, { ...changed, frame: frame + offset, played: played + offset })] : [];
}

function describeMatch(missed: Position, match: Position): string {
  return `The baseline equals ${describePosition(match)}, ${describeOffset(match.played - missed.played)}.`;
}

/** Such as "frame 40", or `step 5 (line 12), frame 40, "first-coin"`. */
function subjectOf(snapshot: Snapshot): string {
  const position = describePosition(snapshot);
  return snapshot.step === undefined ? position : `${describeOrigin(snapshot)}, ${position}, "${snapshot.name}"`;
}

/** A name that is used again gets its step's number, so that each has its own images in the report. */
function imageOf(snapshot: Snapshot, all: readonly Snapshot[]): Snapshot {
  const isFirst = snapshot.step === undefined || all.find(({ name }) => name === snapshot.name) === snapshot;
  return isFirst ? snapshot : { ...snapshot, name: `${snapshot.name}.step-${snapshot.step}` };
}

function show({ frame, screen }: SeenFrame, label?: string): ReturnType<typeof showFrame> {
  return showFrame({ frame, name: label && `${frameName(frame)}.${label}` }, screenPicture(screen));
}

function placeOf(place?: Origin & Position): Pick<Failure, "line" | "at"> {
  if (!place) return {};
  const { line, frame, restarts, played } = place;
  return { line, at: { frame, restarts, played } };
}
