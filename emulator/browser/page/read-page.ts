import type { GameBundle } from "../../board/game-bundle.ts";
import { GAME_ELEMENT_ID, unpackBundle } from "../../formats/packed-bundle.ts";
import { bytesOf } from "../ui/files.ts";

export interface PageGame {
  bundle: GameBundle;
  seed?: number;
}

/** The game inside a page made by `gbmeta build`, if that is what `page` is. */
export async function readPage(page: Document): Promise<PageGame | undefined> {
  const element = page.getElementById(GAME_ELEMENT_ID);
  if (!element) return undefined;
  const text = atob(element.textContent);
  const deflated = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const inflated = new Response(new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate-raw")));
  const { seed } = element.dataset;
  return { bundle: unpackBundle(await bytesOf(inflated)), seed: seed ? Number(seed) : undefined };
}
