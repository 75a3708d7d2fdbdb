import { readFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  Color,
  constrain,
  type Gamebuino,
  LangCode,
  map,
  SETTING_NEOPIXELS_INTENSITY,
  wrap,
} from "../../../emulator/cart/index.ts";
import { startCart } from "../../helpers/carts.ts";

function startGb(seed = 0) {
  const given: Gamebuino[] = [];
  startCart({ setup: (gb) => given.push(gb), loop() {} }, { seed });
  return given[0];
}

test("collisions match what the library recorded", () => {
  const gb = startGb();
  const lines = readFileSync("tests/data/conformance/collide.jsonl", "utf8").trim().split("\n");
  assert.is(lines.length, 150);
  for (const { id, fn, args, result } of lines.map((line) => JSON.parse(line)))
    assert.is(gb.collide[fn](...args), result, id);
});

test("the older names collide too, bitmaps by their set pixels", () => {
  const gb = startGb();
  const corner = [10, 2, 0x00, 0x00, 0x00, 0x40];
  const dot = [1, 1, 0x80];
  assert.equal(
    [gb.collideBitmapBitmap(-5, 0, corner, 4, 1, dot), gb.collideBitmapBitmap(3, 1, dot, -5, 0, corner)],
    [true, false],
  );
  assert.equal([gb.collideRectRect(0, 0, 2, 2, 1.9, 1, 1, 1), gb.collidePointRect(2, 0, 0, 0, 2, 2)], [true, false]);
});

test("random covers Arduino's ranges, and an empty range gives its start", () => {
  const gb = startGb();
  const drawn = (draw: () => number) => [...new Set(Array.from({ length: 200 }, draw))].sort((a, b) => a - b);
  assert.equal(
    drawn(() => gb.random(3)),
    [0, 1, 2],
  );
  assert.equal(
    drawn(() => gb.random(-2, 2)),
    [-2, -1, 0, 1],
  );
  assert.equal([gb.random(0), gb.random(5, 5), gb.random(5, 2)], [0, 5, 5]);
});

test("random follows the machine's seed, until randomSeed gives another", () => {
  const [first, again, other] = [1, 1, 2].map((seed) => startGb(seed));
  const value = first.random(1e9);
  assert.is(again.random(1e9), value);
  other.pickRandomSeed();
  assert.is.not(other.random(1e9), value);
  other.randomSeed(1);
  assert.is(other.random(1e9), value);
});

test("the load is the share of the frame that its transfers took", () => {
  const loads: number[][] = [];
  const machine = startCart({
    loop(gb) {
      loads.push([gb.frameStartMicros, gb.micros(), gb.getCpuLoad()]);
    },
  });
  machine.step(0);
  machine.step(0);
  // The display's 40,960 bytes at 24 MHz take 13.7 ms of the 40.
  assert.equal(loads, [
    [0, 0, 0],
    [40_000, 40_000, 34],
  ]);
});

test("the lights run down the right column and up the left, and stay lit", () => {
  const machine = startCart({
    setup({ lights }) {
      lights.drawPixel(1, 0, 0xf800);
      lights.drawPixel(0, 3, 0x07e0);
      lights.drawPixel(0, 0, 0x001f);
    },
    loop() {},
  });
  machine.step(0);
  machine.step(0);
  assert.is(
    Buffer.from(machine.readLights()).toString("hex"),
    `ff0000${"000000".repeat(3)}00ff00${"000000".repeat(2)}0000ff`,
  );
});

test("the lights are dimmed by the console's setting", () => {
  const card = startCart({
    setup: (gb) => gb.settings.set(SETTING_NEOPIXELS_INTENSITY, 2),
    loop() {},
  }).readCardChanges();
  const machine = startCart({ loop: (gb) => gb.lights.fill(Color.white) }, { card });
  machine.step(0);
  assert.equal([...machine.readLights()], Array(24).fill(64));
});

test("a text falls back to English, and then to its first translation", () => {
  const { language } = startGb();
  const [german, english, french] = [
    [LangCode.de, "Hallo"],
    [LangCode.en, "Hello"],
    [LangCode.fr, "Salut"],
  ] as const;
  language.setCurrentLang(LangCode.fr);
  assert.equal(
    [[german, english, french], [german, english], [german]].map((text) => language.get(text)),
    ["Salut", "Hello", "Hallo"],
  );
});

test("constrain, map and wrap work as in a sketch", () => {
  assert.equal([constrain(-1, 0, 5), constrain(9, 0, 5), constrain(2, 0, 5)], [0, 5, 2]);
  assert.equal([map(512, 0, 1023, 0, 255), map(1, 0, 3, 10, 0), map(20, 0, 10, 0, 5)], [127, 7, 10]);
  assert.equal([wrap(-1, 4), wrap(9, 4)], [3, 1]);
});

test.run();
