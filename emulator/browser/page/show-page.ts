import { Player } from "../player.ts";
import { PlayerView } from "../ui/player-view.ts";
import { readPage } from "./read-page.ts";

/** Plays the game that this page holds. */
export function showPage(workerSource: string): void {
  const player = new Player({ workerSource });
  document.body.append(Object.assign(new PlayerView(), { model: player, autofocus: true }));
  const game = readPage(document);
  player.seed = game?.seed;
  if (game) void player.load(game.bundle);
}
