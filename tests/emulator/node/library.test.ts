import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { expectFrame, GameFailure, loadGame, SAMPLE_RATE } from "../../../emulator/node/index.ts";
import { distPath, PACKAGE_ROOT } from "../../../emulator/node/installation/package-paths.ts";
import { COINS } from "../../helpers/coins.ts";
import { assertSameImage, dotCart, dotImage } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const DEMO = join(PACKAGE_ROOT, "tests/firmware/demo.bin");
const folder = scratch({
  "cart.ts": dotCart('if (held(gb, "b")) throw new Error("planted");'),
  "three.png": await dotImage(3).toBuffer(),
});
test.before(() => process.chdir(folder));

const rejection = (promise: Promise<unknown>) =>
  promise.then(
    () => assert.unreachable("it passed"),
    (error) => error,
  );

test("a script's frames count from the start of the game, however many calls play it", async () => {
  const game = await loadGame("./cart.ts");
  for (const frames of [2, 3, 5]) game.run(frames, "2-4:right");
  assert.equal([game.frame, game.emulatedMs, game.pixel(3, 10), game.pixel(0, 10)], [10, 400, 0xffff, 0]);
  assert.throws(() => game.run(5, "1-5:right"), /nothing would be pressed/);
  assert.is(game.hold(2, "right").pixels.indexOf(0xffff), 10 * 160 + 5);
  assert.throws(() => game.pixel(160, 0), /x must be a whole number from 0 to 159/);
  assert.throws(() => game.run("1-5:right"), /The number of frames must be/);
});

for (const { kind, file, build } of COINS) {
  test(`${kind} can be read, run until a condition, and asked for a block of its save`, async () => {
    const game = await loadGame(join(scratch({ [file]: build() }), file));
    game.runUntil("mode == TITLE").hold(1, "a");
    assert.is(game.saved(0), undefined);
    game.runUntil("score > 0", { hold: "right" });
    assert.equal([game.read("hero.x"), game.saved(0), game.read("$sound")], [60, 10, true]);
    assert.is(game.runUntil(() => game.read("hero.x") === 64, { hold: "right" }).read("hero").x, 64);
    assert.throws(() => game.runUntil("mode == WON", { within: 3 }), /within 3 frames\n +mode is PLAYING \(2\)/);
    assert.throws(() => game.runUntil(async () => false), /cannot be async/);
    assert.is(game.restart().saved(0), 10);
    if (file === "cart.ts") assert.is(game.exports.score, 10);
    else assert.throws(() => game.exports, /exports nothing/);
  });
}

test("a crash is thrown with its frame", async () => {
  const game = await loadGame(pathToFileURL("cart.ts"));
  assert.throws(
    () => game.run(9, "7:b"),
    (error) => error instanceof GameFailure && error.frame === 7,
  );
});

test("expectFrame matches the frame of the moment, and shows how another differs", async () => {
  const game = (await loadGame(".")).hold(3, "right");
  const atThree = expectFrame(game);
  game.hold(1, "right");
  await atThree.toMatch("three.png");
  await expectFrame(game).toMatch("three.png", { masks: [{ x: 3, y: 10, width: 2, height: 1 }] });
  assert.match(
    (await rejection(expectFrame(game).toMatch("three.png"))).message,
    "three.png, frame 4: 2 pixels differ",
  );
  await assertSameImage("gbmeta-report/three/0004.actual.png", dotImage(4));
  const masks = [{ x: -1, y: -1, width: 999, height: 999 }];
  assert.match((await rejection(expectFrame(game).toMatch("three.png", { masks }))).message, "whole screen");
});

test("a missing baseline fails, and is written only when that is asked for", async () => {
  const game = (await loadGame(".")).hold(7, "right");
  assert.match((await rejection(expectFrame(game).toMatch("new/seven.png"))).message, "GBMETA_UPDATE=1");
  assert.not.ok(existsSync("new"));
  await expectFrame(game).toMatch("new/seven.png", { update: true });
  await assertSameImage("new/seven.png", dotImage(7));
});

test("an update that gives one baseline two different frames says so, and keeps the first", async () => {
  const game = await loadGame(".");
  await expectFrame(game.hold(2, "right")).toMatch("same.png", { update: true });
  await expectFrame(game.run(1)).toMatch("same.png", { update: true });
  const error = await rejection(expectFrame(game.hold(2, "right")).toMatch("./same.png", { update: true }));
  assert.match(error.message, /same\.png cannot be the baseline of two different pictures.* frame 2, and frame 5/);
  await assertSameImage("same.png", dotImage(2));
});

test("GBMETA_UPDATE takes the usual words for yes and no, and refuses others", async () => {
  const game = (await loadGame(".")).run(1);
  const outcomes = [];
  for (const [index, value] of ["true", " YES ", "false", "0", "please"].entries()) {
    process.env.GBMETA_UPDATE = value;
    const matched = expectFrame(game).toMatch(`words/${index}.png`);
    outcomes.push(await matched.then(() => "written").catch(({ message }) => /missing|"please"/.exec(message)[0]));
  }
  delete process.env.GBMETA_UPDATE;
  assert.equal(outcomes, ["written", "written", "missing", "missing", '"please"']);
});

test("hold refuses wrong buttons in the caller's own words", async () => {
  const game = await loadGame(".");
  assert.throws(() => game.hold(4, ""), /^hold\(4, ""\) names no button/);
  assert.throws(
    () => game.hold(4, "rigth"),
    /^hold\(4, "rigth"\) names the unknown button "rigth". Did you mean "right"/,
  );
  assert.is(game.hold(4, " Right + a").pixel(4, 10), 0xffff);
});

test("a compiled game's lights, sound, prints and saves are open to assertions", async () => {
  const game = (await loadGame(DEMO)).run(4);
  game.takeSound();
  game.hold(5, "a");
  assert.equal(game.lights[4], { red: 255, green: 128, blue: 0 });
  const sound = game.takeSound().subarray(-SAMPLE_RATE / 10);
  const cycles = sound.filter((sample, index) => sample > 0 && sound[index - 1] <= 0).length;
  assert.ok(Math.abs(cycles - 50) <= 1, `${cycles} cycles of 500 Hz in a tenth of a second`);
  assert.is(new TextDecoder().decode(game.saves.get("DEMO/COUNT.TXT")), "001");
  assert.is(game.printed, "count 000\ncount 001\n");
  assert.is(game.restart().run(2).printed, "count 001\n");
});

test("the built library works under node:test, and GBMETA_UPDATE=1 writes its baselines", () => {
  const cwd = scratch({
    "walk.test.mjs": `import { test } from "node:test";
      import { expectFrame, loadGame } from ${JSON.stringify(pathToFileURL(distPath("node.js")))};
      test("walks", async () => {
        const game = await loadGame("tiling", { seed: 1 });
        game.run(40, "10-40:right");
        await expectFrame(game).toMatch("walk.png");
      });`,
  });
  const statuses = ["", "1", ""].map(
    (GBMETA_UPDATE) => spawnSync(process.execPath, ["walk.test.mjs"], { cwd, env: { GBMETA_UPDATE } }).status,
  );
  assert.equal(statuses, [1, 0, 0]);
});

test.run();
