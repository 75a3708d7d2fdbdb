import { messageOf } from "../../board/errors.ts";
import { servedGames } from "./games/dev-client.ts";
import { type Gallery, type StudioGame, staticGames } from "./games/studio-game.ts";
import { Studio } from "./studio.ts";
import { StudioView } from "./studio-view.ts";

async function start(studio: Studio): Promise<void> {
  const gallery: Gallery = JSON.parse(document.getElementById("gallery")?.textContent ?? "{}");
  studio.games = staticGames(gallery);
  if (studio.games.length === 0) studio.games = await servedGames(gallery, (game) => studio.refresh(game));
  const named = (): StudioGame | undefined =>
    studio.games.find(({ name, card }) => card && location.hash === `#${name}`);
  addEventListener("hashchange", () => {
    const game = named();
    if (game && game !== studio.game) void studio.open(game);
  });
  await studio.open(named() ?? studio.games[0]);
}

const studio = new Studio();
document.body.append(new StudioView(studio));
start(studio).catch((error) => studio.player.stop(messageOf(error)));
