import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { chores } from "../../helpers/chores.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

/** The commands that judge a game, each on this input. */
function commands(input: string, frames: number) {
  const cwd = scratch({
    "game.bin": chores(),
    "play.scenario.json": JSON.stringify({ game: "game.bin", input, snapshots: [frames] }),
  });
  const length = ["--frames", `${frames}`, "--input", input];
  const words = [
    ["run", "game.bin", ...length],
    ["diff", "game.bin", "game.bin", ...length],
    ["test", "--update"],
    ["test"],
  ];
  return words.map((args) => async () => {
    const { status, stdout, stderr } = await gbmeta(args, { cwd });
    return { status, output: `${args[0]}: ${stdout}${stderr}` };
  });
}

// Its loop's first turn is frame 3.
test("every command fails a game that freezes in its first turn, with a tone still sounding", async () => {
  for (const command of commands("3:down", 3)) {
    const { status, output } = await command();
    assert.equal([status, /hung in frame 3/.test(output)], [1, true], output);
  }
});

test("fuzz finds a freeze within a game's first frames", async () => {
  const cwd = scratch({ "game.bin": chores() });
  const { status, stdout } = await gbmeta(["fuzz", "game.bin", "--frames", "5", "--runs", "8", "--jobs", "1"], { cwd });
  assert.equal([status, /Input: [\d-]+:down\n/.test(stdout)], [1, true], stdout);
});

test("a failure starts a line of its own, though the game has not ended its last", async () => {
  const [run] = commands("3:left 100-200:down", 200);
  assert.match((await run()).output, /\.{35}\nerror: game hung/);
});

const ALIVE = {
  "prints through a pause of 35 s": "3:left",
  "plays a tune through a pause of 35 s": "3:right",
  "draws and rests, having no loop": "1-2:home",
};

for (const [what, input] of Object.entries(ALIVE)) {
  test(`a game that ${what} has not hung`, async () => {
    const [run] = commands(input, 160);
    const { status, output } = await run();
    assert.is(status, 0, output);
  });
}

test("nor has any of those hung in a scenario", async () => {
  const scenarios = Object.entries(ALIVE).map(([what, input]) => [
    `${what}.scenario.json`,
    JSON.stringify({ game: "game.bin", input, snapshots: [160] }),
  ]);
  const cwd = scratch({ "game.bin": chores(), ...Object.fromEntries(scenarios) });
  const { stdout } = await gbmeta(["test", "--update", "--jobs", "1"], { cwd });
  assert.match(stdout, "3 passed, 0 failed");
});

test("after a power-on, the title screen's loop is not taken for the game's", async () => {
  for (const [game, expected] of [
    ["title-rests.bin", 0],
    ["title-freezes.bin", 1],
  ] as const) {
    const cwd = scratch({ [game]: readFileSync(new URL(`../../firmware/${game}`, import.meta.url)) });
    const { status, stderr } = await gbmeta(["run", game, "--frames", "12", "--cold-boot"], { cwd });
    assert.is(status, expected, stderr);
  }
});

test("a compiled game's frame may take any real time", async () => {
  const cwd = scratch({ "game.bin": chores() });
  // Every frame of the game then takes longer than a cart's may.
  const slowClock = "const now = performance.now.bind(performance); performance.now = () => now() * 1e6;";
  const env = { NODE_OPTIONS: `--import "data:text/javascript,${slowClock}"` };
  const { status, stderr } = await gbmeta(["run", "game.bin", "--frames", "4", "--input", "3:right", "--interpret"], {
    cwd,
    env,
  });
  assert.is(status, 0, stderr);
});

test.run();
