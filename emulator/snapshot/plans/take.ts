import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay } from "../../board/card.ts";
import type { PlanHost, PlanRunner } from "./plan-runner.ts";

/** What a run of a plan came to in buttons, so that it can be replayed without the plan. */
export interface Take {
  /** One for each start of the game. */
  starts: { card?: CardOverlay; inputs: ButtonMask[] }[];
  /** By index, the frame with which each step ended, if it did. */
  stepEnds: (number | undefined)[];
}

/** A take, and the hooks that fill it. `runner` is asked for only once it is playing. */
export function recordTake(card: CardOverlay | undefined, runner: () => PlanRunner): [Take, PlanHost] {
  const take: Take = { starts: [{ card, inputs: [] }], stepEnds: [] };
  const hooks: PlanHost = {
    beforeFrame: (buttons) => take.starts.at(-1)?.inputs.push(buttons),
    onRestart: () => take.starts.push({ card: runner().session.cardNow, inputs: [] }),
    onDone: ({ kind, step }) => {
      if (step !== undefined && kind !== "input") take.stepEnds[step - 1] = runner().position.frame;
    },
  };
  return [take, hooks];
}
