import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ButtonLatch } from "../../../emulator/playback/button-latch.ts";

function readingsAfter(changes: number[], frames: number) {
  const latch = new ButtonLatch();
  for (const buttons of changes) latch.hold(buttons);
  return Array.from({ length: frames }, () => latch.read());
}

for (const [name, changes, expected] of [
  ["a hold lasts", [5], [5, 5, 5]],
  ["a tap between two frames gets one", [1, 0], [1, 0, 0]],
  ["a double tap between two frames is two presses", [1, 0, 1, 0], [1, 0, 1, 0, 0]],
  ["a tap does not delay another button", [1, 0, 2], [3, 2, 2]],
] as const) {
  test(name, () => assert.equal(readingsAfter([...changes], expected.length), expected));
}

test("whatever came before, five frames later the reading is what is held", () => {
  const changes = fc.array(fc.integer({ min: 0, max: 255 }), { minLength: 1, maxLength: 50 });
  fc.assert(
    fc.property(changes, (masks) => readingsAfter(masks, 5)[4] === masks.at(-1)),
    { seed: 1 },
  );
});

test("settling forgets taps but not holds", () => {
  const latch = new ButtonLatch();
  for (const buttons of [1, 0, 2]) latch.hold(buttons);
  latch.settle();
  assert.is(latch.read(), 2);
});

test.run();
