import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { DevServer } from "../server/dev-server.ts";
import type { OpenedTest } from "../server/opened-test.ts";

/** The browser keeps saves by origin, so the port should be the same from one day to the next. */
const DEFAULT_PORT = 7735;
const PORTS_TRIED = 50;

export interface PlayOptions {
  port?: number;
  open: boolean;
}

export async function play(game: string | undefined, options: PlayOptions): Promise<void> {
  const { location, test } =
    game && isScenarioPath(game)
      ? await openScenario(resolve(game))
      : { location: locateGame(game ?? (existsSync("cart.ts") ? "cart.ts" : "shading")), test: undefined };
  const server = new DevServer(location, process.cwd(), (line) => console.error(line), test);
  try {
    const build = await server.games[0].latest();
    // A cart can be mended while the page waits for it.
    if ("error" in build && location.kind !== "cart") throw new InputError(build.error);
    const url = await listen(server, options.port);
    console.log(`Playing ${location.name} at ${url}\nSave a file to reload it. Ctrl-C stops.`);
    if ("error" in build) console.error(`error: ${build.error}`);
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close());
    // With no browser to open, the printed URL still serves.
    if (options.open) await (await import("open")).default(url).catch(() => {});
  } catch (error) {
    server.close();
    throw error;
  }
}

async function openScenario(path: string): Promise<{ location: GameLocation; test: OpenedTest }> {
  const { OpenedTest } = await import("../server/opened-test.ts");
  const test = new OpenedTest(path);
  return { location: test.game, test };
}

async function listen(server: DevServer, chosenPort: number | undefined): Promise<string> {
  const ports =
    chosenPort === undefined ? Array.from({ length: PORTS_TRIED }, (_, i) => DEFAULT_PORT + i) : [chosenPort];
  for (const port of ports) {
    const url = await server.listen(port);
    if (url) return url;
  }
  throw new InputError(`Port ${ports[0]} is in use. Choose another with --port, or any free one with --port 0.`);
}
