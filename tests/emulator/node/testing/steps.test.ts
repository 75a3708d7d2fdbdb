import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gbmeta } from "../../../helpers/cli.ts";
import { COINS, coinsCart } from "../../../helpers/coins.ts";
import { dotCart, dotImage, inventory } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const rules = (game: string) => `{
  "game": "./${game}",
  "description": "The first coin scores, rings and is saved",
  "always": ["hero.lives > 0", "$frameMs < 42"],
  "strict": true,
  "steps": [
    { "until": "mode == TITLE" },
    { "press": "a" }, // Starts the game.
    { "hold": "right", "until": "hero.x >= 60", "within": 200 },
    { "expect": "score == 10 && $sound && saved(0) == 10" },
    { "snapshot": "first-coin" },
    { "input": "1-30:right" },
    { "expect": "mode == WON && printed('coin')" },
    { "restart": true },
    { "wait": 5 },
    { "expect": "best == 10 && !printed('coin')" },
  ],
}`;

/** What a run says of one scenario, after the verdicts. */
const told = (output: string, name: string) => output.split(`\n${name}.scenario.json\n`)[1]?.split("\n\n")[0] ?? "";

for (const { kind, file, build } of COINS) {
  test(`the rules of ${kind} outlive a splash screen, and fail without sound or speed, even in an update`, async () => {
    const cwd = scratch({ [`first/${file}`]: build(), "first/coin.scenario.json": rules(file) });
    assert.is((await gbmeta(["test", "--update"], { cwd })).status, 0);
    assert.equal(readdirSync(join(cwd, "first/coin.snapshots")), ["first-coin.png"]);
    for (const change of ["silent", "slow", "splash"] as const) {
      cpSync(join(cwd, "first"), join(cwd, change), { recursive: true });
      writeFileSync(join(cwd, change, file), build(change));
    }
    // An update would replace this one, if the rule after it did not fail.
    await dotImage(1).toFile(join(cwd, "slow/coin.snapshots/first-coin.png"));
    const before = inventory(cwd);
    const { status, stdout } = await gbmeta(["test", "--update", "--report", scratch()], { cwd });
    assert.is(status, 1);
    assert.equal(inventory(cwd), before);
    assert.match(stdout, "ok    splash/coin.scenario.json");
    assert.match(
      told(stdout, "silent/coin"),
      /The first coin scores, rings and is saved\n +step 4 \(line 10\), frame \d+: expected score == 10 && \$sound.*\n +score is 10\n +\$sound is false\n +saved\(0\) is 0\n +The game was in PLAYING \(mode\)\.\n.*rule\.actual\.png\n(.*\n)*.*gbmeta play silent\/coin\.scenario\.json/,
    );
    assert.match(
      told(stdout, "slow/coin"),
      /"always" \(line 4\), frame \d+: hero\.lives > 0 is not true, during step 6 \(line 12\)\n +hero\.lives is 0\n +The game was in GAME_OVER/,
    );
  });
}

const scenario = (steps: object[], more: object = {}) =>
  JSON.stringify({ game: "./cart.ts", ...more, steps }, null, 1).replace(/\n {2,}(?!\{)/g, " ");
const walk = [{ press: "a" }, { hold: "right", wait: 5 }];
const cwd = scratch({
  "cart.ts": coinsCart(),
  "overrun.ts": dotCart("if (x === 2) gb.setFrameRate(100);"),
  "crash.ts": dotCart('if (x === 2) throw new Error("planted");'),
  "walk.txt": "1:a 3-7:right",
  "file.scenario.json": scenario([{ wait: 3 }, { input: "@walk.txt" }, { expect: "hero.x == 10 && $frame == 10" }]),
  "early.scenario.json": scenario([...walk, { until: "hero.x == 10", within: 0 }, { expect: "$frame == 7" }]),
  "late.scenario.json": scenario([{ press: "a" }, { hold: "right", until: "hero.x > 10", within: 5 }]),
  "armed.scenario.json": scenario([...walk, { expect: "true" }, { restart: true }, { wait: 1 }], {
    always: ["hero.x > 0"],
  }),
  "short.scenario.json": JSON.stringify({ game: "./cart.ts", snapshots: [3], always: ["$frame != 1", "$frame != 3"] }),
  "strict.scenario.json": scenario([{ hold: "right", wait: 9 }], { game: "./overrun.ts", strict: true }),
  "lenient.scenario.json": scenario([{ hold: "right", wait: 9 }], { game: "./overrun.ts" }),
  "crash.scenario.json": scenario([{ wait: 1 }, { hold: "right", wait: 9 }], { game: "./crash.ts" }),
  "typo.scenario.json": scenario([{ wait: 1_000_000_000 }, { expect: "scroe == 0" }]),
  "twice.scenario.json": scenario([{ wait: 1 }, { snapshot: "same" }, ...walk, { snapshot: "same" }]),
  "shows.scenario.json": scenario([
    { wait: 1 },
    { snapshot: "title" },
    ...walk,
    { expect: "!shows('title')" },
    { restart: true },
    { until: "shows('title') && $still == 3" },
    { expect: "$frame == 4" },
  ]),
  "shows.snapshots/title.png": await dotImage(1).toBuffer(),
  "shows.snapshots/renamed.png": await dotImage(1).toBuffer(),
  "shows.snapshots/sketch.png": await dotImage(1).resize(80).toBuffer(),
});
const update = await gbmeta(["test", "--update"], { cwd, env: { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd } });
const output = `${update.stdout}\n${update.stderr}\n`;

for (const name of ["file", "early", "armed", "lenient", "shows"]) {
  test(`${name}.scenario.json passes`, () => assert.match(output, `ok    ${name}.scenario.json`));
}

for (const [name, message] of Object.entries({
  late: /step 2 \(line 5\), frame 7: hero.x > 10 did not come true within 5 frames\n +hero.x is 10\n.*\n +With the same buttons, it comes true in frame 8, one later/,
  short: /"always" \(line 1\), frame 3: \$frame != 3 is not true/,
  strict: /step 1 \(line \d\), frame 2: "strict" allows no warning.\n.*overruns/,
  crash: /step 2 \(line 5\): crash.ts crashed in frame 3: Error: planted/,
  typo: /step 2 \(line 5\): unknown name "scroe". Did you mean "score"\?/,
  twice: /step 5 \(line 8\), frame 8, "same": step 2 \(line 5\) has the same name and another picture/,
})) {
  test(`${name}.scenario.json fails, says why and gets no baseline`, () => {
    assert.match(told(output, name), message);
    assert.not.ok(existsSync(join(cwd, `${name}.snapshots`)));
  });
}

test("an annotation is on the line of the step that failed", () => {
  assert.match(output, "::error file=late.scenario.json,line=5,");
});

test("an update removes a frame that no step names, and no other picture", () => {
  assert.equal(readdirSync(join(cwd, "shows.snapshots")), ["sketch.png", "title.png"]);
});

test("a snapshot that comes late says where its picture is, and what the game was doing", async () => {
  const cwd = scratch({
    "cart.ts": coinsCart(),
    "title.scenario.json": scenario([{ wait: 18 }, { snapshot: "title" }]),
  });
  await gbmeta(["test", "--update"], { cwd });
  writeFileSync(join(cwd, "cart.ts"), coinsCart("splash"));
  const { stdout } = await gbmeta(["test"], { cwd });
  assert.match(
    stdout,
    /frame 18, "title": .*\n +The baseline equals frame 21, three later\.\n +The game was in SPLASH/,
  );
  assert.ok(existsSync(join(cwd, "gbmeta-report/title/title.diff.png")));
});

test("gbmeta run plays a scenario into its outputs, across a restart, and fails where a rule does", async () => {
  const cwd = scratch({ "cart.ts": coinsCart(), "coin.scenario.json": rules("cart.ts") });
  const outputs = ["--gif", "coin.gif", "--wav", "coin.wav", "--save-dir", "saves", "--json"];
  const { stdout } = await gbmeta(["run", "coin.scenario.json", ...outputs], { cwd });
  // A press of two frames, 30 to the coin, 30 to the goal and five after the restart.
  assert.is(JSON.parse(stdout).frames, 67);
  const { delay } = await sharp(join(cwd, "coin.gif"), { animated: true }).metadata();
  assert.is(
    delay.reduce((sum, ms) => sum + ms),
    67 * 40,
  );
  assert.is(readFileSync(join(cwd, "coin.wav")).length, 44 + 67 * 1764 * 2);
  assert.ok(Object.keys(inventory(join(cwd, "saves"))).some((path) => path.endsWith("SAVE.SAV")));

  writeFileSync(join(cwd, "cart.ts"), coinsCart("silent"));
  const failed = await gbmeta(["run", "coin.scenario.json", "--screenshot", "end.png"], { cwd });
  assert.equal([failed.status, existsSync(join(cwd, "end.png"))], [1, true]);
  assert.match(failed.stderr, "step 4 (line 10), frame 32: expected score == 10");
});

test.run();
