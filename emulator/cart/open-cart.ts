import type { CartBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import { CartMachine, type CartProgram } from "./cart-machine.ts";
import { CART_URL, locateInSource } from "./source-location.ts";

export function openCart({ name, entry, code, sourceMap }: CartBundle): Game {
  const program: CartProgram = {
    name,
    entry,
    // biome-ignore lint/security/noGlobalEval: a cart is a program; unlike Function, eval keeps its line numbers.
    factory: globalThis.eval(`${code}\n//# sourceURL=${CART_URL}`),
    locate: (error) => (sourceMap ? locateInSource(error, sourceMap) : undefined),
  };
  return { kind: "cart", name, start: (options) => new CartMachine(program, options) };
}
