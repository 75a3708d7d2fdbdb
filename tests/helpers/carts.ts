import type { MachineOptions } from "../../emulator/board/machine.ts";
import { CartMachine } from "../../emulator/cart/cart-machine.ts";
import type { CartModule } from "../../emulator/cart/cart-scope.ts";
import { ColorMode } from "../../emulator/cart/index.ts";
import { loadBundle } from "../../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../../emulator/node/loading/locate-game.ts";
import { openGame } from "../../emulator/playback/open-game.ts";

/** A machine for a cart written inline in a test. */
export function startCart(cart: CartModule, options?: MachineOptions) {
  return new CartMachine({ name: "inline", entry: "inline.ts", factory: () => cart }, options);
}

/** Any GAME, loaded as the command line would, but in this process. */
export async function openPath(game: string) {
  return openGame(await loadBundle(locateGame(game)));
}

/** A machine for a `loop` that has the panel to itself. */
export function startTftCart(loop: CartModule["loop"], options?: MachineOptions) {
  return startCart({ setup: (gb) => gb.display.init(0, 0, ColorMode.rgb565), loop }, options);
}
