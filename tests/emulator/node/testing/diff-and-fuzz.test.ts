import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PACKAGE_ROOT } from "../../../../emulator/node/installation/package-paths.ts";
import { formatHolds } from "../../../../emulator/playback/holds.ts";
import { parseInputScript } from "../../../../emulator/playback/input-script.ts";
import { randomInput } from "../../../../emulator/snapshot/exploring/random-input.ts";
import { Shrinker } from "../../../../emulator/snapshot/exploring/shrink.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { assertSameImage, dotCart, dotImage, HANG } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const DEMO = join(PACKAGE_ROOT, "tests/firmware/demo.bin");
const readScenario = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

// Started now, so that its waits pass while the other tests run.
const hanging = scratch({ "cart.ts": dotCart(`if (held(gb, "a")) ${HANG};`) });
const hangFound = gbmeta(["fuzz", ".", "--runs", "3", "--frames", "12", "--jobs", "1", "-o", "a.scenario.json"], {
  cwd: hanging,
});

const files = scratch({
  "three.png": await dotImage(3).toBuffer(),
  "small.PNG": await dotImage(3).png({ palette: true }).toBuffer(),
  "nine.png": await dotImage(9).toBuffer(),
  "large.png": await dotImage(3).resize(320).toBuffer(),
  "bad.png": "not an image",
  "old.ts": dotCart(),
  "new.ts": dotCart("if (x === 3) x++;"),
});

for (const [args, status, message] of [
  [["three.png", "small.PNG"], 0, "the same"],
  [["three.png", "nine.png"], 1, "2 pixels differ, in the 7x1 box from (3, 10) to (9, 10)"],
  [["three.png", "large.png"], 1, "three.png is 160x128 and large.png is 320x256"],
  [["three.png", "bad.png"], 2, "bad.png is corrupt"],
  [["three.png", "old.ts"], 2, "Give two PNGs, or two games"],
  [["old.ts", "new.ts", "--frames", "50"], 0, "the same 50 frames"],
] as const) {
  test(`diff ${args.join(" ")} ends with ${status}`, async () => {
    const run = await gbmeta(["diff", ...args], { cwd: files });
    assert.match(run.stdout + run.stderr, message);
    assert.is(run.status, status);
  });
}

test("diff names the first frame in which two games differ, and writes its images", async () => {
  const { status, stdout } = await gbmeta(["diff", "old.ts", "new.ts", "--input", "1001-1010:right"], { cwd: files });
  assert.is(status, 1);
  assert.match(stdout, "first differ in frame 1004: 2 pixels differ");
  await assertSameImage(join(files, "gbmeta-report/diff/1004.expected.png"), dotImage(4));
  await assertSameImage(join(files, "gbmeta-report/diff/1004.actual.png"), dotImage(5));
});

test("fuzz finds a cart's planted crash, and writes the shortest scenario for it", async () => {
  const cart = dotCart('if (x >= 20 && held(gb, "a")) throw new Error("planted");');
  const cwd = scratch({ "cart.ts": cart });
  const found = await gbmeta(["fuzz", ".", "--frames", "100", "--jobs", "1", "-o", "bugs/a.scenario.json"], { cwd });
  assert.is(found.status, 1);
  const { game, input, snapshots } = readScenario(cwd, "bugs/a.scenario.json");
  assert.equal([game, input, snapshots], ["../cart.ts", "1-20:right 20:a", [20]]);
  assert.match((await gbmeta(["test"], { cwd })).stdout, "crashed in frame 20: Error: planted");
});

test("fuzz finds the demo firmware's hard fault, and keeps an earlier finding", async () => {
  const cwd = scratch({ "fuzz-5.scenario.json": "earlier" });
  const { status, stdout } = await gbmeta(
    ["fuzz", DEMO, "--runs", "20", "--frames", "40", "--seed", "4", "--jobs", "1"],
    { cwd },
  );
  assert.is(status, 1);
  const { input } = readScenario(cwd, /Wrote (\S+),/.exec(stdout)[1]);
  assert.match(input, /^\d:b \d:down \d:b$/);
  assert.is(readFileSync(join(cwd, "fuzz-5.scenario.json"), "utf8"), "earlier");
});

test("fuzz finds a hang, and shrinks it", async () => {
  const { status, stderr } = await hangFound;
  assert.is(status, 1);
  assert.match(stderr, "cart.ts hung in frame 1");
  assert.is(readScenario(hanging, "a.scenario.json").input, "1:a");
});

test("fuzz passes a sound game", async () => {
  const { status, stdout } = await gbmeta(["fuzz", "tiling", "--runs", "3", "--frames", "50"], { cwd: scratch() });
  assert.is(status, 0);
  assert.match(stdout, "No crash and no hang");
});

test("from any random input, shrinking leaves just the presses that matter", async () => {
  const [UP, A] = [0x08, 0x10];
  // Fails when A goes down from frame 30 on, if up has been down before.
  const trial = async (holds, frames) => {
    const script = parseInputScript(formatHolds(holds));
    for (let frame = 1, seen = 0, last = 0; frame <= frames; frame++) {
      const now = script.buttonsAt(frame);
      if (frame >= 30 && seen & UP && now & ~last & A) return frame;
      [seen, last] = [seen | now, now];
    }
    return undefined;
  };
  const shrinks = fc.asyncProperty(fc.nat(), async (seed) => {
    const holds = randomInput(seed, 300);
    const frame = await trial(holds, 300);
    fc.pre(frame !== undefined);
    const shrunk = await new Shrinker({ holds, frame }, trial).shrink();
    assert.match(formatHolds(shrunk.holds), /^\d+:up 30:a$/);
  });
  await fc.assert(shrinks, { seed: 1, numRuns: 40 });
});

test("shrinking moves the last press into the hold before it", async () => {
  const [RIGHT, A] = [0x04, 0x10];
  // Fails at A, once right has been down for 20 frames.
  const trial = async (holds, frames) => {
    const script = parseInputScript(formatHolds(holds));
    for (let frame = 1, x = 0; frame <= frames; frame++) {
      if (script.buttonsAt(frame) & RIGHT) x++;
      if (x >= 20 && script.buttonsAt(frame) & A) return frame;
    }
    return undefined;
  };
  const holds = [
    { first: 1, last: 20, buttons: RIGHT },
    { first: 21, last: 21, buttons: A },
  ];
  assert.is(formatHolds((await new Shrinker({ holds, frame: 21 }, trial).shrink()).holds), "1-20:right 20:a");
});

test.run();
