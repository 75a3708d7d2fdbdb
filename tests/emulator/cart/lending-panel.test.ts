import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import type { Machine } from "../../../emulator/board/machine.ts";
import { INVOFF, INVON, St7735 } from "../../../emulator/board/st7735.ts";
import { LendingPanel } from "../../../emulator/cart/lending-panel.ts";
import { ChangeWatch } from "../../../emulator/snapshot/observing/screen-watch.ts";

const send = (top: number, rows: number, color: number, left: number) => (panel: St7735) => {
  panel.openWindow(left, top, 159, top + rows - 1);
  panel.writePixels(new Uint16Array((160 - left) * rows).fill(color), (160 - left) * rows);
};
const color = fc.constantFrom(0, 0xffff);
// Few shapes and colours, so that a frame often puts back what it has drawn over.
const action = fc.oneof(
  fc
    .tuple(fc.constantFrom(0, 0, 64), fc.constantFrom(64, 128), color, fc.constantFrom(0, 0, 0, 159))
    .map((values) => send(...values)),
  color.map((value) => (panel: St7735) => [value >> 8, value & 0xff].map((byte) => panel.writeData(byte))),
  fc.constantFrom(INVON, INVOFF, INVOFF).map((command) => (panel: St7735) => panel.writeCommand(command)),
  fc.constant((panel: St7735) => panel.readScreen()),
);
const same = (a: Uint16Array, b: Uint16Array) => Buffer.from(a.buffer).equals(Buffer.from(b.buffer));

test("a panel that lends its picture shows the same as a plain one, and a watch sees just the frames that change", () => {
  const property = fc.property(fc.array(fc.array(action, { maxLength: 4 }), { maxLength: 8 }), (frames) => {
    const [plain, lending] = [new St7735(), new LendingPanel()];
    plain.wake();
    lending.wake();
    const watch = new ChangeWatch(Buffer.compare);
    for (const actions of frames) {
      const before = plain.readScreen();
      for (const act of actions) for (const panel of [plain, lending]) act(panel);
      assert.is(watch.hasChanged(lending as unknown as Machine), !same(before, plain.readScreen()));
      assert.ok(same(lending.readScreen(), plain.readScreen()));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.run();
