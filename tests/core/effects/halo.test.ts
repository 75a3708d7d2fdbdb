import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Halo } from "../../../core/effects/halo.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

const UNLIT = 0xbeef;
const between = (min: number, max: number) => fc.integer({ min, max });

test("any halo, scroll and slice equals the pixel-by-pixel rule, and leaves the rest alone", () => {
  const shapes = fc.record({
    centerX: between(-20, 180),
    centerY: between(-20, 150),
    radiusSquared: between(0, 12_000),
    levels: between(1, 256),
  });
  const scroll = between(-300, 300);
  const property = fc.property(shapes, between(1, 40), between(1, 16), scroll, scroll, (shape, size, kinds, dx, dy) => {
    const texels = new Uint8Array(size * size).map((_, i) => (i * 7 + (i >> 3)) % kinds);
    const shades = new Uint16Array(kinds * shape.levels).map((_, i) => i * 13 + 1);
    const expected = new Uint16Array(160 * 128).map((_, i) => {
      const [x, y] = [i % 160, Math.floor(i / 160)];
      const distance = (x - shape.centerX) ** 2 + (y - shape.centerY) ** 2;
      if (distance >= shape.radiusSquared) return UNLIT;
      const texel = texels[((y + dy + 300 * size) % size) * size + ((x + dx + 300 * size) % size)];
      return shades[texel * shape.levels + Math.floor((distance * shape.levels) / shape.radiusSquared)];
    });
    const halo = new Halo(shape, { size, texels, shades });
    const screen = new Uint16Array(160 * 128).fill(UNLIT);
    for (let y = 0; y < 128; y += 16) halo.draw(y, 16, screen.subarray(y * 160, (y + 16) * 160), dx, dy);
    assertSamePixels(screen, expected);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a texture whose parts do not fit together is refused", () => {
  const shape = { centerX: 0, centerY: 0, radiusSquared: 9, levels: 4 };
  assert.throws(() => new Halo(shape, { size: 2, texels: new Uint8Array(3), shades: new Uint16Array(4) }), /texels/);
  assert.throws(() => new Halo(shape, { size: 1, texels: new Uint8Array(1), shades: new Uint16Array(5) }), /shade/);
});

test.run();
