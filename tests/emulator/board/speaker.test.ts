import { test } from "uvu";
import * as assert from "uvu/assert";
import { Speaker } from "../../../emulator/board/speaker.ts";

const SECOND = 48_000_000;

test("a second of a 1 kHz square wave is 44,100 samples that cross zero 2,000 times", () => {
  const speaker = new Speaker();
  for (let half = 0; half < 4000; half++) speaker.setLevel(half * 24_000, half % 2 ? 412 : 612);
  const samples = speaker.take(2 * SECOND + 1).subarray(44_100);
  assert.is(samples.length, 44_100);
  const crossings = samples.filter((sample, i) => i > 0 && sample < 0 !== samples[i - 1] < 0).length;
  assert.ok(Math.abs(crossings - 2000) <= 1, `${crossings} crossings`);
});

test("a steady level fades to silence, whatever it is", () => {
  const speaker = new Speaker();
  speaker.setLevel(0, 700);
  assert.ok(speaker.take(SECOND / 2)[0] > 0);
  assert.ok(speaker.take(SECOND).every((sample) => sample === 0));
});

test.run();
