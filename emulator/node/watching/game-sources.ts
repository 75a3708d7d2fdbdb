import { dirname, join } from "node:path";
import type { GameBundle } from "../../board/game-bundle.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import type { GameLocation } from "../loading/locate-game.ts";
import { PLATFORMIO_BUILDS } from "../projects/project.ts";
import { directlyIn, type Source } from "./source-stamps.ts";

/** The sources that are known without loading the game. */
export function evidentSources({ kind, path }: GameLocation): Source[] {
  if (/\.bin$/i.test(path)) return [path, path.replace(/bin$/i, "elf")];
  return kind === "firmware" && !/\.(elf|zip)$/i.test(path) ? [path, join(path, PLATFORMIO_BUILDS)] : [path];
}

/** Loads a game, and adds to `sources` all that it was loaded from or, if that fails, all that might mend it. */
export async function loadWithSources(location: GameLocation, sources: Set<Source>): Promise<GameBundle> {
  for (const source of evidentSources(location)) sources.add(source);
  if (location.kind === "firmware" || location.bundled) return loadBundle(location);
  const { bundleCart, CartBuildError } = await import("../loading/bundle-cart.ts");
  try {
    const built = await bundleCart(location);
    for (const source of built.sources) sources.add(source);
    return built.bundle;
  } catch (error) {
    // An import that is missing may be given any of several extensions.
    const failed = error instanceof CartBuildError ? error.sources : [];
    for (const source of failed) sources.add(source).add(directlyIn(dirname(source)));
    throw error;
  }
}
