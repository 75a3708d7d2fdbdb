import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import type { FrameLoop } from "./frame-loop.ts";
import type { PlayCommands } from "./protocol.ts";
import { report } from "./serve.ts";

/** Plays the kinds of game that `open` knows, and keeps no history. */
export function playCommands<Bundle extends GameBundle>(
  loop: FrameLoop,
  open: (bundle: Bundle) => Game | Promise<Game>,
): PlayCommands {
  return {
    async start(bundle, seed, card) {
      loop.leave();
      report({ type: "entering", frame: 0 });
      const machine = (await open(bundle as Bundle)).start({
        ...(bundle.kind === "firmware" && bundle.choices),
        sound: true,
        seed,
        card,
        onLongFrame: loop.longFrames.note,
      });
      loop.follow({ machine, step: (buttons) => machine.step(buttons) });
    },
    hold: (buttons) => loop.hold(buttons),
    setSpeed: (speed) => loop.setSpeed(speed),
    ping() {},
  };
}
