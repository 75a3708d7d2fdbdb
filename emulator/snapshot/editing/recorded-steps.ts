// From what was played, and what was marked on the way, to a scenario.
import type { ButtonMask } from "../../board/buttons.ts";
import type { Check } from "../../formats/dev-protocol.ts";
import { formatButtons, formatInputScript } from "../../playback/holds.ts";
import { frameName, type Scenario, type Step } from "../scenario.ts";

/** Only steps can say an expect, or a snapshot's name. */
function needsSteps(checks: readonly Check[]): boolean {
  return checks.some(({ name, expect }) => name ?? expect);
}

export function stepOf({ frame, name, expect }: Check): Step {
  return expect ? { expect } : { snapshot: name ?? frameName(frame) };
}

/** The keys of a scenario that plays these inputs up to the last check. The checks are in order. */
export function recordedKeys(
  inputs: readonly ButtonMask[],
  checks: readonly Check[],
): Pick<Scenario, "input" | "snapshots" | "steps"> {
  if (!needsSteps(checks)) {
    const snapshots = checks.map(({ frame }) => frame);
    return { input: formatInputScript(inputs.slice(0, snapshots.at(-1))), snapshots };
  }
  const steps = checks.flatMap((check, index) => [
    ...playingSteps(inputs.slice(checks[index - 1]?.frame ?? 0, check.frame)),
    stepOf(check),
  ]);
  return { steps };
}

/** The steps that play these frames. A pause at either end is a `wait`, so that it is easy to turn into an `until`. */
export function playingSteps(inputs: readonly ButtonMask[]): Step[] {
  const start = inputs.findIndex(Boolean);
  if (start < 0) return inputs.length > 0 ? [{ wait: inputs.length }] : [];
  const end = inputs.findLastIndex(Boolean) + 1;
  const played = inputs.slice(start, end);
  const before = playingSteps(inputs.slice(0, start));
  const hold = formatButtons(played[0]);
  if (played.length === 1 && end < inputs.length)
    return [...before, { press: hold }, ...playingSteps(inputs.slice(end + 1))];
  const isOneHold = played.every((buttons) => buttons === played[0]);
  const step = isOneHold ? { hold, wait: played.length } : { input: formatInputScript(played) };
  return [...before, step, ...playingSteps(inputs.slice(end))];
}
