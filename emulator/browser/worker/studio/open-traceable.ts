import type { GameBundle } from "../../../board/game-bundle.ts";
import type { Game } from "../../../board/machine.ts";
import { openCart, type ScriptLoader } from "../../../cart/open-cart.ts";
import { openGame } from "../../../playback/open-game.ts";

// TypeScript's DOM library leaves out the worker's scope.
declare function importScripts(url: string): void;

/** WebKit, whose errors have a `line`, gives evaluated code no places in its stack traces. It does give them to scripts. */
const HIDES_EVALUATED_CODE = "line" in new Error();

const loadAsScript: ScriptLoader = (code) => {
  const url = URL.createObjectURL(new Blob([`self.loaded = ${code}`], { type: "text/javascript" }));
  try {
    importScripts(url);
    return { value: Reflect.get(self, "loaded"), url };
  } finally {
    URL.revokeObjectURL(url);
  }
};

/** Opens a game so that a cart's errors lead to its source in every browser. */
export async function openTraceable(bundle: GameBundle): Promise<Game> {
  return bundle.kind === "cart" && HIDES_EVALUATED_CODE ? openCart(bundle, loadAsScript) : openGame(bundle);
}
