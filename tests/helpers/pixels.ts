import * as assert from "uvu/assert";

/** Compares in a loop, since uvu's diff of whole frames is very slow. */
export function assertSamePixels(actual: ArrayLike<number>, expected: ArrayLike<number>, width = 160) {
  assert.is(actual.length, expected.length, `${actual.length} pixels, expected ${expected.length}`);
  let count = 0;
  let first = -1;
  for (let i = 0; i < actual.length; i++) {
    if (actual[i] !== expected[i] && count++ === 0) first = i;
  }
  if (count === 0) return;
  const at = `(${first % width}, ${Math.floor(first / width)})`;
  assert.unreachable(
    `${count} pixels differ; ${at} is ${actual[first].toString(16)}, expected ${expected[first].toString(16)}`,
  );
}
