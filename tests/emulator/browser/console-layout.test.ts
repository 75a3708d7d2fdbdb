import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { fitConsole } from "../../../emulator/browser/ui/console-layout.ts";

test("in any space the screen fits, and is a whole number of device pixels unless even one is too many", () => {
  const side = fc.integer({ min: 1, max: 4000 });
  const space = fc.record({ width: side, height: side, pixelRatio: fc.constantFrom(0.67, 1, 1.1, 1.25, 2, 2.625, 3) });
  const property = fc.property(space, fc.boolean(), ({ width, height, pixelRatio }, bare) => {
    const { pixel } = fitConsole({ width, height, pixelRatio }, bare);
    const scale = pixel * pixelRatio;
    assert.ok(pixel > 0 && pixel * 160 <= width + 0.01 && pixel * 128 <= height + 0.01);
    assert.ok(scale < 1 || Math.abs(scale - Math.round(scale)) < 1e-9);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

for (const [width, height, shape] of [
  [1280, 720, "wide"],
  [844, 346, "wide"],
  [390, 716, "tall"],
  [200, 150, "bare"],
] as const) {
  test(`${width}x${height} gets the ${shape} console`, () => {
    assert.is(fitConsole({ width, height, pixelRatio: 2 }, false).shape, shape);
  });
}

test.run();
