import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  ditherPattern,
  fillTriangle,
  LedEffect,
  PatternCanvas,
  PixelFormat,
  Random,
  rgb565,
  Surface,
  sliceSurface,
} from "../../../core/index.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

const LED = JSON.parse(readFileSync(new URL("../../data/conformance/led.json", import.meta.url), "utf8"));
const PALETTE = LED.palette.map((hex) => rgb565(...Buffer.from(hex.slice(1), "hex")));
const effect = new LedEffect(LED);

function indexed(rows, width = rows[0].length, height = rows.length) {
  const surface = new Surface(PixelFormat.indexed4, width, height);
  surface.palette = PALETTE;
  for (const [y, row] of rows.entries()) for (const [x, index] of row.entries()) surface.plot(x, y, index);
  return surface;
}

function pixelsOf(surface, width = surface.width) {
  return Array.from({ length: width * surface.height }, (_, i) =>
    surface.getPixel(i % width, surface.top + Math.floor(i / width)),
  );
}

test("expanding in place gives the recorded picture", () => {
  const picture = indexed(LED.source.rows, 32, 24);
  effect.expand(picture);
  assertSamePixels(pixelsOf(picture), LED.expected.rows.flat(), 32);
});

for (const height of [1, 3, 8]) {
  test(`slices of ${height} rows give the recorded picture`, () => {
    const colors = [];
    for (let y = 0; y < 24; y += height) {
      const slice = sliceSurface(new Uint16Array(160 * height), y);
      effect.draw(slice, indexed(LED.source.rows));
      colors.push(...pixelsOf(slice, 32).map((pixel) => slice.decode(pixel)));
    }
    assertSamePixels(
      colors,
      LED.expected.rows.flat().map((index) => PALETTE[index]),
      32,
    );
  });
}

test("a picture of any size, odd or even, expands in place", () => {
  const size = fc.integer({ min: 1, max: 21 });
  fc.assert(
    fc.property(size, size, fc.nat(), (width, height, seed) => {
      const random = new Random(seed);
      const rows = Array.from({ length: height }, () => Array.from({ length: width }, () => random.below(16)));
      const picture = indexed(rows);
      effect.expand(picture);
      const expected = rows.flatMap((row, y) =>
        row.map((_, x) => {
          const index = rows[y >> 1][x >> 1];
          return [LED.lighter[index], index, LED.darker[index]][(x & 1) + (y & 1)];
        }),
      );
      assertSamePixels(pixelsOf(picture), expected, width);
    }),
    { seed: 1 },
  );
});

test("an RGB565 colour is mixed with three eighths of white and of black", () => {
  const color = (red, green, blue) => (red << 11) | (green << 5) | blue;
  const picture = new Surface(PixelFormat.rgb565, 2, 2, Uint16Array.of(color(16, 8, 0), 0, 0, 0));
  new LedEffect().expand(picture);
  assert.equal([...picture.pixels], [color(22, 29, 12), color(16, 8, 0), color(16, 8, 0), color(10, 5, 0)]);
});

test("a table that is short, or points outside the palette, is an error", () => {
  assert.throws(() => new LedEffect({ ...LED, darker: [0] }), /16 indices/);
  assert.throws(() => new LedEffect({ ...LED, lighter: new Array(16).fill(16) }), /16 indices/);
});

for (const [name, background, expected] of [
  ["a two-colour", 2, "99999 91221 92122 92212 92221"],
  ["a transparent", undefined, "99999 91991 99199 99919 99991"],
] as const) {
  test(`${name} pattern is fixed to the screen`, () => {
    for (const format of [PixelFormat.rgb565, PixelFormat.indexed4]) {
      const picture = new Surface(format, 5, 5);
      picture.fill(9);
      new PatternCanvas(picture, 0x8c21, background).fillRect(1, 1, 9, 9, 1);
      assert.is(pixelsOf(picture).join("").match(/.{5}/g).join(" "), expected);
    }
  });
}

test("a patterned shape is the same in slices as whole, whatever its coordinates", () => {
  const coordinate = fc.oneof(fc.integer({ min: -20, max: 40 }), fc.double());
  fc.assert(
    fc.property(fc.nat(0xffff), fc.array(coordinate, { minLength: 6, maxLength: 6 }), (bits, numbers) => {
      const paint = (target) => {
        new PatternCanvas(target, bits).fillRect(...numbers.slice(0, 4), 1);
        fillTriangle(new PatternCanvas(target, bits, 2), ...numbers, 3);
        return pixelsOf(target);
      };
      const sliced = [0, 3, 6, 9].flatMap((y) => paint(sliceSurface(new Uint16Array(160 * 3), y)));
      assertSamePixels(sliced, paint(new Surface(PixelFormat.rgb565Swapped, 160, 12)));
    }),
    { seed: 1 },
  );
});

test("a dither goes from nothing through checkers to everything", () => {
  assert.equal([0, 1, 4, 8, 16].map(ditherPattern), [0x0000, 0x8000, 0xa0a0, 0xa5a5, 0xffff]);
});

test.run();
