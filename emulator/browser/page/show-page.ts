import { Player, type PlayerOptions } from "../player/player.ts";
import { originAt } from "../saves/game-directory.ts";
import { PlayerView } from "../ui/player-view.ts";
import { readPage } from "./read-page.ts";

/** Plays the game that this page holds. */
export async function showPage(options: PlayerOptions): Promise<void> {
  const player = new Player(options);
  document.body.append(Object.assign(new PlayerView(), { model: player, alone: true }));
  const game = await readPage(document);
  player.seed = game?.seed;
  if (game) await player.load(game.bundle, originAt(location, game.bundle));
}
