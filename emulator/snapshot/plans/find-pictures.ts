import { GameFailure, InputError } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import type { State } from "../expressions/states.ts";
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

/** Why a picture may have been missed. */
export interface Clues {
  /** The nearest moment at which the game does show it. */
  match?: Position;
  /** What the game was doing instead. */
  states: State[];
}

/** Plays a plan and a little beyond, for each picture's clues. */
export function findPictures(game: Game, plan: Plan, missed: readonly MissedPicture[], host: PlanHost): Clues[] {
  const pictures = missed.map(({ screen }) => new KnownPicture(screen, plan.masks));
  const found = missed.map((): Clues => ({ states: [] }));
  const afterFrame = (): void => {
    const { position, session } = runner;
    missed.forEach(({ played }, index) => {
      if (position.played === played) found[index].states = runner.findStates();
      const best = Math.abs((found[index].match?.played ?? played + SEARCH_FRAMES + 1) - played);
      if (Math.abs(position.played - played) < best && pictures[index].isShownBy(session.machine)) {
        found[index].match = position;
      }
    });
  };
  const frameLimit = Math.max(...missed.map(({ played }) => played)) + SEARCH_FRAMES;
  const runner: PlanRunner = new PlanRunner(game, plan, { ...host, frameLimit, afterFrame });
  try {
    runner.play();
    while (runner.position.played < frameLimit) runner.playOn();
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
