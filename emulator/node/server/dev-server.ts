import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { messageOf } from "../../board/errors.ts";
import {
  CHANGES_ROUTE,
  type DevSession,
  GAME_ROUTE,
  SCENARIO_ROUTE,
  SESSION_ROUTE,
  TEST_ROUTE,
  TOKEN_HEADER,
} from "../../formats/dev-protocol.ts";
import { BUNDLED_CARTS, bundledCart, type GameLocation } from "../loading/locate-game.ts";
import type { Compiler } from "../watching/compiler.ts";
import { HEADERS, listenOnLoopback, OWN_HOST } from "./loopback.ts";
import { PageFiles, type Reply } from "./page-files.ts";
import { Refusal } from "./refusal.ts";
import { MAX_TEST_BYTES, storeTest } from "./store-test.ts";
import type { TestReviewer } from "./test-reviewer.ts";
import { type Build, WatchedGame } from "./watched-game.ts";

const TEXT = "text/plain; charset=utf-8";

/** Serves the player, the game and the bundled carts on loopback, and stores the tests that its own page records. */
export class DevServer {
  /** The game to start with comes first. */
  readonly games: WatchedGame[];
  private readonly token = randomUUID();
  private readonly page = new PageFiles();
  private readonly listeners = new Set<ServerResponse>();
  private readonly server = createServer((request, response) => void this.answer(request, response));

  constructor(
    game: GameLocation,
    projectFolder: string,
    private readonly log: (line: string) => void,
    private readonly test?: TestReviewer,
    compiler?: Compiler,
  ) {
    const others = BUNDLED_CARTS.filter((name) => !game.bundled || name !== game.name).map(bundledCart);
    const onChange = (changed: WatchedGame, build: Build): void => this.announce(changed, build);
    this.games = [
      new WatchedGame(game, projectFolder, onChange, compiler),
      ...others.map((location) => new WatchedGame(location, projectFolder, onChange)),
    ];
  }

  /** Returns the player's URL, or nothing if the port is taken. Port 0 is any free one. */
  async listen(port: number): Promise<string | undefined> {
    const address = await listenOnLoopback(this.server, port);
    return address && `http://${address}/`;
  }

  close(): void {
    for (const game of this.games) game.close();
    this.server.close().closeAllConnections();
  }

  private announce({ description }: WatchedGame, build: Build): void {
    this.log("error" in build ? `error: ${build.error}` : `Reloaded ${description.name}.`);
    for (const listener of this.listeners) listener.write(`data: ${description.id}\n\n`);
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      if (!OWN_HOST.test(request.headers.host ?? "")) throw new Refusal(403, "This server answers only as localhost.");
      const [route, query] = (request.url ?? "").split("?");
      if (request.method === "GET" && route === CHANGES_ROUTE) return this.streamChanges(response);
      const reading = request.method === "GET" || request.method === "HEAD";
      const { type, body } = await (reading ? this.read(route, query) : this.write(route, request));
      response.writeHead(200, { ...HEADERS, "content-type": type }).end(body);
    } catch (error) {
      const status = error instanceof Refusal ? error.status : 500;
      response.writeHead(status, { ...HEADERS, "content-type": TEXT, connection: "close" }).end(messageOf(error));
    }
  }

  private streamChanges(response: ServerResponse): void {
    response.writeHead(200, { ...HEADERS, "content-type": "text/event-stream" }).flushHeaders();
    this.listeners.add(response.on("close", () => this.listeners.delete(response)));
  }

  private async read(route: string, query?: string): Promise<Reply> {
    if (route === SESSION_ROUTE) {
      const games = this.games.map((game) => game.description);
      return json({ token: this.token, games, hasScenario: this.test && true } satisfies DevSession);
    }
    if (route === SCENARIO_ROUTE && this.test) {
      const restarts = /^restarts=(\d+)$/.exec(query ?? "")?.[1];
      return json(await this.test.review(restarts === undefined ? undefined : Number(restarts)));
    }
    const file = this.page.read(route);
    if (file) return file;
    const build = await this.gameAt(route, GAME_ROUTE).latest();
    // Not a refusal, which a browser would log as a fault of the page.
    if ("error" in build) return { type: TEXT, body: build.error };
    return { type: "application/octet-stream", body: build.packed };
  }

  private async write(route: string, request: IncomingMessage): Promise<Reply> {
    const { method, headers } = request;
    if (method !== "POST" || headers.origin !== `http://${headers.host}` || headers[TOKEN_HEADER] !== this.token) {
      throw new Refusal(403, "Only the page that this server sent may write. If it has restarted, reload the page.");
    }
    const test = route === SCENARIO_ROUTE ? this.test : undefined;
    const game = test ? this.games[0] : this.gameAt(route, TEST_ROUTE);
    if (!(Number(headers["content-length"]) <= MAX_TEST_BYTES)) {
      throw new Refusal(413, `A test must state its length, of at most ${MAX_TEST_BYTES >> 20} MiB.`);
    }
    const body = await buffer(request);
    if (test) {
      const outcome = await test.change(body);
      for (const change of outcome.changes ?? []) this.log(change);
      return json(outcome);
    }
    await game.checkTestable();
    const path = storeTest(body, game.testFolder);
    this.log(`Saved ${path}.`);
    return { type: TEXT, body: path };
  }

  private gameAt(route: string, prefix: string): WatchedGame {
    const game = this.games.find(({ description }) => route === prefix + description.id);
    if (!game) throw new Refusal(404, "Not found.");
    return game;
  }
}

function json(value: object): Reply {
  return { type: "application/json", body: JSON.stringify(value) };
}
