import { strToU8 } from "fflate";
import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, unpackBundle } from "../../playback/packed-bundle.ts";

export interface PageGame {
  bundle: GameBundle;
  seed?: number;
}

/** The game inside a page made by `gbmeta build`, if that is what `page` is. */
export function readPage(page: Document): PageGame | undefined {
  const element = page.getElementById(GAME_ELEMENT_ID);
  if (!element) return undefined;
  const { seed } = element.dataset;
  return { bundle: unpackBundle(strToU8(atob(element.textContent), true)), seed: seed ? Number(seed) : undefined };
}
