import type { CardFiles, CardOverlay } from "../../board/card.ts";
import { layOutFiles } from "../../formats/card-layout.ts";
import { overlayShipped } from "../../formats/shipped-files.ts";

/** By a game's files, and then by its folder. */
const plainCards = new WeakMap<CardFiles, Map<string, CardFiles>>();

/** What a game's card holds at the start. With no overlay it is the same map each time, so machines share a volume. */
export function startingFiles(files: CardFiles, folder: string, overlay?: CardOverlay): CardFiles {
  if (overlay?.size) return overlayShipped(layOutFiles(files, folder), overlay);
  const cards = plainCards.get(files) ?? new Map<string, CardFiles>();
  const card = cards.get(folder) ?? overlayShipped(layOutFiles(files, folder));
  plainCards.set(files, cards.set(folder, card));
  return card;
}
