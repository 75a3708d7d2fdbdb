import type { CartBundle } from "../board/game-bundle.ts";
import type { Game } from "../board/machine.ts";
import type { CartProgram } from "./cart-machine.ts";
import { CART_URL, locateInSource } from "./source-location.ts";
import { WatchableMachine } from "./watchable-machine.ts";

/** Evaluates a JavaScript expression. `url` is what stack traces then call its code. */
export type ScriptLoader = (code: string) => { value: unknown; url: string };

export const loadByEval: ScriptLoader = (code) => ({
  // biome-ignore lint/security/noGlobalEval: a cart is a program; unlike Function, eval keeps its line numbers.
  value: globalThis.eval(`${code}\n//# sourceURL=${CART_URL}`),
  url: CART_URL,
});

export function openCart(
  { name, entry, code, sourceMap, warnings = [] }: CartBundle,
  load: ScriptLoader = loadByEval,
): Game {
  const { value, url } = load(code);
  const program: CartProgram = {
    name,
    entry,
    factory: value as CartProgram["factory"],
    locate: (error) => (sourceMap ? locateInSource(error, sourceMap, url) : undefined),
  };
  const start: Game["start"] = (options) => {
    for (const warning of warnings) options?.onWarning?.(warning);
    return new WatchableMachine(program, options);
  };
  return { kind: "cart", name, start };
}
