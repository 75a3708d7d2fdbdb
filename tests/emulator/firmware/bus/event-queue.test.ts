import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Clock } from "../../../../emulator/board/clock.ts";
import { EventQueue } from "../../../../emulator/firmware/bus/event-queue.ts";

const ALARMS = 5;
const END_CYCLE = 60;

const setting = fc.record({
  alarm: fc.nat(ALARMS - 1),
  kind: fc.constantFrom("set", "repeat", "cancel"),
  cycle: fc.nat(40),
  period: fc.integer({ min: 1, max: 20 }),
});

test("alarms ring at the cycle of their last setting, by time and then in the order of their creation", () => {
  const property = fc.property(fc.array(setting, { maxLength: 20 }), (settings) => {
    const events = new EventQueue(new Clock());
    const rung: number[][] = [];
    const alarms = Array.from({ length: ALARMS }, (_, alarm) =>
      events.createAlarm(() => rung.push([events.now, alarm])),
    );
    for (const { alarm, kind, cycle, period } of settings) alarms[alarm][kind](cycle, period);
    events.advanceTo(END_CYCLE);

    const expected: number[][] = [];
    for (let now = 0; now <= END_CYCLE; now++) {
      for (let alarm = 0; alarm < ALARMS; alarm++) {
        const last = settings.findLast((each) => each.alarm === alarm);
        if (last === undefined || last.kind === "cancel" || now < last.cycle) continue;
        if (last.kind === "set" ? now === last.cycle : (now - last.cycle) % last.period === 0)
          expected.push([now, alarm]);
      }
    }
    assert.equal(rung, expected);
  });
  fc.assert(property, { seed: 1 });
});

test.run();
