import type { SetUpChoices } from "../../board/machine.ts";
import type { Plan } from "../../snapshot/plans/plan.ts";
import { choicesOf } from "../../snapshot/scenario.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import { BaselineFolder } from "./baseline-folder.ts";
import { ScenarioFile } from "./scenario-file.ts";

/** What a command needs to play a scenario without comparing its frames. */
export interface Replay {
  game: GameLocation;
  seed?: number;
  sd?: string;
  choices: SetUpChoices;
  plan: Plan;
  /** The baselines that `shows` asks for. */
  pictures: Map<string, Uint16Array>;
}

export async function readReplay(path: string): Promise<Replay> {
  const file = new ScenarioFile(path);
  const { scenario, plan, game, sd } = file.read();
  const pictures = await new BaselineFolder(file.baselines, scenario, plan).readPictures();
  return { game, seed: scenario.seed, sd, choices: choicesOf(scenario), plan, pictures };
}
