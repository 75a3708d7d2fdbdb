import { pickDistinct } from "../../snapshot/exploring/distinct-screens.ts";
import { chooseSuite } from "../../snapshot/exploring/suite.ts";
import { inputsTo, type Place } from "../../snapshot/exploring/trail.ts";
import { SHOTS_PER_ROW } from "../pictures/contact-sheet.ts";
import type { Capture } from "../testing/capture.ts";
import type { Replayed } from "./explore.worker.ts";
import type { Draft, Explorer } from "./explorer.ts";

/** How many frames of a scenario are looked at for its snapshots, and how many of those a thread sends back. */
const LOOKS = 200;
const SHORTLIST = 16;
/** A picture must differ from all the others in this share of its pixels to earn a baseline. */
const MIN_DIFFERENCE = 0.02;
/** A game that is starting up shows little, and keeps no rules. */
const FIRST_LOOK = 4;

export interface RecordedTest {
  draft: Draft;
  /** What its baselines are to hold. */
  capture: Capture;
  code: readonly number[];
}

/** Chooses the games of a suite, plays them, and picks their snapshots. */
export async function recordSuite(explorer: Explorer, firstRuns: ReadonlyMap<number, Place>): Promise<RecordedTest[]> {
  const openingFrames = explorer.start.opening.inputs.length;
  const draftOf = (place: Place, snapshots: readonly number[]): Draft => ({
    ...explorer.draft(place.trail.seed, inputsTo(place), snapshots),
    everyFrame: true,
    always: explorer.rules,
  });
  const record = async (place: Place): Promise<(Replayed & { place: Place }) | undefined> => {
    const looks = framesToLookAt(openingFrames, openingFrames + place.frame);
    const replayed = await explorer.replay(draftOf(place, looks), { everyFrame: {}, distinct: SHORTLIST });
    return replayed.crash || replayed.broken ? undefined : { ...replayed, place };
  };
  const shown: Uint16Array[] = [];
  return (await chooseSuite(firstRuns, openingFrames, record)).map((recording) => {
    const last = recording.snapshots.slice(-1);
    shown.push(last[0].screen);
    const others = pickDistinct(recording.snapshots, shown, SHOTS_PER_ROW - 1, MIN_DIFFERENCE);
    shown.push(...others.map(({ screen }) => screen));
    const snapshots = [...others, ...last].sort((a, b) => a.frame - b.frame);
    const draft = draftOf(
      recording.place,
      snapshots.map(({ frame }) => frame),
    );
    return { draft, capture: { ...recording, snapshots }, code: recording.code };
  });
}

function framesToLookAt(start: number, end: number): number[] {
  const gap = Math.ceil((end - start) / LOOKS);
  const frames = [end];
  while (frames[0] - gap >= start + FIRST_LOOK) frames.unshift(frames[0] - gap);
  return frames;
}
