import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  blendGamma,
  blendLinear,
  blit,
  blitScaled,
  convertSurface,
  DEFAULT_PALETTE,
  drawCircle,
  drawLine,
  fillCircle,
  fillTriangle,
  NO_KEY,
  PixelFormat,
  Random,
  Surface,
  sliceSurface,
  surfaceFromBytes,
  surfaceFromIndices,
  surfaceToBytes,
} from "../../../core/index.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";
import { wildNumber } from "../../helpers/wild-numbers.ts";

const { rgb565, rgb565Swapped, indexed4 } = PixelFormat;
const COLORS = [0, 0xffff, 0x7ff8, 0xf81f, 0x1234, 0x3412];

const surfaces = fc
  .record({
    format: fc.constantFrom(rgb565, rgb565Swapped, indexed4),
    width: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.constantFrom(16, 32, 300, 600)),
    height: fc.integer({ min: 1, max: 6 }),
    keyed: fc.boolean(),
    soft: fc.constantFrom(false, false, true),
    seed: fc.nat(),
  })
  .map(({ format, width, height, keyed, soft, seed }) => {
    const random = new Random(seed);
    const surface = new Surface(format, width, height);
    const pixel = () => (format === indexed4 ? random.below(16) : (COLORS[random.below(9)] ?? random.below(0x10000)));
    for (let offset = 0; offset < surface.stride * height; offset++) surface.write(offset, pixel());
    surface.key = keyed ? pixel() : NO_KEY;
    surface.palette = random.below(2) ? DEFAULT_PALETTE : [...DEFAULT_PALETTE].reverse();
    if (soft && format !== indexed4)
      surface.alpha = new Uint8Array(width * height).map(() => [0, 255][random.below(4)] ?? random.below(256));
    return surface;
  });
const near = fc.integer({ min: -4, max: 6 });
const blends = fc.constantFrom(undefined, undefined, undefined, blendGamma);

/** One pixel of a blit, the slow way. */
function copyPixel(target: Surface, x: number, y: number, source: Surface, sourceX: number, sourceY: number, blend) {
  const pixel = source.getPixel(sourceX, sourceY);
  const alpha = source.alpha?.[sourceY * source.width + sourceX] ?? 255;
  if (!source.contains(sourceX, sourceY) || pixel === source.key || alpha === 0) return;
  const color = (blend ?? blendLinear)(target.decode(target.getPixel(x, y)), source.decode(pixel), alpha);
  target.plot(x, y, !blend && source.format === indexed4 && target.format === indexed4 ? pixel : target.encode(color));
}

function forEachPixel(width: number, height: number, visit) {
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) visit(x, y);
}

test("a blit between any two formats does what copying each pixel would", () => {
  const sizes = fc.constantFrom(-1, 0, 3, 8, 9, 16, 17, 23, 290, 600);
  const property = fc.property(
    surfaces,
    surfaces,
    fc.tuple(near, near, near, near, sizes),
    blends,
    (target, source, [x, y, sourceX, sourceY, width], blend) => {
      const expected = target.copy();
      forEachPixel(width, 5, (i, j) => copyPixel(expected, x + i, y + j, source, sourceX + i, sourceY + j, blend));
      blit(target, x, y, source, sourceX, sourceY, width, 5, blend);
      assertSamePixels(target.pixels, expected.pixels);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 4000 });
});

test("a scaled blit shows the nearest source pixel, mirrored by a negative size", () => {
  const sizes = fc.integer({ min: -90, max: 90 });
  const sample = (i: number, size: number, full: number) =>
    size > 0 ? Math.floor((i * full) / size) : full - 1 - Math.floor((i * full) / -size);
  const property = fc.property(surfaces, surfaces, near, near, sizes, near, (target, source, x, y, width, height) => {
    const expected = target.copy();
    forEachPixel(Math.abs(width), Math.abs(height), (i, j) =>
      copyPixel(
        expected,
        x + i,
        y + j,
        source,
        sample(i, width, source.width),
        sample(j, height, source.height),
        undefined,
      ),
    );
    blitScaled(target, x, y, source, width, height);
    assertSamePixels(target.pixels, expected.pixels);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a filled rectangle covers what plotting each pixel would, in any colour", () => {
  const property = fc.property(
    surfaces,
    near,
    near,
    fc.integer({ min: -2, max: 610 }),
    near,
    fc.constantFrom(...COLORS),
    (target, x, y, width, height, pixel) => {
      const expected = target.copy();
      forEachPixel(width, height, (i, j) => expected.plot(x + i, y + j, pixel));
      target.fillRect(x, y, width, height, pixel);
      assertSamePixels(target.pixels, expected.pixels);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("wild numbers never throw or write outside a surface", () => {
  const property = fc.property(
    surfaces,
    surfaces,
    fc.array(wildNumber, { minLength: 6, maxLength: 6 }),
    (whole, source, [a, b, c, d, e, f]) => {
      fc.pre(whole.height > 2);
      const before = whole.copy();
      const target = whole.rows(1, whole.height - 2);
      blit(target, a, b, source, c, d, e, f);
      blitScaled(target, a, b, source, c, d);
      target.fillRect(a, b, c, d, e);
      target.plot(a, b, c);
      drawLine(target, a, b, c, d, e);
      drawCircle(target, a, b, c, d);
      fillCircle(target, a, b, c, d);
      fillTriangle(target, a, b, c, d, e, f, 1);
      for (const row of [0, whole.height - 1]) assertSamePixels(whole.rows(row, 1).pixels, before.rows(row, 1).pixels);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("a surface blitted onto itself scrolls", () => {
  const row = new Surface(rgb565, 4, 1, Uint16Array.of(1, 2, 3, 4));
  blit(row, 1, 0, row);
  assert.equal([...row.pixels], [1, 1, 2, 3]);
});

test("slices take screen coordinates, and add up to the whole picture", () => {
  const sprite = surfaceFromIndices(
    Array.from({ length: 400 }, (_, i) => i % 16),
    DEFAULT_PALETTE,
    20,
    20,
  );
  const draw = (target: Surface) => {
    blit(target, 150, 3, sprite);
    blitScaled(target, -5, 30, sprite, 70, -70);
    drawLine(target, 90, 2, 100, 120, 0x1234);
    fillTriangle(target, 100, 5, 150, 60, 110, 140, 0x4321);
  };
  const whole = new Surface(rgb565Swapped, 160, 128);
  draw(whole);
  const buffer = new Uint16Array(160 * 8);
  for (let sliceY = 0; sliceY < 128; sliceY += 8) {
    draw(sliceSurface(buffer.fill(0), sliceY));
    assertSamePixels(buffer, whole.rows(sliceY, 8).pixels);
  }
  assert.is(sliceSurface(buffer, 0), sliceSurface(buffer, 8));
});

for (const [name, blend, gamma] of [
  ["linear", blendLinear, 1],
  ["gamma", blendGamma, 2.2],
] as const) {
  test(`a ${name} blend is (B - A) * R + A under a gamma of ${gamma}, to the nearest step`, () => {
    for (const [shift, full] of [
      [11, 31],
      [5, 63],
      [0, 31],
    ]) {
      const light = (level: number) => (level / full) ** gamma;
      forEachPixel(full + 1, full + 1, (under, over) => {
        for (let alpha = 0; alpha < 256; alpha += 5) {
          const exact = ((light(over) - light(under)) * (alpha / 255) + light(under)) ** (1 / gamma) * full;
          const level = blend(under << shift, over << shift, alpha) / (1 << shift);
          if (Math.abs(level - exact) > 0.501)
            assert.unreachable(`${over} on ${under} at ${alpha} is ${level}, not ${exact}`);
        }
      });
    }
  });
}

for (const [layout, bytes] of [
  ["rgba", [255, 130, 8, 77]],
  ["bgra", [8, 130, 255, 77]],
  ["argb", [77, 255, 130, 8]],
] as const) {
  test(`${layout} bytes convert to RGB565 in either order, and back`, () => {
    assert.equal([...surfaceFromBytes(bytes, layout, 1, 1).pixels], [0xfc01]);
    const swapped = surfaceFromBytes(bytes, layout, 1, 1, rgb565Swapped);
    assert.equal([...swapped.pixels, ...swapped.alpha], [0x01fc, 77]);
    assert.equal([...surfaceToBytes(swapped, layout)], bytes);
  });
}

test("a picture converted to indices takes the nearest colours, and a spare index for its holes", () => {
  const picture = surfaceFromBytes([250, 250, 250, 255, 9, 9, 9, 0, 220, 30, 30, 200], "rgba", 3, 1, indexed4);
  assert.equal([...picture.pixels, picture.key], [0x7f, 0x80, 15]);
  assert.equal([...convertSurface(picture, rgb565).alpha], [255, 0, 255]);
});

for (const [name, build, message] of [
  ["a negative size", () => new Surface(rgb565, -1, 4), /not -1x4/],
  ["a huge size", () => new Surface(rgb565, 65536, 65536), /67108864 pixels at most/],
  ["too few pixels", () => new Surface(rgb565, 2, 2, new Uint16Array(3)), /needs a Uint16Array of 4/],
  ["words for indices", () => new Surface(indexed4, 2, 2, new Uint16Array(4)), /needs a Uint8Array of 2/],
  ["three bytes a pixel", () => surfaceFromBytes([1, 2, 3], "rgba", 1, 1), /takes 4 values, but there are 3/],
  ["an unknown layout", () => surfaceFromBytes([1, 2, 3, 4], "rgb" as never, 1, 1), /not "rgb"/],
] as const) {
  test(`a surface with ${name} is refused`, () => assert.throws(build, message));
}

test.run();
