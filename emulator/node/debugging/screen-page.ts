import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { BUTTONS_ROUTE, REVISION_HEADER, SCREEN_ROUTE, STATUS_HEADER } from "../../formats/debug-page-protocol.ts";
import { ButtonLatch } from "../../playback/button-latch.ts";
import { distPath } from "../installation/package-paths.ts";
import { HEADERS, OWN_HOST } from "../server/loopback.ts";

/** A page that has not asked for a picture in this long has been closed. */
const CLOSED_AFTER_MS = 1000;

/** The page of `gbmeta debug --port`: it shows the screen, and takes keys. */
export class ScreenPage {
  readonly buttons = new ButtonLatch();
  readonly server: Server = createServer((request, response) => this.answer(request, response));
  private readonly waiting = new Set<ServerResponse>();
  private revision = 1;
  private lastAskedMs = Number.NEGATIVE_INFINITY;

  constructor(private readonly look: () => { screen: Uint16Array; status: string }) {}

  get isWatched(): boolean {
    return this.waiting.size > 0 || performance.now() - this.lastAskedMs < CLOSED_AFTER_MS;
  }

  /** Call it when the picture or the status may have changed. */
  refresh(): void {
    this.revision++;
    for (const response of this.waiting) this.sendScreen(response);
  }

  private answer({ method, url = "", headers }: IncomingMessage, response: ServerResponse): void {
    const isOwnPage = headers.origin === `http://${headers.host}`;
    if (!OWN_HOST.test(headers.host ?? "") || (method !== "GET" && !isOwnPage)) response.writeHead(403, HEADERS).end();
    else if (method === "POST" && url.startsWith(BUTTONS_ROUTE)) {
      this.buttons.hold(Number(url.slice(BUTTONS_ROUTE.length)) & 0xff);
      response.writeHead(204, HEADERS).end();
    } else if (url === SCREEN_ROUTE + this.revision)
      this.waiting.add(response.on("close", () => this.waiting.delete(response)));
    else if (url.startsWith(SCREEN_ROUTE)) this.sendScreen(response);
    else if (url.split("?")[0] !== "/") response.writeHead(404, HEADERS).end();
    else
      response
        .writeHead(200, { ...HEADERS, "content-type": "text/html; charset=utf-8" })
        .end(readFileSync(distPath("pages", "debug.html")));
  }

  private sendScreen(response: ServerResponse): void {
    const { screen, status } = this.look();
    this.waiting.delete(response);
    this.lastAskedMs = performance.now();
    const headers = {
      "content-type": "application/octet-stream",
      [REVISION_HEADER]: this.revision,
      [STATUS_HEADER]: status,
    };
    response.writeHead(200, { ...HEADERS, ...headers }).end(new Uint8Array(screen.buffer));
  }
}
