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

test("dropping the silent frames leaves the others' samples as they were", () => {
  const [taking, dropping] = [new Speaker(), new Speaker()];
  const frameCycles = 1_600_001;
  const dropped = Array.from({ length: 30 }, (_, frame) => {
    for (const speaker of frame % 12 === 3 ? [taking, dropping] : []) {
      speaker.setLevel(frame * frameCycles + 5000, 300);
      speaker.setLevel(frame * frameCycles + 90_000, 0);
    }
    const end = (frame + 1) * frameCycles;
    const samples = taking.take(end);
    const isDropped = dropping.dropSilence(end);
    assert.equal(isDropped ? new Int16Array(samples.length) : dropping.take(end), samples);
    return isDropped;
  });
  assert.equal(
    [2, 3, 14, 15].map((frame) => dropped[frame]),
    [true, false, true, false],
  );
});

test.run();
