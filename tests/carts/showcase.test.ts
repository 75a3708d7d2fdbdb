import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadGame } from "../../emulator/node/library/load-game.ts";
import { assertSamePixels } from "../helpers/pixels.ts";

const inputOf = (name) =>
  JSON.parse(readFileSync(new URL(`../../carts/tilemap/${name}.scenario.json`, import.meta.url), "utf8")).input;
const WIN = inputOf("win");
/** Frames of that input: the first key, the second world, and the beacon. */
const [KEY_FRAME, FROST_FRAME, WON_FRAME] = [676, 844, 2299];

const rows = (game, first, end) => game.pixels.subarray(first * 160, end * 160);
const isLit = ({ red, green, blue }) => red + green + blue > 0;

/** The integer in a block of the save file, after 10 bytes of header and 64 of flags. */
function savedBlock(game, block) {
  return Buffer.from(game.saves.get("tilemap/SAVE.SAV")).readInt32LE(10 + 64 + 4 * block);
}

test("tilemap: taking a key sounds and flashes yellow", async () => {
  const game = (await loadGame("tilemap")).run(KEY_FRAME - 30, WIN);
  game.takeSound();
  assert.not(
    game
      .run(29, WIN)
      .takeSound()
      .some((sample) => Math.abs(sample) > 100),
  );
  assert.not(game.lights.some(({ red }) => red > 0));
  assert.ok(
    game
      .run(2, WIN)
      .takeSound()
      .some((sample) => Math.abs(sample) > 1000),
  );
  assert.ok(game.lights.every(({ red, green, blue }) => red > 200 && green > 200 && blue === 0));
});

test("tilemap: the lights warn of a ghost, play stops when it catches the fox, and A restarts", async () => {
  const game = (await loadGame("tilemap")).run(11, "10:a");
  const start = game.pixels;
  assert.not(game.lights.some(isLit));
  assert.ok(game.hold(100, "up").lights.every(({ red, blue }) => red === 0 && blue > 0));
  const caught = rows(game.hold(100, "up"), 56, 128);
  assertSamePixels(rows(game.hold(50, "up"), 56, 128), caught);
  assertSamePixels(game.hold(1, "a").run(1).pixels, start);
});

test("tilemap: after switching off, A goes on from the furthest world and B starts afresh", async () => {
  const fresh = await loadGame("tilemap");
  const played = fresh.restart().run(FROST_FRAME, WIN);
  assert.equal([savedBlock(played, 0), savedBlock(played, 1)], [1, FROST_FRAME - 10]);
  const nameplate = (game) =>
    game.pixels.filter((_, i) => i < 15 * 160 && i % 160 > 48 && i % 160 < 112 && i > 3 * 160);
  assertSamePixels(nameplate(played.restart().run(2, "1:a")), nameplate(played));
  const afresh = played.restart().run(2, "1:b");
  assertSamePixels(afresh.pixels, fresh.run(2, "1:a").pixels);
  assert.is(savedBlock(afresh, 0), 0);
});

test("tilemap: a win clears the checkpoint and keeps the best time", async () => {
  const game = (await loadGame("tilemap", { sound: false })).run(WON_FRAME, WIN);
  assert.equal(
    [0, 1, 2].map((block) => savedBlock(game, block)),
    [0, 0, WON_FRAME - 10],
  );
  assert.equal(game.warnings, []);
});

test("raster: the seed places the fish, and 40 frames fit in a second", async () => {
  const games = await Promise.all([1, 1, 2].map(async (seed) => (await loadGame("raster", { seed })).run(40)));
  assert.is(games[0].crc32, games[1].crc32);
  assert.is.not(games[0].crc32, games[2].crc32);
  assert.equal([games[0].emulatedMs, games[0].warnings], [1000, []]);
});

test("led: A switches between LED cells and plain doubled pixels of the same scene", async () => {
  const game = await loadGame("led");
  const [lit, flat, litAgain] = ["", "2:a", "2:a 4:a"].map((input) => game.restart().run(5, input).pixels);
  const baseOfCell = (pixels) => (_, i) => pixels[i - (Math.floor(i / 160) % 2) * 160 - (i % 2) + 1];
  assertSamePixels(flat, lit.map(baseOfCell(lit)));
  assert.ok(lit.filter((pixel, i) => pixel !== flat[i]).length > 160 * 128 * 0.4);
  assertSamePixels(litAgain, lit);
});

test.run();
