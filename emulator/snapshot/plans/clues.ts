import { GameFailure, InputError } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import { Expression } from "../expressions/expression.ts";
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
  attempt(() => {
    runner.play();
    while (runner.position.played < frameLimit) runner.playOn();
  });
  return found;
}

/** Plays a plan up to its broken `expect` or `until`, and then on with the same buttons, to when that comes true. */
export function findFulfilment(game: Game, plan: Plan, host: PlanHost): Position | undefined {
  let found: Position | undefined;
  attempt(() => {
    const runner = new PlanRunner(game, plan, host);
    runner.play();
    if (!runner.broken?.awaited) return;
    const expression = new Expression(runner.broken.awaited, runner.session.observer);
    for (let frames = 0; frames < SEARCH_FRAMES && !found; frames++) {
      runner.playOn();
      if (expression.holds()) found = runner.position;
    }
  });
  return found;
}

/**
 * Plays what the scenario itself does not, and says whether that went well. It may crash the game, or lead an
 * expression to a member that is not there, and neither is the scenario's concern.
 */
export function attempt(play: () => void): boolean {
  try {
    play();
    return true;
  } catch (error) {
    if (error instanceof GameFailure || error instanceof InputError) return false;
    throw error;
  }
}

/** Such as "three later". */
export function describeOffset(frames: number): string {
  const count = Math.abs(frames);
  return `${SMALL_NUMBERS[count - 1] ?? count} ${frames > 0 ? "later" : "earlier"}`;
}
