import { test } from "uvu";
import * as assert from "uvu/assert";
import { SliceRenderer } from "../../core/slice-renderer.ts";
import { startTftCart } from "../helpers/carts.ts";
import { assertSamePixels } from "../helpers/pixels.ts";

const filling = (pixel: number) => ({ draw: (_y, _height, buffer) => buffer.fill(pixel) });

function show(renderer: SliceRenderer, options = {}) {
  const machine = startTftCart((gb) => renderer.render(gb.tft), options);
  return () => {
    machine.step(0);
    return machine.readScreen();
  };
}

for (const height of [1, 2, 4, 8, 16, 32, 64, 128]) {
  test(`slices of ${height} rows make the whole picture without touching a buffer in flight`, () => {
    const renderer = new SliceRenderer(height);
    renderer.subscribe({
      draw(sliceY, sliceHeight, buffer) {
        for (let row = 0; row < sliceHeight; row++) buffer.fill(sliceY + row, row * 160, (row + 1) * 160);
      },
    });
    const warnings = [];
    const screen = show(renderer, { checkDma: true, onWarning: (text) => warnings.push(text) })();
    assertSamePixels(
      screen,
      screen.map((_, i) => Math.floor(i / 160) << 8),
    );
    assert.equal(warnings, []);
  });
}

test("a height that does not divide 128 is refused", () => {
  for (const height of [0, -8, 3, 0.5, 256, Number.NaN]) assert.throws(() => new SliceRenderer(height), /divide 128/);
});

test("renderables are drawn in the order they subscribed, until they unsubscribe", () => {
  const renderer = new SliceRenderer();
  const [first, second] = [filling(0x1111), filling(0x2222)];
  const frame = show(renderer);
  for (const renderable of [first, second, first]) renderer.subscribe(renderable);
  assert.is(frame()[0], 0x2222);
  renderer.unsubscribe(second);
  assert.is(frame()[0], 0x1111);
  renderer.unsubscribe(first);
  assert.is(frame()[0], 0);
});

test("one that leaves in the middle of a frame finishes it, and so do the others", () => {
  const renderer = new SliceRenderer();
  let calls = 0;
  const leaver = { draw: () => renderer.unsubscribe(leaver) };
  renderer.subscribe(leaver);
  renderer.subscribe({ draw: () => calls++ });
  show(renderer)();
  assert.is(calls, 16);
});

test("by default two 8-row buffers take turns, one drawn while the other is sent", () => {
  const renderer = new SliceRenderer();
  const events = [];
  const buffers = [];
  renderer.subscribe({
    draw(sliceY, _height, buffer) {
      events.push(`draw ${sliceY}`);
      buffers.push(buffer);
    },
  });
  show(renderer, { onTransfer: ({ firstRow }) => events.push(`sent ${firstRow}`) })();
  assert.equal(events.slice(0, 5), ["draw 0", "draw 8", "sent 0", "draw 16", "sent 8"]);
  assert.is(new Set(buffers).size, 2);
  assert.is(buffers[0], buffers[2]);
  assert.is(buffers[0].length, 160 * 8);
});

test.run();
