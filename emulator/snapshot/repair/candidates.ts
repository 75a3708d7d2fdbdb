// Trying every shift at every place would take hours, so the likely ones come first. Frames that a game has gained
// or lost nearly always begin and end with a cut: a new picture, or one that starts or stops moving.
import { canShift, type FixedRecording, heldAcross, type Shift } from "./recording.ts";

/** The furthest shift that is tried with no clue that points to it. */
const MAX_BLIND_FRAMES = 250;
const MAX_PLACES = 64;
/** A screen that was added may have a few cuts of its own. */
const CUTS_SPANNED = 4;
const LEAST_CUT_PIXELS = 200;

/** What the recording does as it stands. */
export interface Symptoms {
  /** The frame of the last check that passes, or 0. */
  lastGood: number;
  firstBad: number;
  /** Item n is how many pixels change from frame n to the next. */
  changes: number[];
  /** How much later, or earlier, the picture that was missed can be seen. */
  offsets: number[];
}

/** The shifts that are worth a try, the likeliest first. */
export function* candidateShifts(recording: FixedRecording, symptoms: Symptoms): Generator<Shift> {
  const tried = new Set<string>();
  const cuts = findCuts(symptoms.changes);
  for (const shift of proposeShifts(recording, symptoms, cuts)) {
    const key = `${shift.after} ${shift.frames}`;
    if (
      shift.frames === 0 ||
      tried.has(key) ||
      !canShift(recording, shift, cuts.includes(shift.after) || cuts.includes(shift.after - 1))
    )
      continue;
    tried.add(key);
    yield shift;
  }
}

function* proposeShifts(
  recording: FixedRecording,
  { lastGood, firstBad, offsets }: Symptoms,
  cuts: readonly number[],
): Generator<Shift> {
  const pauses = findPauses(recording, firstBad);
  // Inside a press the place has to be exact. In a pause, any frame of it is as good as another.
  const placeOf = (cut: number): number =>
    heldAcross(recording, cut) ? cut : (pauses.findLast((at) => at <= cut) ?? 0);
  const suspects = cuts.filter((cut) => cut >= lastGood && cut < firstBad).slice(0, MAX_PLACES);
  const spansFrom = (start: number): Shift[] => {
    const ends = cuts.filter((end) => end > start).slice(0, CUTS_SPANNED);
    return ends.map((end) => ({ after: placeOf(start), frames: end - start }));
  };
  const spans = suspects.flatMap(spansFrom).sort((a, b) => a.frames - b.frames);
  yield* spans;
  // The frame that sets off a new screen may already show it, and still have needed its buttons.
  for (const { after, frames } of spans)
    if (heldAcross(recording, after)) yield { after: after + 1, frames: frames - 1 };
  yield* spansFrom(firstBad - 1);
  const [later, earlier] = [pauses.filter((at) => at >= lastGood), pauses.filter((at) => at < lastGood).reverse()];
  // A screen that has gone leaves one cut, and may have begun with the frame after it.
  const atCuts = suspects.flatMap((cut) => (heldAcross(recording, cut) ? [cut, cut + 1] : [placeOf(cut), cut]));
  const places = [...new Set([...atCuts, ...later, ...earlier.slice(-1), ...earlier])].slice(0, MAX_PLACES);
  for (const frames of offsets) for (const after of places) yield { after, frames };
  const blind = places.flatMap((after, rank) =>
    Array.from({ length: MAX_BLIND_FRAMES }, (_, index) => ({
      after,
      size: index + 1,
      doubt: (index + 10) * (rank + 2),
    })),
  );
  for (const { after, size } of blind.sort((a, b) => a.doubt - b.doubt)) {
    yield { after, frames: size };
    yield { after, frames: -size };
  }
}

/** The frames after which the picture changes far more than it did, or comes to rest. */
function findCuts(changes: readonly number[]): number[] {
  return changes.flatMap((count, frame) => {
    const before = changes[frame - 1] ?? 0;
    const stops = count === 0 && before > 0 && changes[frame - 2] > 0;
    const starts = count > 0 && before === 0 && changes[frame - 2] === 0 && changes[frame + 1] > 0;
    // A screen that stands still shows first a frame before it is seen to, which scrolling just before it would hide.
    const isStillScreen = count > LEAST_CUT_PIXELS && changes[frame + 1] === 0 && changes[frame + 2] === 0;
    return frame === 0 || stops || starts || isStillScreen || count > 2 * before + LEAST_CUT_PIXELS ? frame : [];
  });
}

/** The frames after which no button stays down: the start, the end of each press, and each check between presses. */
function findPauses(recording: FixedRecording, before: number): number[] {
  const checked = new Set(recording.checks.map(({ frame }) => frame));
  const pauses = [0];
  for (let frame = 1; frame < before; frame++) {
    if (!heldAcross(recording, frame) && (recording.inputs[frame - 1] !== 0 || checked.has(frame))) pauses.push(frame);
  }
  return pauses;
}
