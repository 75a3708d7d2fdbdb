// What it costs to check `until` and `always` after every frame, beside a `wait` for the same frames.
import { join } from "node:path";
import { types } from "node:util";
import type { Game } from "../../emulator/board/machine.ts";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { loadBundle } from "../../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../../emulator/node/loading/locate-game.ts";
import { openGame } from "../../emulator/playback/open-game.ts";
import { planScenario } from "../../emulator/snapshot/plans/plan.ts";
import { PlanRunner } from "../../emulator/snapshot/plans/plan-runner.ts";
import type { Scenario } from "../../emulator/snapshot/scenario.ts";
import { median, printFigure, printHeading } from "./report.ts";

const FRAMES = 1500;
/** A cart's round is short, and so more easily disturbed. */
const ROUNDS = { cart: 81, firmware: 11 };
const TARGET = 1 / 1.05;
const COINS = join(PACKAGE_ROOT, "tests/firmware/coins.elf");
const PICTURE_RULES = ["$still >= 0", "pixel(80, 64) >= 0"];
const CASES: [label: string, game: string, always: string[]][] = [
  ["hello, exports", "hello", ["x >= 0 && y >= 0", "$frameMs < 42"]],
  ["tilemap, exports", "tilemap", ["quest.keys >= 0 && quest.fox.x < 400", "quest.ghosts[0].y > 0"]],
  ["coins.elf, variables", COINS, ["hero.lives >= 0 && mode != SPLASH", "target->at.x > 0"]],
  ["hello, $still and pixel", "hello", PICTURE_RULES],
  ["tilemap, $still and pixel", "tilemap", PICTURE_RULES],
  ["coins.elf, $still and pixel", COINS, PICTURE_RULES],
  ["hello, $sound", "hello", ["!$sound"]],
  ["tilemap, $sound", "tilemap", ["$sound || $frame > 0"]],
  ["coins.elf, $sound", COINS, ["!$sound"]],
];

export async function bench(): Promise<void> {
  printHeading("A frame with until and always, in processor time");
  for (const [name, path, always] of CASES) {
    const game = await openGame(await loadBundle(locateGame(path)));
    const start = [{ wait: 2 }, { press: "a" }, { expect: "true" }];
    const plain = { game: path, steps: [...start, { wait: FRAMES - 4 }] };
    const checked = { game: path, always, steps: [...start, { until: `$frame == ${FRAMES}` }] };
    const rounds = Array.from({ length: ROUNDS[game.kind] }, () => [timeFrame(game, plain), timeFrame(game, checked)]);
    const baseline = median(rounds.map(([without]) => without));
    const value = baseline * median(rounds.map(([without, withRules]) => withRules / without));
    printFigure({ name, value, unit: "µs", baseline, baselineName: "with wait", target: TARGET });
  }
}

function timeFrame(game: Game, scenario: Scenario): number {
  const machine = { checkDma: true, compareBytes: Buffer.compare };
  const before = process.cpuUsage();
  const runner = new PlanRunner(game, planScenario(scenario), { machine, isProxy: types.isProxy });
  runner.play();
  const { user, system } = process.cpuUsage(before);
  if (runner.broken) throw new Error(runner.broken.message);
  return (user + system) / FRAMES;
}
