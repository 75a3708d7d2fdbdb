import { test } from "uvu";
import * as assert from "uvu/assert";
import { SoundQueue } from "../../../emulator/browser/sound/sound-queue.ts";

const RATE = 44_100;
const FRAME = 1764;
const QUANTUM = 128;
const TURN = (2 * Math.PI * 100) / RATE;
/** A 100 Hz sine of amplitude 0.5 never moves further than this between two samples. */
const STEEPEST = 0.5 * TURN * 1.02;

/** Plays the sine for a minute, with frame n arriving `arrival(n)` samples of the device's clock after the start. */
function listen(arrival: (frame: number) => number) {
  const queue = new SoundQueue();
  const heard = new Float32Array(Math.floor((60 * RATE) / QUANTUM) * QUANTUM);
  for (let now = 0, frame = 0; now < heard.length; now += QUANTUM) {
    for (; arrival(frame) <= now; frame++) {
      queue.push(new Int16Array(FRAME).map((_, i) => 16384 * Math.sin((frame * FRAME + i) * TURN)));
    }
    queue.pull(heard.subarray(now, now + QUANTUM));
  }
  const second = heard.subarray(RATE);
  return {
    largestStep: second.reduce((largest, level, i) => Math.max(largest, Math.abs(level - heard[RATE + i - 1])), 0),
    quietSamples: second.filter((level, i) => Math.abs(level) + Math.abs(heard[RATE + i - 20]) < 0.01).length,
  };
}

for (const [name, drift] of [
  ["fast", 0.998],
  ["slow", 1.002],
] as const) {
  test(`frames that come up to 15 ms late, on a clock that is ${name}, play with no gap and no click`, () => {
    const { largestStep, quietSamples } = listen((frame) => frame * FRAME * drift + ((frame * 7) % 16) * 44);
    assert.is(quietSamples, 0);
    assert.ok(largestStep < STEEPEST, `a step of ${largestStep}`);
  });
}

test("a stall fades out and in rather than click", () => {
  const { largestStep, quietSamples } = listen((frame) => frame * FRAME + Math.floor(frame / 101) * RATE);
  assert.ok(quietSamples > RATE);
  assert.ok(largestStep < 2 * STEEPEST, `a step of ${largestStep}`);
});

test.run();
