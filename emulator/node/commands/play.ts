import { existsSync } from "node:fs";
import { parse, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { isScenarioPath } from "../../snapshot/scenario.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { projectIn } from "../projects/project.ts";
import { DevServer } from "../server/dev-server.ts";
import type { TestReviewer } from "../server/test-reviewer.ts";
import { log } from "../terminal/log.ts";
import { Compiler } from "../watching/compiler.ts";

/** The browser keeps saves by origin, so the port should be the same from one day to the next. */
const DEFAULT_PORT = 7735;
const PORTS_TRIED = 50;

export interface PlayOptions {
  port?: number;
  open: boolean;
  build?: string;
}

interface Opened {
  location: GameLocation;
  test?: TestReviewer;
}

export async function play(given: string | undefined, options: PlayOptions): Promise<void> {
  const game = given ?? defaultGame();
  const compiler = options.build === undefined ? undefined : new Compiler(options.build, [game]);
  const compilerError = await compiler?.build();
  const { location, test } = await open(game, compilerError);
  const server = new DevServer(location, process.cwd(), logToStderr, test, compiler);
  try {
    const build = await server.games[0].latest();
    // Source code can be mended while the page waits for it.
    if ("error" in build && location.kind !== "cart" && !compilerError) throw new InputError(build.error);
    const url = await listen(server, options.port);
    log(`Playing ${location.name} at ${url}\nSave a file to reload it. Ctrl-C stops.`);
    if ("error" in build) logToStderr(`error: ${build.error}`);
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => server.close());
    // With no browser to open, the printed URL still serves.
    if (options.open) await (await import("open")).default(url).catch(() => {});
  } catch (error) {
    server.close();
    throw error;
  }
}

function logToStderr(text: string): void {
  log(text, undefined, process.stderr);
}

function defaultGame(): string {
  if (existsSync("cart.ts")) return "cart.ts";
  return projectIn(process.cwd()) ? "." : "shading";
}

async function open(game: string, compilerError?: string): Promise<Opened> {
  const path = resolve(game);
  if (!isScenarioPath(game)) {
    const isYetToBuild = compilerError && !existsSync(path);
    return {
      location: isYetToBuild ? { kind: "firmware", name: parse(path).name, path, bundled: false } : locateGame(game),
    };
  }
  const { TestReviewer } = await import("../server/test-reviewer.ts");
  try {
    const test = new TestReviewer(path);
    return { location: test.game, test };
  } catch (error) {
    throw compilerError ? new InputError(compilerError) : error;
  }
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
