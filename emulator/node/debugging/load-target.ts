import { resolve } from "node:path";
import type { CardOverlay } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { parseInputScript } from "../../playback/input-script.ts";
import { type Plan, planInput } from "../../snapshot/plans/plan.ts";
import type { PlanHost } from "../../snapshot/plans/plan-runner.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { readInput } from "../loading/read-input.ts";
import { readCardFolders } from "../saves/card-folders.ts";

/** Ten seconds of most games. */
const DEFAULT_FRAMES = 250;

export interface TargetOptions extends SetUpChoices {
  frames?: number;
  input?: string;
  seed?: number;
  sd?: string;
}

/** A game, and how to play it. */
export interface Target extends Pick<PlanHost, "pictures" | "frameLimit"> {
  location: GameLocation;
  plan: Plan;
  seed: number | undefined;
  card: CardOverlay;
  choices: SetUpChoices;
}

/** What a `GAME|SCENARIO` argument means. Options overrule a scenario's own settings. */
export async function loadTarget(argument: string, options: TargetOptions): Promise<Target> {
  const { frames, input, seed, sd, folder, usb } = options;
  if (!isScenarioPath(argument)) {
    const location = locateGame(argument);
    const script = readInput(input ?? "", "--input");
    const plan = planInput(script, frames ?? Math.max(DEFAULT_FRAMES, parseInputScript(script).lastFrame));
    return { location, plan, seed, card: readCardFolders({ sd }), choices: { folder, usb } };
  }
  if (input !== undefined) throw new InputError(`${argument} has its own input. Leave out --input, or name the game.`);
  const replay = await (await import("../testing/read-replay.ts")).readReplay(resolve(argument));
  const { game: location, plan, pictures } = replay;
  const card = readCardFolders({ sd: sd ?? replay.sd });
  const choices = { folder: folder ?? replay.choices.folder, usb: usb ?? replay.choices.usb };
  return { location, plan, pictures, frameLimit: frames, seed: seed ?? replay.seed, card, choices };
}
