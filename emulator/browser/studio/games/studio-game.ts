import type { CardFiles } from "../../../board/card.ts";
import type { GameBundle } from "../../../board/game-bundle.ts";
import type { TestChange, TestOutcome, TestReview } from "../../../formats/dev-protocol.ts";
import type { GameOrigin } from "../../saves/game-directory.ts";

/** A game that the studio can open. */
export interface StudioGame {
  name: string;
  /** What 0.1.0 kept its saves and save states under. */
  saveKey: string;
  /** Where it lies, if that is known. */
  places?: string[];
  /** How a scenario names it. With `files`, this is a path among them. */
  scenarioGame: string;
  /** The files that it came as, if a test has to carry them along. */
  files?: CardFiles;
  card?: GalleryCard;
  load(): Promise<GameBundle>;
  /** Writes a zipped test into the project, and returns the scenario's path. Without it, tests are downloaded. */
  storeTest?(zip: Uint8Array): Promise<string>;
  test?: ServedTest;
}

/** The scenario that `gbmeta play` was started with. */
export interface ServedTest {
  review(restarts?: number): Promise<TestReview>;
  change(change: TestChange): Promise<TestOutcome>;
}

export function originOf({ saveKey, places }: StudioGame, { kind }: GameBundle): GameOrigin {
  return { formerKey: saveKey, places: places ?? [], isProject: kind === "cart" && places !== undefined };
}

export interface GalleryCard {
  about: string;
  /** An image's address. */
  thumbnail: string;
}

/** The bundled carts by name, as the build writes them into the page. Only the static site's come with their code. */
export type Gallery = Record<string, GalleryCard & { bundle?: GameBundle }>;

/** The games of the static site, which needs no server. */
export function staticGames(gallery: Gallery): StudioGame[] {
  return Object.entries(gallery).flatMap(([name, { bundle, ...card }]) =>
    bundle
      ? [{ name, saveKey: name, places: [`bundled ${name}`], scenarioGame: name, card, load: async () => bundle }]
      : [],
  );
}
