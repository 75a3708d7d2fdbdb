import { normalize, resolve, sep } from "node:path";
import type { GameBundle } from "../../board/game-bundle.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath, isInside } from "../files/paths.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { formatGamePage } from "../publishing/game-page.ts";
import { pageScript } from "../publishing/page-script.ts";

export interface BuildOptions {
  output?: string;
  seed?: number;
}

export async function build(game: string, options: BuildOptions): Promise<void> {
  const location = locateGame(game);
  const output = resolve(options.output ?? `${location.name}.html`);
  const loaded = await loadForShipping(location);
  const bundle = isInside(output, location.path) ? withoutFile(loaded, output) : loaded;
  const page = formatGamePage(bundle, await pageScript(bundle), options.seed);
  writeAtomically(output, page);
  process.stdout.write(`Wrote ${displayPath(output)}, ${Buffer.byteLength(page).toLocaleString("en")} bytes.\n`);
}

/** A page that goes out to the public carries neither the cart's source nor its path. */
async function loadForShipping(location: GameLocation): Promise<GameBundle> {
  if (location.kind !== "cart" || location.bundled) return loadBundle(location);
  const { bundleCart } = await import("../loading/bundle-cart.ts");
  const { bundle } = await bundleCart(location, { minify: true });
  return { ...bundle, entry: bundle.name, sourceMap: undefined };
}

/** A page that is kept in its game's folder must not take in the one that it replaces. */
function withoutFile(bundle: GameBundle, output: string): GameBundle {
  if (bundle.kind === "cart") return bundle;
  return { ...bundle, files: new Map([...bundle.files].filter(([path]) => !output.endsWith(sep + normalize(path)))) };
}
