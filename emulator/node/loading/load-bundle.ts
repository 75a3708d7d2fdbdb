import { readFileSync } from "node:fs";
import type { GameBundle } from "../../board/game-bundle.ts";
import { distPath } from "../installation/package-paths.ts";
import type { GameLocation } from "./locate-game.ts";

export function prebuiltCartPath(name: string): string {
  return distPath("carts", `${name}.json`);
}

/** Reads a game from disk. Only a cart of the user's own needs esbuild. */
export async function loadBundle(location: GameLocation): Promise<GameBundle> {
  if (location.bundled) return JSON.parse(readFileSync(prebuiltCartPath(location.name), "utf8"));
  if (location.kind === "firmware") {
    const bundle = (await import("./read-firmware.ts")).readFirmware(location.path);
    return bundle.symbols ? (await import("./find-sources.ts")).withSources(bundle, location.path) : bundle;
  }
  const { bundleCart } = await import("./bundle-cart.ts");
  return (await bundleCart(location)).bundle;
}
