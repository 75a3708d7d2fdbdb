import { formatInputScript } from "../../playback/holds.ts";
import { playingSteps } from "../editing/recorded-steps.ts";
import { frameName, type Scenario } from "../scenario.ts";

/** A way through a game, from nothing. */
export interface Route {
  /** The buttons of each start of the game that was ended by a restart. */
  earlier: readonly (readonly number[])[];
  /** Those since the last start. */
  inputs: readonly number[];
}

/** The keys of a scenario that follows a route, with snapshots at these frames of its last start. */
export function routeKeys(
  { earlier, inputs }: Route,
  snapshots: readonly number[],
): Pick<Scenario, "input" | "snapshots" | "steps"> {
  if (earlier.length === 0) return { input: formatInputScript(inputs), snapshots: [...snapshots] };
  const restarts = earlier.flatMap((start) => [...playingSteps(start), { restart: true as const }]);
  const looks = snapshots.flatMap((frame, index) => [
    ...playingSteps(inputs.slice(snapshots[index - 1] ?? 0, frame)),
    { snapshot: frameName(frame) },
  ]);
  return { steps: [...restarts, ...looks] };
}
