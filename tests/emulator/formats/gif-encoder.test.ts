import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { GifEncoder } from "../../../emulator/formats/gif-encoder.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { dotCart, startGbmeta } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const screen = (colorAt: (index: number) => number) => new Uint16Array(160 * 128).map((_, index) => colorAt(index));

function encode(screens: Uint16Array[], durationMs: number, scale?: number) {
  const chunks: Uint8Array[] = [];
  const encoder = new GifEncoder((chunk) => chunks.push(chunk), scale);
  for (const frame of screens) encoder.addFrame(frame, durationMs);
  encoder.finish();
  return Buffer.concat(chunks);
}

/** Every frame's pixels, one after another, as libvips reads them. */
async function decode(gif: Buffer) {
  const image = sharp(gif, { animated: true });
  const { delay = [], width } = await image.metadata();
  const rgb = await image.removeAlpha().raw().toBuffer();
  const pixels = new Uint16Array(rgb.length / 3).map(
    (_, i) => ((rgb[i * 3] >> 3) << 11) | ((rgb[i * 3 + 1] >> 2) << 5) | (rgb[i * 3 + 2] >> 3),
  );
  return { delay, width, pixels };
}

test("frames of up to 256 colours each are exact, even colours one bit apart", async () => {
  const screens = [screen(() => 0x1234), screen((i) => i % 256), screen((i) => 0xffff - (i % 256) * 251)];
  const { pixels } = await decode(encode(screens, 40));
  assertSamePixels(pixels, [...screens[0], ...screens[1], ...screens[2]]);
});

for (const colors of [257, 2048]) {
  test(`a frame of ${colors} colours comes out close`, async () => {
    const frame = screen((i) => i % colors);
    const { pixels } = await decode(encode([frame], 40));
    const gap = (i, shift, mask) => Math.abs(((pixels[i] >> shift) & mask) - ((frame[i] >> shift) & mask));
    assert.ok(frame.every((_, i) => gap(i, 11, 31) <= 2 && gap(i, 5, 63) <= 4 && gap(i, 0, 31) <= 2));
  });
}

for (const rate of [25, 30, 60, 255]) {
  test(`a fifth of a second at ${rate} frames a second lasts that long, with no delay under 20 ms`, async () => {
    const screens = Array.from({ length: rate / 5 }, (_, frame) => screen(() => frame));
    const { delay, pixels } = await decode(encode(screens, 1000 / rate));
    assert.ok(Math.min(...delay) >= 20);
    const overMs = delay.reduce((sum, ms) => sum + ms) - 200;
    assert.ok(overMs >= 0 && overMs <= (rate > 50 ? 20 : 0), `${overMs} ms over`);
    assert.is(pixels.at(-1), screens.length - 1, "it ends on the last frame");
  });
}

test("a scale repeats each pixel", async () => {
  const { width, pixels } = await decode(encode([screen((i) => i % 7)], 40, 3));
  assert.is(width, 480);
  const source = (i) => Math.floor(i / 480 / 3) * 160 + Math.floor((i % 480) / 3);
  assertSamePixels(
    pixels,
    pixels.map((_, i) => source(i) % 7),
    480,
  );
});

test("run --gif keeps the frames before a crash, at the game's own rate", async () => {
  const cwd = scratch({ "cart.ts": dotCart("gb.setFrameRate(10); if (x === 3) throw new Error();") });
  const { status } = await gbmeta(["run", ".", "--frames", "9", "--input", "1-9:right", "--gif", "a.gif"], { cwd });
  assert.is(status, 1);
  const { delay, pixels } = await decode(readFileSync(join(cwd, "a.gif")));
  assert.equal(delay, [100, 100]);
  assert.equal([pixels.indexOf(0xffff), pixels.lastIndexOf(0xffff)], [1601, 160 * 128 + 1602]);
});

test("Ctrl-C during run --gif leaves the old file, and no other", async () => {
  const cwd = scratch({ "cart.ts": dotCart('if (gb.frameCount === 9) console.log("well in");'), "a.gif": "old" });
  const run = startGbmeta(["run", ".", "--frames", "999999999", "--gif", "a.gif"], cwd);
  await run.until(/well in/);
  run.child.kill("SIGINT");
  assert.is((await run.closed)[0], 130);
  assert.equal(readdirSync(cwd).sort(), ["a.gif", "cart.ts"]);
  assert.is(readFileSync(join(cwd, "a.gif"), "utf8"), "old");
});

test("a still screen is one image for as long as a delay can count", async () => {
  const still = screen((i) => i % 3);
  const fiveMinutes = encode(Array(7500).fill(still), 40);
  assert.ok(fiveMinutes.length < 2000);
  assert.equal((await decode(fiveMinutes)).delay, [300_000]);
  const { delay } = await decode(encode([still, still, screen(() => 0)], 400_000));
  assert.equal(delay, [655_350, 144_650, 400_000]);
});

test.run();
