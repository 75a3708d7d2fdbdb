import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PORTABLE_MATH } from "../../../core/math/portable-math.ts";

const portable = PORTABLE_MATH as Math;
const SPECIAL = [0, -0, 1, -1, Number.NaN, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY, Number.MAX_VALUE];
const everyday = fc.integer({ min: -2e9, max: 2e9 }).map((n) => n / 1e8);
const anyNumber = fc.oneof(
  everyday,
  everyday.map((x) => x / 16),
  fc.double(),
  fc.constantFrom(...SPECIAL),
);
const angle = fc.oneof(everyday, fc.double({ min: -1e13, max: 1e13 }), fc.constantFrom(...SPECIAL.slice(0, -1)));

function assertClose(name: string, args: number[], lastPlaces: number) {
  const actual = portable[name](...args);
  const expected = Math[name](...args);
  const allowed = lastPlaces * Math.max(Math.abs(expected) * Number.EPSILON, Number.MIN_VALUE);
  const close = expected !== 0 && Number.isFinite(expected) && Math.abs(actual - expected) <= allowed;
  assert.ok(close || Object.is(actual, expected), `${name}(${args}) is ${actual}, expected ${expected}`);
}

test("every function that the language lets an engine approximate is replaced", () => {
  const exact = "abs ceil clz32 floor fround imul max min random round sign sqrt trunc f16round sumPrecise".split(" ");
  const functions = Object.getOwnPropertyNames(Math).filter((name) => typeof Math[name] === "function");
  assert.equal(Object.keys(portable).sort(), functions.filter((name) => !exact.includes(name)).sort());
});

for (const name of Object.keys(portable)) {
  test(`${name} agrees with the engine's to the last few bits`, () => {
    const value = ["sin", "cos", "tan"].includes(name) ? angle : anyNumber;
    const arity = ["pow", "atan2", "hypot"].includes(name) ? 2 : 1;
    const args = fc.array(value, { minLength: arity, maxLength: arity });
    fc.assert(
      fc.property(args, (values) => assertClose(name, values, name === "pow" ? 16 : 4)),
      { seed: 1, numRuns: 1000 },
    );
  });
}

test("whole powers, roots and logarithms are exact", () => {
  for (let base = 2n; base < 300n; base++) {
    for (let exponent = 1n; base ** exponent < 2n ** 53n; exponent++) {
      assert.is(portable.pow(Number(base), Number(exponent)), Number(base ** exponent));
    }
    assert.is(portable.cbrt(Number(base ** 3n)), Number(base));
  }
  for (let exponent = -22; exponent <= 22; exponent++) assert.is(portable.log10(Number(`1e${exponent}`)), exponent);
  assert.is(portable.pow(2, -1074), Number.MIN_VALUE);
  assert.is(portable.log2(Number.MIN_VALUE), -1074);
  assert.is(portable.pow(10, -3), 0.001);
  assert.is(portable.exp(1), Math.E);
  assert.is(portable.log(Math.E), 1);
  assert.is(portable.hypot(3, 4, 12), 13);
});

test("the angles that games compare against are exact", () => {
  assert.is(portable.sin(Math.PI / 2), 1);
  assert.is(portable.cos(Math.PI), -1);
  assert.is(portable.atan2(1, 1), Math.PI / 4);
  assert.is(portable.atan2(-5, -5), (-3 * Math.PI) / 4);
  assert.is(portable.acos(-1), Math.PI);
});

test.run();
