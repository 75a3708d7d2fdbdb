import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game } from "../../board/machine.ts";
import type { PlayCommands } from "./protocol.ts";
import type { Runner } from "./runner.ts";
import { report } from "./serve.ts";

/** Plays the kinds of game that `open` knows, and keeps no history. */
export function playCommands<Bundle extends GameBundle>(
  runner: Runner,
  open: (bundle: Bundle) => Game | Promise<Game>,
): PlayCommands {
  return {
    async start(bundle, seed, card) {
      runner.leave();
      report({ type: "entering", frame: 0 });
      const machine = (await open(bundle as Bundle)).start({ ...runner.machineOptions, seed, card });
      runner.follow({ machine, step: (buttons) => machine.step(buttons) }, card);
    },
    hold: (buttons) => runner.hold(buttons),
    setSpeed: (speed) => runner.setSpeed(speed),
    ping() {},
  };
}
