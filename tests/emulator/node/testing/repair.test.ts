import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatInputScript } from "../../../../emulator/playback/holds.ts";
import { recordingActions } from "../../../../emulator/snapshot/plans/plan.ts";
import { canShift, recordingOf, shifted } from "../../../../emulator/snapshot/repair/recording.ts";
import { shiftScript } from "../../../../emulator/snapshot/repair/shift-text.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { COINS, coinsCart } from "../../../helpers/coins.ts";
import { dotCart, inventory } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const recording = (game: string, shift: number) => `{
  // Runs for the goal.
  "game": "./${game}",
  "input": "${5 + shift}:a ${10 + shift}-${69 + shift}:right # not 1-2:b",
  "snapshots": [${3 + shift}, /* walking */ ${23 + shift}, ${70 + shift},],
}\r\n`;
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

for (const { kind, file, build } of COINS) {
  test(`a recording of ${kind} is shifted for a splash screen, and keeps its comments`, async () => {
    const cwd = scratch({ [file]: build(), "win.scenario.json": recording(file, 0) });
    await gbmeta(["test", "--update"], { cwd });
    const pictures = () => readdirSync(join(cwd, "win.snapshots")).map((name) => read(cwd, "win.snapshots", name));
    const before = pictures();
    writeFileSync(join(cwd, file), build("splash"));
    const { status, stdout } = await gbmeta(["test", "--repair"], { cwd });
    assert.is(status, 0, stdout);
    assert.match(stdout, "20 frames put in at the start");
    assert.is(read(cwd, "win.scenario.json"), recording(file, 20));
    assert.equal(readdirSync(join(cwd, "win.snapshots")), ["0023.png", "0043.png", "0090.png"]);
    assert.equal(pictures(), before);
  });
}

test("a slower hero is not repaired by holding the button for longer, and nothing is written", async () => {
  const scenario = JSON.stringify({ game: "./cart.ts", input: "1:a 2-11:right", snapshots: [12] });
  const cwd = scratch({ "cart.ts": coinsCart(), "walk.scenario.json": scenario });
  await gbmeta(["test", "--update"], { cwd });
  writeFileSync(join(cwd, "cart.ts"), coinsCart("slow"));
  const before = inventory(cwd);
  const { status, stdout } = await gbmeta(["test", "--repair", "--report", scratch()], { cwd });
  assert.equal([status, inventory(cwd)], [1, before]);
  assert.match(stdout, "Not repaired: no shift");
});

/** A dot that stops at 5 for so many frames, behind a grey screen. Later it drifts down, so that time shows. */
const doorCart = (frames: number) =>
  dotCart(`if (x >= 5 && globalThis.waited++ < ${frames}) { x = 5; screen.fill(0x8410); }
    else if (x >= 5) screen[160 * (11 + (globalThis.drift++ % 100))] = 0xf800;`).replace(
    "let x = 0;",
    "let x = 0; globalThis.waited = globalThis.drift = 0;",
  );

test("frames gained or lost in the middle of a press are repaired, in every form of recording", async () => {
  const scenario = (keys: object) => JSON.stringify({ game: "./cart.ts", ...keys });
  const origin = scratch({
    "cart.ts": doorCart(10),
    "file.scenario.json": scenario({ input: "@walk.txt", snapshots: [3, 40] }),
    "walk.txt": "# To the door, 1-5: and on\n1 - 30 : right\n35:right\n",
    "every.scenario.json": scenario({ input: "1-30:right", snapshots: [40], everyFrame: true }),
    "steps.scenario.json": scenario({ steps: [{ hold: "right", wait: 30 }, { wait: 10 }, { snapshot: "end" }] }),
  });
  await gbmeta(["test", "--update"], { cwd: origin });
  for (const gained of [17, -6]) {
    const cwd = scratch();
    cpSync(origin, cwd, { recursive: true });
    writeFileSync(join(cwd, "cart.ts"), doorCart(10 + gained));
    const { status, stdout } = await gbmeta(["test", "--repair"], { cwd });
    assert.is(status, 0, stdout);
    assert.is(read(cwd, "walk.txt"), `# To the door, 1-5: and on\n1 - ${30 + gained} : right\n${35 + gained}:right\n`);
    assert.equal(JSON.parse(read(cwd, "file.scenario.json")).snapshots, [3, 40 + gained]);
    assert.is(JSON.parse(read(cwd, "every.scenario.json")).input, `1-${30 + gained}:right`);
    assert.is(read(cwd, "every.snapshots/checksums.txt").trim().split("\n").length, 40 + gained);
    assert.is(JSON.parse(read(cwd, "steps.scenario.json")).steps[0].wait, 30 + gained);
  }
});

test("a pause that comes while the picture scrolls is repaired, and so is its shortening", async () => {
  const cart = (pause: number) =>
    dotCart(`if (x > 5 && globalThis.waited++ <= ${pause}) { x = 6; screen.fill(0); }
      else screen.forEach((_, i) => { screen[i] = ((i + x * 7) % 160) << 5; });`).replace(
      "let x = 0;",
      "let x = 0; globalThis.waited = 0;",
    );
  const scenario = (input: string, last: number) => JSON.stringify({ game: "./cart.ts", input, snapshots: [2, last] });
  const cwd = scratch({ "cart.ts": cart(0), "run.scenario.json": scenario("1-6:right 7-20:right+a", 20) });
  await gbmeta(["test", "--update"], { cwd });
  writeFileSync(join(cwd, "cart.ts"), cart(37));
  await gbmeta(["test", "--repair"], { cwd });
  assert.is(read(cwd, "run.scenario.json"), scenario("1-6:right 7-43:right 44-57:right+a", 57));

  writeFileSync(join(cwd, "cart.ts"), cart(30));
  writeFileSync(join(cwd, "run.scenario.json"), scenario("8:b 1-57:right", 57));
  await gbmeta(["test", "--repair"], { cwd });
  assert.is(read(cwd, "run.scenario.json"), scenario("1-50:right", 50));
});

test("steps get a wait where they had none, and an input file that two scenarios play is left alone", async () => {
  const steps = '{ "game": "./cart.ts", "steps": [\n  { "press": "a" },\n  { "expect": "mode == PLAYING" }\n] }';
  const shared = JSON.stringify({ game: "./cart.ts", input: "@start.txt", snapshots: [3] });
  const cwd = scratch({
    "cart.ts": coinsCart(),
    "press.scenario.json": steps,
    "start.txt": "2:a",
    "one.scenario.json": shared,
    "two.scenario.json": shared,
  });
  await gbmeta(["test", "--update"], { cwd });
  writeFileSync(join(cwd, "cart.ts"), coinsCart("splash"));
  const { stdout } = await gbmeta(["test", "--repair"], { cwd });
  assert.is(read(cwd, "press.scenario.json"), steps.replace('{ "press"', '{ "wait": 20 },\n  { "press"'));
  assert.match(stdout, "but two.scenario.json plays start.txt too");
  assert.is(read(cwd, "start.txt"), "2:a");
});

test("shifting a script's text is the same as shifting its frames", () => {
  const runs = fc.array(fc.tuple(fc.nat(3), fc.integer({ min: 1, max: 6 })), { minLength: 1, maxLength: 8 });
  const agrees = fc.property(runs, fc.nat(20), fc.integer({ min: -4, max: 4 }), (parts, after, frames) => {
    const log = [...parts.flatMap(([buttons, length]) => Array(length).fill(buttons)), 0];
    const recorded = (script: string, end: number) => recordingOf({ actions: recordingActions(script, [end]) });
    const script = formatInputScript(log);
    const before = recorded(script, log.length);
    fc.pre(after < log.length && canShift(before, { after, frames }, true));
    const written = recorded(shiftScript(script, { after, frames }), log.length + frames);
    assert.equal(written.inputs, shifted(before, { after, frames }).inputs);
  });
  fc.assert(agrees, { seed: 1, numRuns: 1000 });
});

test.run();
