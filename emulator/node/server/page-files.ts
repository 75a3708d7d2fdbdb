import { readdirSync, readFileSync } from "node:fs";
import { extname, sep } from "node:path";
import { distPath } from "../installation/package-paths.ts";

const HOME_PAGE = "/play.html";

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

export interface Reply {
  type: string;
  body: Uint8Array | string;
}

/** The player's own files. A request is looked up in their list, and is never made into a path. */
export class PageFiles {
  private readonly paths = new Map<string, string>();

  constructor() {
    for (const name of readdirSync(distPath("browser"), { recursive: true, encoding: "utf8" })) {
      if (extname(name) in MEDIA_TYPES) this.paths.set(`/${name.split(sep).join("/")}`, distPath("browser", name));
    }
  }

  read(route: string): Reply | undefined {
    const path = this.paths.get(route === "/" ? HOME_PAGE : route);
    return path === undefined ? undefined : { type: MEDIA_TYPES[extname(path)], body: readFileSync(path) };
  }
}
