import type { ButtonMask } from "../../board/buttons.ts";
import { formatInputScript } from "../../playback/holds.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import type { Action, Plan } from "../plans/plan.ts";

/** Eleven hours of play. */
const MAX_FRAMES = 1_000_000;

/** A plan whose every frame is known before it is played. */
export interface FixedRecording {
  /** Item 0 is frame 1. */
  inputs: Uint8Array;
  /** The snapshots and expects, in order. */
  checks: { frame: number; action: Action }[];
}

/** The frames after `after` move by `frames`: later, with a pause in front, or earlier, in place of those before. */
export interface Shift {
  after: number;
  frames: number;
  /** When it is written into a script: the buttons of the frames that are put in, if they need an entry. */
  fill?: ButtonMask;
}

/** Nothing, for a plan that waits for a condition or restarts its game. */
export function recordingOf({ actions }: Plan): FixedRecording | undefined {
  const length = actions.reduce((sum, action) => sum + (action.kind === "play" ? action.frames : 0), 0);
  if (length > MAX_FRAMES || actions.some(({ kind }) => kind === "until" || kind === "restart")) return undefined;
  const recording: FixedRecording = { inputs: new Uint8Array(length), checks: [] };
  let script = parseInputScript("");
  let [start, frame] = [0, 0];
  for (const action of actions) {
    if (action.kind === "input") [script, start] = [parseInputScript(action.script), frame];
    else if (action.kind !== "play") recording.checks.push({ frame, action });
    else for (let i = 0; i < action.frames; i++, frame++) recording.inputs[frame] = script.buttonsAt(frame + 1 - start);
  }
  return recording;
}

export function actionsOf({ inputs, checks }: FixedRecording): Action[] {
  const played = checks.flatMap(({ frame, action }, index): Action[] => [
    { kind: "play", frames: frame - (checks[index - 1]?.frame ?? 0) },
    action,
  ]);
  const rest = inputs.length - (checks.at(-1)?.frame ?? 0);
  return [{ kind: "input", script: formatInputScript(inputs) }, ...played, { kind: "play", frames: rest }];
}

/** The buttons that are down both before and after the end of this frame. */
export function heldAcross({ inputs }: FixedRecording, frame: number): ButtonMask {
  return (inputs[frame - 1] ?? 0) & (inputs[frame] ?? 0);
}

/**
 * Whether the frames that a shift takes out can go. They may hold no check. Buttons may change in them only `atCut`,
 * where a screen may have gone, and even there a press may not lose its start: that would make up for a faster hero.
 */
export function canShift(recording: FixedRecording, { after, frames }: Shift, atCut: boolean): boolean {
  const { inputs, checks } = recording;
  const end = after - frames;
  if (frames > 0) return true;
  if (end >= inputs.length || checks.some(({ frame }) => frame > after && frame <= end)) return false;
  const gone = inputs.subarray(after, end);
  const before = inputs[after - 1] ?? 0;
  const heldThrough = gone.reduce((held, buttons) => held & buttons, before & inputs[end]);
  // Nor may two presses become one.
  if (((before | inputs[end - 1]) & inputs[end]) !== heldThrough) return false;
  return atCut || gone.every((buttons) => buttons === heldThrough);
}

/** `held` is what is down in the frames that are put in. */
export function shifted(
  recording: FixedRecording,
  { after, frames }: Shift,
  held: ButtonMask = heldAcross(recording, after),
): FixedRecording {
  const inputs = new Uint8Array(recording.inputs.length + frames).fill(held);
  inputs.set(recording.inputs.subarray(0, after));
  inputs.set(recording.inputs.subarray(after + Math.max(-frames, 0)), after + Math.max(frames, 0));
  const checks = recording.checks.map(({ frame, action }) => ({
    frame: frame > after ? frame + frames : frame,
    action,
  }));
  return { inputs, checks };
}
