import { type Hold, holdsOf, inputsOf } from "../../playback/holds.ts";
import { type Fault, framesLostTo } from "./fault.ts";
import type { PlayOuting, Save } from "./outing.ts";
import type { Sighting } from "./search.ts";
import { Shrinker, type Trial } from "./shrink.ts";
import { lastSave } from "./trail.ts";

/** What a trial costs beside its frames. */
const TRIAL_FRAMES = 4;

export interface Shrunk extends Sighting {
  /** False if there was more to try when the time ran out. */
  isShrunk: boolean;
}

/**
 * Shrinks the input of a fault, in about `frames` frames: a limit in seconds would make the result depend on the host.
 * Each trial starts from the last save before the first frame that it changes.
 */
export async function shrinkSighting(sighting: Sighting, play: PlayOuting, frames: number): Promise<Shrunk> {
  const { seed, fault } = sighting;
  if (fault.frame < 1) return { ...sighting, isShrunk: true };
  let known: { inputs: Uint8Array; saves: Save[] } = { inputs: sighting.inputs, saves: [] };
  let left = frames;
  let isShrunk = true;
  const attempt = async (holds: Hold[], limit: number): Promise<Fault | undefined> => {
    const inputs = inputsOf(holds, limit);
    const change = inputs.findIndex((buttons, index) => buttons !== known.inputs[index]);
    const save = lastSave(known.saves, change < 0 ? limit - 1 : change);
    const start = save?.frame ?? 0;
    const [result] = await play({
      seed,
      save,
      approach: new Uint8Array(0),
      tries: [inputs.slice(start)],
      seeks: fault.key,
    });
    left -= TRIAL_FRAMES + result.end - start + framesLostTo(result.faults, frames);
    const found = result.faults.find(({ key }) => key === fault.key);
    if (found) known = { inputs, saves: [...known.saves.filter(({ frame }) => frame <= start), ...result.saves] };
    return found;
  };
  const trial: Trial = async (holds, limit) => (await attempt(holds, limit))?.frame;
  const mayGoOn = (): boolean => {
    isShrunk = left > 0;
    return isShrunk;
  };
  const { holds, frame } = await new Shrinker(
    { holds: singleHolds(sighting.inputs), frame: fault.frame },
    trial,
    mayGoOn,
  ).shrink();
  const shrunk = await attempt(holds, frame);
  return shrunk ? { seed, fault: shrunk, inputs: inputsOf(holds, frame), isShrunk } : { ...sighting, isShrunk: false };
}

/** A hold for each press of each button, so that one can go without the others. */
function singleHolds(inputs: Uint8Array): Hold[] {
  const bits = Array.from({ length: 8 }, (_, bit) => 1 << bit);
  return bits.flatMap((bit) => holdsOf(inputs.map((buttons) => buttons & bit)));
}
