import { test } from "uvu";
import * as assert from "uvu/assert";
import { Scheduler } from "../../../emulator/playback/scheduler.ts";

function rig(frameMs: (frame: number) => number, costMs = 0) {
  const clock = { nowMs: 1234.5, frames: 0 };
  const step = () => {
    clock.nowMs += costMs;
    return frameMs(++clock.frames);
  };
  const scheduler = new Scheduler(step, () => clock.nowMs);
  /** Ticks at `hz` for `seconds`, and returns the most frames that one tick ran. */
  const refresh = (hz: number, seconds: number) => {
    const startMs = clock.nowMs;
    let most = 0;
    for (let tick = 1; tick <= hz * seconds; tick++) {
      most = Math.max(most, scheduler.tick());
      clock.nowMs = startMs + (tick * 1000) / hz;
    }
    return most;
  };
  return { clock, scheduler, refresh };
}

for (const hz of [30, 60, 144]) {
  test(`an hour on a ${hz} Hz display is 90,000 frames of 40 ms, one at a time`, () => {
    const { clock, refresh } = rig(() => 40);
    assert.is(refresh(hz, 3600), 1);
    assert.is(clock.frames, 90_000);
  });
}

test("a frame that is run ahead of its time does not move the frames after it", () => {
  const { clock, scheduler } = rig(() => 40);
  scheduler.tick();
  clock.nowMs += 33;
  assert.equal([scheduler.tick(), scheduler.tick(8), scheduler.tick(8)], [0, 1, 0]);
  assert.is(scheduler.msUntilDue, 47);
});

test("a game faster than the display runs several frames a tick", () => {
  const { clock, scheduler, refresh } = rig(() => 20);
  assert.is(refresh(30, 60), 2);
  scheduler.tick();
  assert.is(clock.frames, 3001);
});

test("the pace follows the length that each frame reports", () => {
  const { clock, refresh } = rig((frame) => (frame % 2 ? 250 : 50));
  refresh(60, 30);
  assert.is(clock.frames, 200);
});

test("a stall or a hidden tab is followed by no burst", () => {
  const { clock, refresh } = rig(() => 40);
  refresh(60, 1);
  for (const stallMs of [150, 60_000]) {
    clock.nowMs += stallMs;
    const before = clock.frames;
    assert.is(refresh(60, 1), 1);
    assert.is(clock.frames - before, 25);
  }
});

test("fast-forward multiplies the pace", () => {
  const { clock, scheduler, refresh } = rig(() => 40);
  scheduler.speed = 4;
  refresh(100, 10);
  assert.is(clock.frames, 1000);
});

test("a machine that cannot keep up hands control back", () => {
  const { clock, scheduler } = rig(() => 1, 60);
  scheduler.tick();
  assert.is(scheduler.tick(), 2);
  assert.is(clock.frames, 3);
});

test("it says how long the host may sleep, and runs at once after a restart", () => {
  const { clock, scheduler } = rig(() => 40);
  scheduler.tick();
  clock.nowMs += 15;
  assert.is(scheduler.msUntilDue, 25);
  assert.is(scheduler.tick(), 0);
  scheduler.restart();
  assert.is(scheduler.tick(), 1);
});

test.run();
