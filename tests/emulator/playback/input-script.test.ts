import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../emulator/board/errors.ts";
import { formatHolds, formatInputScript } from "../../../emulator/playback/holds.ts";
import { parseInputScript } from "../../../emulator/playback/input-script.ts";

const [RIGHT, UP, A] = [0x04, 0x08, 0x10];
const SEEDED = { seed: 1, numRuns: 300 };

function play(text: string, frames: number) {
  const script = parseInputScript(text);
  return Array.from({ length: frames }, (_, index) => script.buttonsAt(index + 1));
}

for (const [name, text] of [
  ["as documented", "2:a 3-4:right+up"],
  ["in any letter case", "2:A 3-4:Right+UP"],
  ["with commas", "2:a,3-4:right+up, "],
  ["with any line ends", "\r\n2:a\r3-4:right\n3-4:up\r\n"],
  ["with comments", "# 1:b, walk\n2:a # jump 9:b\r3-4:right+up#run"],
  ["with stray spaces", "\t2 : a\u00a0 3 - 4: right + up "],
  ["after a byte-order mark", "\ufeff2:a 3-4:right+up"],
  ["out of order and overlapping", "4:right+up 3-4:up 3:right+right 02:a"],
]) {
  test(`a script reads ${name}`, () => assert.equal(play(text, 5), [0, A, RIGHT | UP, RIGHT | UP, 0]));
}

for (const [text, message] of [
  ["10:rigth", /"10:rigth" names the unknown button "rigth". Did you mean "right"\?/],
  ["10:start", /The choices are down, left, right, up, a, b, menu, home/],
  ["10:constructor", /unknown button/],
  ["1:a\n\n0-3:b", /line 3: "0-3:b" names frame 0, but frames count from 1/],
  ["9-3:a", /ends before it starts/],
  ["1-2147483648:a", /past the last possible frame/],
  ["1:a+", /a \+ with no button/],
  ["1:a,b", /"b" is not frames and buttons/],
  ["1: 2:a", /is not frames and buttons/],
  ["1.5:a", /is not frames and buttons/],
  [" ".repeat(5 << 20), /larger than the limit of 4 MiB/],
] as const) {
  test(`${JSON.stringify(text.slice(0, 20))} is refused`, () => assert.throws(() => parseInputScript(text), message));
}

test("a hold can last to the last possible frame", () => {
  const script = parseInputScript("5-2147483647:a");
  assert.equal([4, 5, 2 ** 31 - 1, 2 ** 31].map(script.buttonsAt, script), [0, A, A, 0]);
  assert.is(script.lastFrame, 2 ** 31 - 1);
});

test("any holds, asked for in any order, give the buttons that a plain search does", () => {
  const frame = fc.integer({ min: 1, max: 40 });
  const hold = fc
    .tuple(frame, fc.nat(20), fc.integer({ min: 1, max: 255 }))
    .map(([first, length, buttons]) => ({ first, last: first + length, buttons }));
  const agrees = fc.property(fc.array(hold), fc.array(frame), (holds, frames) => {
    const script = parseInputScript(formatHolds(holds));
    const search = (n) =>
      holds.reduce((all, { first, last, buttons }) => all | (n >= first && n <= last && buttons), 0);
    return frames.every((n) => script.buttonsAt(n) === search(n));
  });
  fc.assert(agrees, SEEDED);
});

test("a log is written with an entry for each press", () => {
  assert.is(formatInputScript([0, RIGHT | UP, RIGHT | UP | A, RIGHT | UP, 0, A]), "2-4:right+up 3:a 6:a");
  assert.is(formatInputScript([0, 0]), "");
});

test("any log plays back from its script", () => {
  const returns = fc.property(fc.uint8Array({ maxLength: 60 }), (log) => {
    assert.equal(play(formatInputScript(log), log.length + 1), [...log, 0]);
  });
  fc.assert(returns, SEEDED);
});

test("any text is read or refused as input", () => {
  const piece = fc.oneof(fc.constantFrom(..."-:+,# \n019ab", "right"), fc.string({ unit: "binary", maxLength: 2 }));
  const survives = fc.property(fc.string({ unit: piece }), (text) => {
    try {
      return play(text, 3).every((buttons) => buttons >= 0 && buttons <= 0xff);
    } catch (error) {
      return error instanceof InputError;
    }
  });
  fc.assert(survives, { seed: 1, numRuns: 3000 });
});

test.run();
