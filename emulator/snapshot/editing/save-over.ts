// Merges a new stretch of play into the test that it branched from. What came before the branch stays as written. The
// rules after it are the point of the test, so they move to where they hold in the new play, and none goes unasked.
import type { ButtonMask } from "../../board/buttons.ts";
import type { Check } from "../../formats/dev-protocol.ts";
import type { Scenario, Step } from "../scenario.ts";
import { playingSteps, recordedKeys, stepOf } from "./recorded-steps.ts";
import { type StepItem, withRecording, withSteps } from "./scenario-text.ts";

/** A run of the test as it stands. Frames count from the start of the game that the user has played on from. */
export interface OldTest {
  scenario: Scenario;
  text: string;
  /** How many restarts come before that start. */
  restarts: number;
  /** By index, the frame with which each step ended, if it did. */
  stepEnds: readonly (number | undefined)[];
  failedFrames: readonly number[];
}

export interface NewPlay {
  inputs: readonly ButtonMask[];
  /** The last frame that is as the test played it. */
  branch: number;
  checks: readonly Check[];
}

export interface SavedOver {
  text: string;
  /** The rules that are not in it, since they never hold in the new play. */
  lostRules: string[];
}

/** Item n is whether the expression holds after frame n of the new play. */
export type Truths = ReadonlyMap<string, ArrayLike<number>>;

interface Placed {
  frame: number;
  item: StepItem;
}

const ruleOf = (step: Step): string | undefined => step.expect ?? step.until;

/** The expressions for which `saveOver` needs `Truths`. */
export function rulesToTrace(test: OldTest, play: NewPlay): string[] {
  const { steps = [] } = test.scenario;
  const { displaced, end } = divide(test, play);
  return [...new Set(steps.slice(displaced, end).flatMap((step) => ruleOf(step) ?? []))];
}

export function saveOver(test: OldTest, play: NewPlay, truths: Truths): SavedOver {
  const { steps } = test.scenario;
  if (!steps) return { text: saveOverRecording(test, play), lostRules: [] };
  const { start, displaced, end } = divide(test, play);
  const endOf = (index: number): number => (index < start ? 0 : (test.stepEnds[index] as number));
  // A new check among the old steps makes the rest of them a recording too.
  const firstNew = play.checks[0]?.frame ?? Infinity;
  let kept = start;
  while (kept < displaced && endOf(kept) <= firstNew) kept++;
  const pinned = range(kept, displaced).flatMap((index): Placed[] =>
    (ruleOf(steps[index]) ?? steps[index].snapshot) ? [{ frame: endOf(index), item: index }] : [],
  );
  const { moved, lostRules } = moveChecks(steps, range(displaced, end), play, truths);
  const placed = [...pinned, ...moved, ...play.checks.map((check) => ({ frame: check.frame, item: stepOf(check) }))];
  const last = play.inputs.length;
  const hasMoreStarts = end < steps.length;
  if (last > play.branch && !hasMoreStarts && !placed.some(({ frame }) => frame > play.branch)) {
    placed.push({ frame: last, item: stepOf({ frame: last }) });
  }
  placed.sort((a, b) => a.frame - b.frame);

  const items: StepItem[] = range(0, kept);
  let frame = endOf(kept - 1);
  for (const next of placed) {
    items.push(...playingSteps(play.inputs.slice(frame, next.frame)), next.item);
    frame = next.frame;
  }
  // What is played before a restart can be saved, and so counts even with no check after it.
  if (hasMoreStarts) items.push(...playingSteps(play.inputs.slice(frame)), ...range(end, steps.length));
  return { text: withSteps(test.text, items), lostRules };
}

/** The steps of this start of the game run from `start` to before `end`. From `displaced`, they are after the branch. */
function divide(test: OldTest, play: NewPlay): { start: number; displaced: number; end: number } {
  const { steps = [] } = test.scenario;
  const restarts = steps.flatMap((step, index) => (step.restart ? index : []));
  const start = (restarts[test.restarts - 1] ?? -1) + 1;
  const end = restarts[test.restarts] ?? steps.length;
  const displaced = range(start, end).find((index) => {
    const frame = test.stepEnds[index] ?? Infinity;
    return steps[index].snapshot ? isDisplaced(frame, test, play) : frame > play.branch;
  });
  return { start, displaced: displaced ?? end, end };
}

/** Playing on from a picture that was wrong means that the right one comes later. */
function isDisplaced(frame: number, { failedFrames }: OldTest, { branch, inputs }: NewPlay): boolean {
  return frame > branch || (frame === branch && inputs.length > branch && failedFrames.includes(frame));
}

/** Works back from the end, so that each rule is as late as it can be, and they keep their order. */
function moveChecks(
  steps: readonly Step[],
  indices: readonly number[],
  { inputs, branch, checks }: NewPlay,
  truths: Truths,
): { moved: Placed[]; lostRules: string[] } {
  const moved: Placed[] = [];
  const lostRules: string[] = [];
  let limit = inputs.length;
  /** The snapshots that directly follow the step in hand. */
  let snapshots: number[] = [];
  const place = (frame: number, items: number[]): void => void moved.unshift(...items.map((item) => ({ frame, item })));
  const placeAtEnd = (): void => {
    if (moved.length === 0) place(limit, snapshots);
    snapshots = [];
  };
  for (const index of indices.toReversed()) {
    const { snapshot } = steps[index];
    const rule = ruleOf(steps[index]);
    if (snapshot) {
      if (!checks.some(({ name }) => name === snapshot)) snapshots.unshift(index);
    } else if (!rule) placeAtEnd();
    else {
      let frame = limit;
      while (frame >= branch && !truths.get(rule)?.[frame]) frame--;
      if (frame < branch) lostRules.unshift(rule);
      else {
        place(frame, [index, ...snapshots.splice(0)]);
        limit = frame;
      }
    }
  }
  placeAtEnd();
  return { moved, lostRules };
}

function saveOverRecording(test: OldTest, play: NewPlay): string {
  const { inputs, branch, checks } = play;
  const frames = (test.scenario.snapshots ?? []).filter((frame) => !isDisplaced(frame, test, play));
  const isCut = inputs.length > branch || frames.length === 0 || frames.length < (test.scenario.snapshots?.length ?? 0);
  if (isCut && !checks.some(({ frame }) => frame > branch)) frames.push(inputs.length);
  const isMarked = (frame: number): boolean => checks.some((check) => check.frame === frame && !check.expect);
  const all = [...[...new Set(frames)].filter((frame) => !isMarked(frame)).map((frame) => ({ frame })), ...checks];
  return withRecording(
    test.text,
    recordedKeys(
      inputs,
      all.sort((a, b) => a.frame - b.frame),
    ),
  );
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, index) => start + index);
}
