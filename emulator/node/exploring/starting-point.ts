import { resolve } from "node:path";
import type { CardOverlay } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import type { Route } from "../../snapshot/exploring/route.ts";
import { needsOf } from "../../snapshot/plans/plan.ts";
import { isScenarioPath, type Region } from "../../snapshot/scenario.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel, locateGame } from "../loading/locate-game.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import type { CapturePool } from "../testing/run-scenarios.ts";

/** They overrule a scenario's own. */
type Overrides = SetUpChoices & { sd?: string };

/** Where a search starts: a fresh game, or the end of a scenario. */
export interface StartingPoint {
  location: GameLocation;
  bundle: GameBundle;
  sd?: string;
  /** The card before the opening, and at the opening's last start. */
  firstCard: CardOverlay;
  card: CardOverlay;
  choices: SetUpChoices;
  opening: Route;
  /** A scenario's, which every game must then keep. */
  seed?: number;
  masks?: Region[];
  rules: string[];
}

export async function findStartingPoint(target: string, overrides: Overrides): Promise<StartingPoint> {
  if (isScenarioPath(target)) return playScenario(target, overrides);
  const { sd, folder, usb } = overrides;
  const location = locateGame(target);
  const card = readCardFolders({ sd });
  const opening = { earlier: [], inputs: [] };
  return {
    location,
    bundle: await loadBundle(location),
    sd,
    firstCard: card,
    card,
    choices: { folder, usb },
    opening,
    rules: [],
  };
}

/** A rule that needs one of a scenario's baselines has no meaning in another. */
export function needsPictures(expression: string): boolean {
  return needsOf({ actions: [], always: [{ expression }] }).pictures.length > 0;
}

async function playScenario(path: string, overrides: Overrides): Promise<StartingPoint> {
  const replay = await (await import("../testing/read-replay.ts")).readReplay(resolve(path));
  const { game: location, plan, pictures, seed = 0 } = replay;
  const sd = overrides.sd ?? replay.sd;
  const choices = { folder: overrides.folder ?? replay.choices.folder, usb: overrides.usb ?? replay.choices.usb };
  const firstCard = readCardFolders({ sd });
  const bundle = await loadBundle(location);
  const pool: CapturePool = new SupervisedPool("scenario");
  const { take, crash, broken } = await pool
    .run(
      { gameId: 0, bundle, seed, card: firstCard, choices, plan, pictures, wantsTake: true },
      { name: gameLabel(location) },
    )
    .finally(() => pool.close());
  const last = take?.starts.at(-1);
  if (crash || broken || !take || !last) {
    throw new InputError(`Cannot start from the end of ${path}, since it fails:\n${(crash ?? broken)?.message}`);
  }
  const opening = { earlier: take.starts.slice(0, -1).map(({ inputs }) => inputs), inputs: last.inputs };
  const rules = (plan.always ?? []).map(({ expression }) => expression).filter((rule) => !needsPictures(rule));
  return {
    location,
    bundle,
    sd,
    firstCard,
    card: last.card ?? firstCard,
    choices,
    opening,
    seed,
    masks: plan.masks,
    rules,
  };
}
