import type { GameBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { withInlineSourceMap } from "../cart/inline-source-map.ts";

/** The one place that asks which kind of game it has. Only that kind's machine is loaded. */
export async function openGame(bundle: GameBundle): Promise<Game> {
  if (bundle.kind === "cart") return (await import("../cart/open-cart.ts")).openCart(withInlineSourceMap(bundle));
  return (await import("../firmware/debug/debug-machine.ts")).openWithDebugging(bundle);
}
