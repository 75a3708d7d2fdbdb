// Chooses a few games that between them run what the search has reached. The search knows only where each instruction
// first ran, which is a low estimate of what a game covers. So each choice is played, and the next is made on the facts.
import { type Place, wayBack } from "./trail.ts";

const MAX_SCENARIOS = 20;
/** A scenario goes on a little past its last new instruction, to show what came of it. */
const CLOSING_FRAMES = 12;
/** Starting a game takes about as long as this many frames. */
const START_FRAMES = 400;
/** Past this many frames in all, a suite only grows if it has kept less than `NEEDED_SHARE`. */
const WANTED_FRAMES = 8000;
const NEEDED_SHARE = 0.96;
/** Choices that are played at once. */
const BATCH = 2;

export interface Covering {
  code: readonly number[];
}

/** `record` plays a game up to a place, and gives nothing if that makes no test. */
export async function chooseSuite<Recording extends Covering>(
  firstRuns: ReadonlyMap<number, Place>,
  openingFrames: number,
  record: (place: Place) => Promise<Recording | undefined>,
): Promise<Recording[]> {
  const missing = new Map([...firstRuns].filter(([, { trail, frame }]) => frame <= trail.end));
  const total = missing.size;
  const costOf = ({ frame }: Place): number => START_FRAMES + openingFrames + frame;
  const suite: Recording[] = [];
  for (let frames = 0; missing.size > 0 && suite.length < MAX_SCENARIOS; ) {
    const batch: Place[] = [];
    while (batch.length < Math.min(BATCH, MAX_SCENARIOS - suite.length)) {
      const isEnough = missing.size <= (1 - NEEDED_SHARE) * total;
      const best = takeBest(missing, (place) =>
        isEnough && frames + costOf(place) > WANTED_FRAMES ? Infinity : costOf(place),
      );
      if (!best) break;
      batch.push({ trail: best.trail, frame: Math.min(best.frame + CLOSING_FRAMES, best.trail.end) });
      frames += costOf(best);
    }
    if (batch.length === 0) break;
    for (const recording of await Promise.all(batch.map(record))) {
      if (recording) suite.push(recording);
      for (const instruction of recording?.code ?? []) missing.delete(instruction);
    }
  }
  return withoutRedundant(suite);
}

/** The place with the most missing instructions on its way, for its cost. Those are then missing no more. */
function takeBest(missing: Map<number, Place>, costOf: (place: Place) => number): Place | undefined {
  const byPlace = new Map<Place, number[]>();
  for (const [instruction, place] of missing) append(byPlace, place, instruction);
  const byTrail = new Map<Place["trail"], Place[]>();
  for (const place of byPlace.keys()) append(byTrail, place.trail, place);
  const passedBy = (end: Place): number[][] =>
    [...wayBack(end)]
      .flatMap(({ trail, frame }) => byTrail.get(trail)?.filter((place) => place.frame <= frame) ?? [])
      .map((place) => byPlace.get(place) ?? []);
  let best: Place | undefined;
  let bestValue = 0;
  for (const place of byPlace.keys()) {
    // The root keeps one long game from losing to each of its own beginnings in turn.
    const value = passedBy(place).reduce((sum, { length }) => sum + length, 0) / Math.sqrt(costOf(place));
    if (value > bestValue) [best, bestValue] = [place, value];
  }
  for (const instruction of best ? passedBy(best).flat() : []) missing.delete(instruction);
  return best;
}

function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key) ?? [];
  list.push(item);
  lists.set(key, list);
}

function withoutRedundant<Recording extends Covering>(suite: readonly Recording[]): Recording[] {
  const runs = new Map<number, number>();
  const count = ({ code }: Covering, change: number): void => {
    for (const instruction of code) runs.set(instruction, (runs.get(instruction) ?? 0) + change);
  };
  for (const recording of suite) count(recording, 1);
  return suite.filter((recording) => {
    const isNeeded = recording.code.some((instruction) => runs.get(instruction) === 1);
    if (!isNeeded) count(recording, -1);
    return isNeeded;
  });
}
