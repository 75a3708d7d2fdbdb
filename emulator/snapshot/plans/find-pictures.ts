import { GameFailure, InputError } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import { KnownPicture } from "../observing/screen-watch.ts";
import type { Plan } from "./plan.ts";
import { type PlanHost, PlanRunner, type Position } from "./plan-runner.ts";

/** Ten seconds of most games. */
export const SEARCH_FRAMES: number = 250;

const SMALL_NUMBERS = "one two three four five six seven eight nine ten".split(" ");

/** A baseline, and the point of the run at which it was not shown. */
export interface MissedPicture {
  played: number;
  screen: Uint16Array;
}

/** Plays a plan and a little beyond, and gives for each picture the nearest moment at which the game does show it. */
export function findPictures(
  game: Game,
  plan: Plan,
  missed: readonly MissedPicture[],
  host: PlanHost,
): (Position | undefined)[] {
  const pictures = missed.map(({ screen }) => new KnownPicture(screen, plan.masks));
  const found: (Position | undefined)[] = missed.map(() => undefined);
  const afterFrame = (): void => {
    const { position, session } = runner;
    missed.forEach(({ played }, index) => {
      const best = Math.abs((found[index]?.played ?? played + SEARCH_FRAMES + 1) - played);
      if (Math.abs(position.played - played) < best && pictures[index].isShownBy(session.machine)) {
        found[index] = position;
      }
    });
  };
  const frameLimit = Math.max(...missed.map(({ played }) => played)) + SEARCH_FRAMES;
  const runner: PlanRunner = new PlanRunner(game, plan, { ...host, frameLimit, afterFrame });
  try {
    runner.play();
    while (runner.position.played < frameLimit) {
      runner.playOn();
      afterFrame();
    }
  } catch (error) {
    // What goes wrong after the scenario's end is no concern of the scenario's.
    if (!(error instanceof GameFailure || error instanceof InputError)) throw error;
  }
  return found;
}

/** Such as "three later". */
export function describeOffset(frames: number): string {
  const count = Math.abs(frames);
  return `${SMALL_NUMBERS[count - 1] ?? count} ${frames > 0 ? "later" : "earlier"}`;
}
