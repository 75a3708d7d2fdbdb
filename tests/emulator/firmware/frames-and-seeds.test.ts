import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { MachineOptions } from "../../../emulator/board/machine.ts";
import { DebugMachine } from "../../../emulator/firmware/debug/debug-machine.ts";
import { FirmwareMachine } from "../../../emulator/firmware/firmware-machine.ts";
import { Overruns } from "../../../emulator/firmware/overruns.ts";
import { FrameParts } from "../../../emulator/playback/frame-parts.ts";
import { parseInputScript } from "../../../emulator/playback/input-script.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

const [DICE, SLOW_DICE] = ["dice", "dice-O2"].map((name) => readFileSync(`tests/firmware/${name}.bin`));

function play(image: Uint8Array, script: string, frames: number, options: MachineOptions = {}) {
  const warnings: string[] = [];
  const bundle = { kind: "firmware", name: "dice", image, files: new Map() } as const;
  const machine = new FirmwareMachine(bundle, { onWarning: (message) => warnings.push(message), ...options });
  const input = parseInputScript(script);
  const colors: number[] = [];
  const durations: number[] = [];
  while (machine.frame < frames) {
    durations.push(machine.step(input.buttonsAt(machine.frame + 1)));
    colors.push(machine.readScreen()[16]);
  }
  return { machine, colors, durations, warnings };
}

test("another build, which also starts half a second later, has the same frames and random numbers", () => {
  const [quick, slow] = [DICE, SLOW_DICE].map((image) => play(image, "2:a 4:a 5:home 6:a", 7));
  assert.ok(slow.durations[0] > quick.durations[0] + 490);
  assert.equal(slow.colors, quick.colors);
  assert.is(new Set(quick.colors).size, 4);
  assert.equal(play(DICE, "2:a 4:a 5:home 6:a", 7, { interpret: true }).colors, quick.colors);
});

test("the first machine of a game, on which its set-up is tried, plays as the next does", () => {
  const files = new Map([["COUNT.TXT", Buffer.from("041")]]);
  const bundle = { kind: "firmware", name: "demo", image: readFileSync("tests/firmware/demo.bin"), files } as const;
  const [first, next] = [0, 1].map(() => {
    const heard = [];
    const machine = new DebugMachine(bundle, { seed: 3, sound: true, onPrint: (text) => heard.push(text) });
    const reachedAtFirst = machine.instructionsReached;
    for (const buttons of [0, 16, 0, 0]) heard.push(machine.step(buttons), machine.processor.load, machine.takeSound());
    const { registers, memory } = machine.console.save().processor.parts;
    return { heard, reachedAtFirst, registers, memory, reached: machine.instructionsReached, setUp: machine.setUp };
  });
  assert.equal([first.setUp.folder, first.reachedAtFirst], ["DEMO", 0]);
  assert.equal(first, next);
});

test("the library's seed follows the seed option, and how many it has picked", () => {
  const firstNumber = (script: string, seed: number) => play(DICE, `${script} 4:a`, 4, { seed }).colors[3];
  assert.is(
    new Set([firstNumber("", 0), firstNumber("", 1), firstNumber("2:home", 0), firstNumber("1-2:home", 0)]).size,
    4,
  );
  assert.is(firstNumber("1:home", 0), firstNumber("3:home", 0));
});

test("a seed that the game chooses is left alone", () => {
  // The top half of 1 * 1664525 + 1013904223 is 0x3c88, and the DMA sends its low byte first.
  for (const seed of [0, 7]) assert.is(play(DICE, "1:menu 2:a", 2, { seed }).colors[1], 0x883c);
});

test("a checkpoint knows how many seeds have been picked", () => {
  const [first, second] = ["1:home", ""].map((script) => play(DICE, script, 2).machine);
  second.checkpoints.restore(structuredClone(first.checkpoints.save()));
  for (const machine of [first, second]) for (const buttons of [0x80, 0x10]) machine.step(buttons);
  assert.is(second.readScreen()[16], first.readScreen()[16]);
});

test("frames over the library's budget are reported once, with their count and the worst", () => {
  const { machine, warnings } = play(DICE, "3-14:b 17:down", 20);
  assert.equal(warnings, []);
  machine.finish();
  machine.finish();
  assert.is(warnings.length, 1);
  assert.match(warnings[0], /^13 frames overran the game's 40 ms\. The worst was frame 17, at 1\d\d\d ms\./);
});

test("a game that lowers its frame rate has not overrun", () => {
  assert.is(play(DICE, "3:up 6-8:b", 10).machine.overrunWarning, undefined);
});

const times = (count: number, ms: number) => new Array(count).fill(ms);
for (const [name, durations, expected] of [
  ["keeps its pace", [310.2, 12.5, ...times(20, 40.01)], undefined],
  ["has no pace", [20.3, 20.3, 20.3, 20.3, 90.5], undefined],
  ["changes its pace", [...times(5, 20), ...times(9, 40), ...times(9, 20)], undefined],
  ["is late once", [...times(5, 40), 63.4, 16.6, 40], "1 frame overran the game's 40 ms. It was frame 6, at 63 ms."],
  [
    "stays late",
    [...times(3, 40), ...times(20, 55.3), 71.5],
    "21 frames overran the game's 40 ms. The worst was frame 24",
  ],
] as const) {
  test(`the overruns of a program without the library that ${name}`, () => {
    const overruns = new Overruns(() => {});
    for (const [index, ms] of durations.entries()) overruns.noteOtherFrame(index + 1, ms);
    assert.is(overruns.warning?.slice(0, expected?.length), expected);
  });
}

test("a frame of over a second stays one frame, and its pictures are kept with their times", () => {
  const longFrames = new FrameParts();
  const { machine, durations } = play(DICE, "3:down", 3, { onLongFrame: longFrames.note });
  assert.equal(durations, play(DICE, "3:down", 3).durations);
  const { parts, lastMs } = longFrames.take(machine, durations[2]);
  assert.ok(durations[2] > 1000 && lastMs > 0 && lastMs <= 41);
  assert.ok(new Set(parts.map(({ screen }) => screen[16])).size >= 9);
  assert.equal(longFrames.take(machine, 40), { parts: [], lastMs: 40 });
});

test("a GIF shows the pictures inside a long frame, and a run and a strict test report the overrun", async () => {
  const scenario = { game: "./dice.bin", input: "3:down", snapshots: [5], strict: true };
  const cwd = scratch({ "dice.bin": DICE, "a.scenario.json": JSON.stringify(scenario) });
  const run = ["run", "dice.bin", "--input", "3:down", "--frames", "5", "--gif", "a.gif", "--json"];
  const { stdout, stderr } = await gbmeta(run, { cwd });
  assert.match(stderr, /^warning: 1 frame overran/);
  const { pages = 0, delay = [] } = await sharp(join(cwd, "a.gif"), { animated: true }).metadata();
  assert.ok(pages >= 10, `${pages} pictures`);
  assert.ok(Math.abs(delay.reduce((sum, ms) => sum + ms) - JSON.parse(stdout).emulatedMs) <= 20);
  const tested = await gbmeta(["test", "--update"], { cwd });
  assert.is(tested.status, 1);
  assert.match(tested.stdout, "1 frame overran");
});

test.run();
