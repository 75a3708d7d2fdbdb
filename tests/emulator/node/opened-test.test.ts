import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { playingSteps } from "../../../emulator/snapshot/editing/recorded-steps.ts";
import { planScenario } from "../../../emulator/snapshot/plans/plan.ts";
import { recordingOf } from "../../../emulator/snapshot/repair/recording.ts";
import { coinsCart } from "../../helpers/coins.ts";
import { startPlay } from "../../helpers/play.ts";
import { inventory } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const [A, RIGHT] = [16, 4];
const project = scratch({ "cart.ts": coinsCart(), "walk.scenario.json": '{ "game": "./cart.ts", "snapshots": [1] }' });
const path = join(project, "walk.scenario.json");
const server = await startPlay(["walk.scenario.json"], project);
test.after(() => server.stop());
const { origin } = new URL(server.url);
const { token } = await (await fetch(`${origin}/api/session`)).json();

const send = (change: object, headers: object = { origin, "x-gbmeta-token": token }) =>
  fetch(`${origin}/api/scenario`, { method: "POST", headers: { ...headers }, body: JSON.stringify(change) });
const post = async (change: object) => (await send(change)).json();
const review = async () => (await fetch(`${origin}/api/scenario`)).json();
const walking = (frames: number) => [A, ...Array(frames).fill(RIGHT)];
const read = () => readFileSync(path, "utf8");

test("a recording keeps the snapshots before the branch, its comments and its line ends", async () => {
  const text = (keys: string) => `{\r\n\t"game": "./cart.ts", // Ours.\r\n\t${keys}\r\n}`;
  writeFileSync(path, text('"snapshots": [1, 5, 9]'));
  await post({ restarts: 0, inputs: [0, 0, ...walking(3)], branch: 2, checks: [] });
  assert.is(read(), text('"input": "3:a 4-6:right",\r\n\t"snapshots": [1, 6]'));
  assert.equal(readdirSync(join(project, "walk.snapshots")), ["0001.png", "0006.png"]);

  await post({ restarts: 0, inputs: [0, 0, ...walking(3)], branch: 6, checks: [{ frame: 6, expect: "hero.x == 6" }] });
  const steps = JSON.parse(read().replace(" // Ours.", "")).steps;
  assert.equal(steps.slice(-3), [{ input: "1:a 2-4:right" }, { snapshot: "0006" }, { expect: "hero.x == 6" }]);
  assert.match(read(), "// Ours.");
  assert.equal((await review()).failures, []);
});

test("a failure after a restart opens with that start's card, and is mended between the restarts", async () => {
  const steps = (...middle: object[]) => [
    { input: "1:a 2-31:right" },
    { restart: true },
    ...middle,
    { expect: "best == 10 && hero.x == 4" },
    { restart: true },
    { expect: "best == 10" },
  ];
  writeFileSync(path, JSON.stringify({ game: "./cart.ts", steps: steps({ wait: 3 }) }));
  const { failures, recording } = await review();
  assert.equal([failures[0].frame, recording.restarts, recording.card.length], [3, 1, 1]);
  await post({ restarts: 1, inputs: walking(2), branch: 0, checks: [] });
  assert.equal(JSON.parse(read()).steps, steps({ input: "1:a 2-3:right" }));
});

test("a rule is dropped only when it is named, and play that breaks always is not saved", async () => {
  const steps = [{ wait: 1 }, { expect: "score == 0" }, { wait: 1 }, { expect: "score == 99" }];
  writeFileSync(path, JSON.stringify({ game: "./cart.ts", always: ["hero.x < 9"], steps }));
  const before = inventory(project);
  const change = (frames: number) => ({ restarts: 0, inputs: [0, ...walking(frames)], branch: 1, checks: [] });
  assert.equal(await post(change(2)), { lostRules: ["score == 99"] });
  assert.match((await post({ ...change(5), dropRules: ["score == 99"] })).refusal, "hero.x < 9 is not true");
  assert.equal(inventory(project), before);
  await post({ ...change(2), dropRules: ["score == 99"] });
  assert.equal(JSON.parse(read()).steps.slice(1), [steps[1], { input: "1:a 2-3:right" }, { snapshot: "0004" }]);
});

test("only the server's own page can change the test, and only within its folder", async () => {
  writeFileSync(path, '{ "game": "./cart.ts", "snapshots": [2] }');
  const before = inventory(project);
  for (const headers of [{ origin }, { origin: "http://example.test", "x-gbmeta-token": token }]) {
    assert.is((await send({ accept: "0002" }, headers)).status, 403);
  }
  assert.is((await send({ inputs: "all" })).status, 400);
  assert.ok((await post({ accept: "../cart" })).refusal);
  assert.ok((await post({ restarts: 0, inputs: [0], branch: 0, checks: [{ frame: 1, name: "../cart" }] })).refusal);
  assert.equal(inventory(project), before);

  const elsewhere = scratch();
  rmSync(join(project, "walk.snapshots"), { recursive: true });
  symlinkSync(elsewhere, join(project, "walk.snapshots"), "junction");
  assert.equal([(await send({ accept: "0002" })).status, readdirSync(elsewhere)], [403, []]);
});

test("the steps that are written for any play play it back", () => {
  const agrees = fc.property(fc.array(fc.constantFrom(0, 0, A, RIGHT, A | RIGHT)), (inputs) => {
    assert.equal([...recordingOf(planScenario({ game: "", steps: playingSteps(inputs) })).inputs], inputs);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test.run();
