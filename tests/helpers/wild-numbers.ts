import fc from "fast-check";

/** Mostly near a small picture, and otherwise as far from sense as a number gets. */
export const wildNumber = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -30, max: 90 }) },
  fc.double({ min: -200, max: 200 }),
  fc.double(),
  fc.integer(),
  fc.constantFrom(NaN, Infinity, -Infinity, -0, 32767, -32768, 65536, 2 ** 31 - 1, -(2 ** 31), 2 ** 53, 1e300),
);
