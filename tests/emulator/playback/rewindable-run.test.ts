import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { buttonMask } from "../../../emulator/board/buttons.ts";
import type { Game } from "../../../emulator/board/machine.ts";
import { RewindableRun } from "../../../emulator/playback/rewindable-run.ts";
import { SparseHistory } from "../../../emulator/playback/sparse-history.ts";
import { at, elfPath } from "../../helpers/bugs.ts";
import { openPath, startCart } from "../../helpers/carts.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

const BLANK = { seed: 0, card: new Map(), inputs: [] };
/** The D-pad and A. B leads to the demo firmware's planted fault. */
const buttons = fc.integer({ min: 0, max: 31 });
const firmware = await openPath("tests/firmware/demo.bin");

function playStraight(game: Game, inputs: number[]) {
  const machine = game.start();
  for (const held of inputs) machine.step(held);
  return machine;
}

for (const game of [await openPath("tiling"), firmware]) {
  test(`after any play and any jumps, ${game.name} is as if it had been played straight there`, () => {
    const move = fc.record({ held: buttons, frames: fc.nat(20), jumpTo: fc.nat(40) });
    const property = fc.property(fc.array(move, { minLength: 2, maxLength: 4 }), (moves) => {
      const run = new RewindableRun(game, BLANK);
      let inputs: number[] = [];
      for (const { held, frames, jumpTo } of moves) {
        if (frames > 0) inputs = [...inputs.slice(0, run.machine.frame), ...Array(frames).fill(held)];
        for (let frame = 0; frame < frames; frame++) run.step(held);
        run.seek(jumpTo);
        const straight = playStraight(game, inputs.slice(0, jumpTo));
        assert.is(run.machine.frame, straight.frame);
        assertSamePixels(run.machine.readScreen(), straight.readScreen());
        assertSamePixels(run.preview(straight.frame), straight.readScreen());
        assert.equal(run.machine.readCardChanges(), straight.readCardChanges());
      }
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  });
}

test("firmware goes back from a checkpoint, also one of an earlier run, rather than from the start", () => {
  const recording = { ...BLANK, inputs: Array(40).fill(4) };
  const first = new RewindableRun(firmware, recording);
  first.seek(40);
  const replayed: number[] = [];
  const shortcut = structuredClone(first.shortcutTo(35));
  const second = new RewindableRun(firmware, recording, { shortcut, onReplay: (frame) => replayed.push(frame) });
  second.seek(35);
  assert.equal(replayed, [0, 33, 34, 35]);
  assertSamePixels(second.machine.readScreen(), playStraight(firmware, recording.inputs.slice(0, 35)).readScreen());
});

test("a frame that crashed leaves nothing behind when play goes on from before it", () => {
  const seen: number[] = [];
  const start = () => {
    let count = 0;
    return startCart({
      loop(gb) {
        count++;
        if (gb.buttons.pressed(4)) throw new Error("A");
        seen.push(count);
      },
    });
  };
  const run = new RewindableRun({ name: "fragile", start }, BLANK);
  run.step(0);
  assert.throws(() => run.step(16), /frame 2/);
  run.step(0);
  assert.equal(seen, [1, 1, 2]);
});

/** A cart whose state is a digest of all its input, which it shows. */
function digestGame(): Game {
  const start = (options) => {
    let digest = 0;
    const loop = (gb) => {
      digest = (digest * 31 + (gb.buttons.repeat(0, 0) ? 2 : 1)) & 0xffff;
      gb.tft.setAddrWindow(0, 0, 0, 0);
      gb.tft.pushColor(digest);
    };
    return startCart({ setup: (gb) => gb.display.init(0, 0, 0), loop }, options);
  };
  return { name: "digest", start };
}

test("once prepared, in silence, a cart reaches any frame by replaying at most a quarter of its run", () => {
  const game = digestGame();
  const inputs = Array.from({ length: 2000 }, (_, frame) => (frame % 7 < 3 ? 1 : 0));
  let heard = 0;
  const run = new RewindableRun(game, { ...BLANK, inputs }, { onReplay: (frame) => frame > 0 && heard++ });
  run.seek(2000);
  for (const target of [1999, 1500, 3, 1800, 501, 1000]) {
    heard = 0;
    while (run.prepare());
    run.seek(target);
    assert.ok(heard > 0 && heard <= 500, `${heard} frames to reach ${target}`);
    assertSamePixels(run.machine.readScreen(), playStraight(game, inputs.slice(0, target)).readScreen());
  }
});

test("spares that ran on input which has since been replaced are not used", () => {
  const game = digestGame();
  const run = new RewindableRun(game, { ...BLANK, inputs: Array(2000).fill(0) });
  run.seek(2000);
  while (run.prepare());
  run.seek(600);
  for (let frame = 600; frame < 1700; frame++) run.step(1);
  run.seek(1600);
  const straight = playStraight(game, [...Array(600).fill(0), ...Array(1000).fill(1)]);
  assertSamePixels(run.machine.readScreen(), straight.readScreen());
});

test("a warning that was rewound over comes again with the new frame that raises it", async () => {
  const warned: number[] = [];
  const game = await openPath("tests/firmware/bugs.elf");
  const run = new RewindableRun(game, BLANK, { onWarning: (_, frame) => warned.push(frame) });
  // A writes through null.
  for (const held of [0, 0, 16, 0]) run.step(held);
  run.seek(4);
  run.seek(1);
  for (const held of [0, 0, 0, 16]) run.step(held);
  assert.equal(warned, [3, 5]);
});

test("the frames that a shortcut passes over are run in idle time, and heard once", () => {
  const recording = { ...BLANK, inputs: [0, 16, ...Array(38).fill(0)] };
  const first = new RewindableRun(firmware, recording);
  first.seek(40);
  let printed = "";
  const onPrint = (text: string) => (printed += text);
  const second = new RewindableRun(firmware, recording, { shortcut: first.shortcutTo(40), onPrint });
  second.seek(40);
  assert.is(second.preview(10), undefined);
  while (second.prepare());
  assertSamePixels(second.preview(10), first.preview(10));
  second.seek(5);
  assert.is(printed, "count 000\ncount 001\n");
});

test("a full history thins out evenly", () => {
  const history = new SparseHistory<number>(8, 1);
  for (let frame = 0; frame < 100; frame++) history.offer(frame, () => frame);
  assert.equal(
    [0, 15, 16, 50, 99].map((frame) => history.latest(frame)?.item),
    [0, 0, 16, 48, 96],
  );
});

test("a compiled game that stops reading its buttons gets one warning, with its stack", async () => {
  const warnings = [];
  const recording = { seed: 0, card: new Map(), inputs: [] };
  const run = new RewindableRun(await openPath(elfPath()), recording, { onWarning: (text) => warnings.push(text) });
  for (const buttons of [0, 0, 0, 0, buttonMask("a") | buttonMask("up"), 0, 0]) run.step(buttons);
  assert.is(warnings.length, 1);
  assert.match(warnings[0], /^In frame 5 the game stopped reading its buttons/);
  assert.match(warnings[0], at("wait_for_release", "// endless loop"));
});

test.run();
