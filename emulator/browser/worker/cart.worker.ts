import type { CartBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import { CartMachine } from "../../cart/cart-machine.ts";
import { FrameLoop } from "./frame-loop.ts";
import { playCommands } from "./play-commands.ts";
import { serve } from "./serve.ts";

/** A built page has no source map, and so leaves out the code that reads one. */
function openShippedCart({ name, entry, code }: CartBundle): Game {
  const program = { name, entry, factory: new Function(`return ${code}`)() };
  return { kind: "cart", name, start: (options) => new CartMachine(program, options) };
}

serve(playCommands(new FrameLoop(), openShippedCart));
