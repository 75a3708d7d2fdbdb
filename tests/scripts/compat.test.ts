import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { Game } from "../../emulator/board/machine.ts";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { parseInputScript } from "../../emulator/playback/input-script.ts";
import { checkGame } from "../../scripts/compat/check-game.ts";
import { openPath, startCart } from "../helpers/carts.ts";

const verdictOf = (game: Game, input: string) =>
  checkGame(game, { frames: 5, interpretedFrames: 2, input: parseInputScript(input) }).verdict;

/** A game that draws one white pixel, in the column that `choose` gives when it starts. */
function dotGame(choose: (interpreted: boolean) => number): Game {
  return {
    name: "dot",
    start(options) {
      const x = choose(options?.interpret ?? false);
      return startCart({ loop: (gb) => gb.display.drawPixel(x, 0) }, options);
    },
  };
}

test("the demo firmware responds to input, and fails at its planted bug", async () => {
  const demo = await openPath(join(PACKAGE_ROOT, "tests/firmware/demo.bin"));
  assert.equal([verdictOf(demo, "2:right"), verdictOf(demo, "1:b 3:down 5:b")], ["responds", "fails"]);
});

let starts = 0;
for (const [verdict, choose] of [
  ["ignores input", () => 0],
  ["blank", () => -1],
  ["unrepeatable", () => starts++],
  ["interpreter differs", Number],
] as const) {
  test(`a game can be found "${verdict}"`, () => assert.is(verdictOf(dotGame(choose), "2:a"), verdict));
}

test.run();
