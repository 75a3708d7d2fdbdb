import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../emulator/board/errors.ts";
import { formatChecksums, parseChecksums } from "../../../emulator/snapshot/checksums.ts";
import { findDifference } from "../../../emulator/snapshot/difference.ts";
import { parseScenario } from "../../../emulator/snapshot/parse-scenario.ts";
import { choicesOf, formatScenario } from "../../../emulator/snapshot/scenario.ts";
import { scenarioJsonSchema } from "../../../emulator/snapshot/scenario-schema.ts";

const parse = (text: string) => parseScenario(text, "walk.scenario.json").scenario;
const changed = (changes: object) => JSON.stringify({ game: "led", snapshots: [1], ...changes });
const stepping = (...steps: object[]) =>
  `{ "game": "led", "steps": [ // The first is fine.\r\n{ "wait": 1 },\r\n${steps.map((step) => JSON.stringify(step))},]}`;
const mask = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });

test("snapshots are put in order and named once", () => {
  assert.equal(parse(changed({ snapshots: [120, 9, 120, 40] })).snapshots, [9, 40, 120]);
});

for (const [name, text, message] of [
  ["a misspelt key", '{ "game": "led", "snapshot": [1] }', /unknown key "snapshot". Did you mean "snapshots"\?/],
  ["a key in the wrong case", changed({ everyframe: true }), /Did you mean "everyFrame"\?/],
  ["a misspelt key of a mask", changed({ masks: [{ x: 0, y: 0, widht: 1, height: 1 }] }), /Did you mean "width"\?/],
  ["no game", '{ "snapshots": [1] }', /"game" is missing/],
  ["a blank game", changed({ game: " " }), /"game" must be the path/],
  ["no snapshots", changed({ snapshots: [] }), /"snapshots" must be a list of 1 to 2000/],
  ["frame 0", changed({ snapshots: [1, 0] }), /counting from 1. Look at its item 2/],
  ["a frame in quotes", changed({ snapshots: ["1"] }), /"snapshots" must be/],
  ["a negative seed", changed({ seed: -1 }), /"seed" must be a whole number/],
  ["a mask off the screen", changed({ masks: [mask(160, 0, 1, 1)] }), /"masks" must be/],
  ["masks over everything", changed({ masks: [mask(0, 0, 80, 128), mask(80, 0, 160, 128)] }), /whole screen/],
  ["a key given twice", '{ "snapshots": [1], "game": "{", "snapshot\\u0073" : [2] }', /appears twice/],
  ["a missing comma", '{\r\n"game": "led"\r\n"seed": 1 }', /not valid JSON \(comma expected .* on line 3/],
  ["neither form", '{ "game": "led" }', /it needs "steps", or else "snapshots"/],
  ["both forms", changed({ steps: [{ wait: 1 }] }), /with "steps" there is no "input" or "snapshots"/],
  ["a misspelt step", stepping({ expcet: "x" }), /step 2 \(line 3\): unknown key "expcet". Did you mean "expect"\?/],
  ["two steps in one", stepping({ press: "a", wait: 1 }), /"wait" does not go with "press". Make it a step of its own/],
  ["a hold with no end", stepping({ hold: "a" }), /it needs "wait" or "until"/],
  ["a wait in quotes", stepping({ wait: "5" }), /step 2 \(line 3\): "wait" must be a whole number/],
  ["an unknown button", stepping({ press: "start" }), /"press" names the unknown button "start"/],
  ["half an expression", stepping({ until: "x ==" }), /step 2 \(line 3\): cannot read "x ==": expected expression/],
  ["a snapshot in another folder", stepping({ snapshot: "../up" }), /must be the name of the baseline/],
  ["a picture from another folder", stepping({ until: "shows('../up')" }), /must be the name of the baseline/],
  ["names that differ in case", stepping({ snapshot: "a" }, { snapshot: "A" }), /one file on some systems/],
  ["a rule that never applies", '{ "game": "led", "always": ["x"], "steps": [{ "wait": 1 }] }', /check nothing/],
  ["endless nesting", "[".repeat(100_000), /nested over 16 deep/],
  ["a list", "[]", /a scenario is an object/],
  ["too long a run for everyFrame", changed({ snapshots: [1_000_001], everyFrame: true }), /at most 1000000 frames/],
] as const) {
  test(`a scenario with ${name} is refused`, () => {
    assert.throws(() => parse(text), message);
    assert.throws(() => parse(text), /^In walk\.scenario\.json: /);
  });
}

test("any scenario reads back as it was written", () => {
  const side = fc.integer({ min: 1, max: 60 });
  const scenario = fc.record(
    {
      game: fc.string({ unit: "binary" }).map((name) => `./${name}`),
      input: fc.string({ minLength: 1 }),
      seed: fc.integer({ min: 1, max: 2 ** 32 - 1 }),
      snapshots: fc.uniqueArray(side, { minLength: 1 }).map((frames) => frames.sort((a, b) => a - b)),
      masks: fc.array(fc.record({ x: side, y: side, width: side, height: side }), { minLength: 1 }),
      everyFrame: fc.constant(true),
    },
    { requiredKeys: ["game", "snapshots"] },
  );
  const returns = fc.property(scenario, (written) => {
    assert.equal(parse(formatScenario(written)), JSON.parse(JSON.stringify(written)));
  });
  fc.assert(returns, { seed: 1 });
});

test("a choice of the card's root is still one once it has been written", () => {
  const written = formatScenario({ game: "game.bin", snapshots: [1], ...choicesOf({ folder: "/" }) });
  assert.is(choicesOf(parse(written)).folder, "");
});

test("any text is read or refused as input", () => {
  const key = fc.constantFrom(
    "game",
    "input",
    "seed",
    "sd",
    "snapshots",
    "masks",
    "everyFrame",
    "$schema",
    "steps",
    "always",
    "strict",
    "__proto__",
  );
  const stepKey = fc.constantFrom(..."press wait until input expect snapshot restart hold within".split(" "));
  const steps = fc.dictionary(stepKey, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }).map((step) => stepping(step));
  const text = fc.oneof(fc.string(), fc.json(), fc.dictionary(key, fc.jsonValue({ maxDepth: 2 })).map(changed), steps);
  const survives = fc.property(text, (json) => {
    try {
      return parse(json).game.length > 0;
    } catch (error) {
      return error instanceof InputError && !error.message.includes("must be undefined");
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 1000 });
});

test("the published schema is the one that is applied", () => {
  const published = JSON.parse(readFileSync(new URL("../../../docs/scenario.schema.json", import.meta.url), "utf8"));
  assert.equal(published, scenarioJsonSchema(), "Run node --import tsx scripts/scenario-schema.ts");
});

test("checksums are a numbered line each, however an editor has saved them", () => {
  assert.is(formatChecksums(Uint32Array.of(0xab, 0xffffffff)), "1 000000ab\n2 ffffffff\n");
  assert.equal(parseChecksums("1 000000AB \r\n2\tffffffff\r\n\r\n"), Uint32Array.of(0xab, 0xffffffff));
  assert.is(parseChecksums("1 000000ab\n3 ffffffff\n"), 2);
  assert.is(parseChecksums(""), 1);
});

test("any changed bits outside the masks are counted and boxed", () => {
  const flip = fc.record({ x: fc.nat(11), y: fc.nat(7), bit: fc.nat(15) });
  const region = fc.tuple(fc.integer({ min: -3, max: 14 }), fc.integer({ min: -3, max: 9 }), fc.nat(6), fc.nat(6));
  const flips = fc.uniqueArray(flip, { selector: ({ x, y }) => y * 12 + x });
  const agrees = fc.property(flips, fc.array(region, { maxLength: 3 }), (changes, regions) => {
    const expected = { width: 12, height: 8, pixels: new Uint16Array(96).map((_, i) => i * 677) };
    const actual = { ...expected, pixels: expected.pixels.slice() };
    for (const { x, y, bit } of changes) actual.pixels[y * 12 + x] ^= 1 << bit;
    const seen = changes.filter(
      ({ x, y }) => !regions.some(([l, t, w, h]) => x >= l && x < l + w && y >= t && y < t + h),
    );
    const difference = findDifference(
      expected,
      actual,
      regions.map((sides) => mask(...sides)),
    );
    assert.is(difference?.count ?? 0, seen.length);
    if (!difference) return;
    const [xs, ys] = [seen.map(({ x }) => x), seen.map(({ y }) => y)];
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    assert.equal(difference.box, mask(left, top, Math.max(...xs) - left + 1, Math.max(...ys) - top + 1));
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test.run();
