import { test } from "uvu";
import * as assert from "uvu/assert";
import { Rotation } from "../../../../emulator/cart/index.ts";
import { startTftCart } from "../../../helpers/carts.ts";

function runFrame(loop) {
  const warnings = [];
  const transfers = [];
  const machine = startTftCart(loop, {
    checkDma: true,
    onWarning: (text) => warnings.push(text),
    onTransfer: (transfer) => transfers.push(transfer),
  });
  const durationMs = machine.step(0);
  return { screen: machine.readScreen(), warnings, transfers, durationMs };
}

function startSlice(gb, top: number, buffer: Uint16Array) {
  gb.tft.setAddrWindow(0, top, 159, top + buffer.length / 160 - 1);
  gb.tft.dataMode();
  gb.tft.sendBuffer(buffer, buffer.length);
}

test("a buffer holds byte-swapped colours, and pushColor takes plain ones", () => {
  const { screen } = runFrame((gb) => {
    gb.tft.drawBuffer(1, 0, Uint16Array.of(0x79ce), 1, 1);
    gb.tft.setAddrWindow(2, 0, 2, 0);
    gb.tft.pushColor(0xce79);
  });
  assert.equal([...screen.subarray(0, 4)], [0, 0xce79, 0xce79, 0]);
});

test("sendBuffer returns at once, and a whole screen takes 13.65 ms to arrive", () => {
  const times = [];
  const { transfers } = runFrame((gb) => {
    startSlice(gb, 0, new Uint16Array(160 * 128));
    times.push(gb.millis());
    gb.tft.waitForTransfers();
    times.push(gb.millis());
  });
  assert.equal(times, [0, 13]);
  const [{ startMs, endMs, firstRow, lastRow, bytes }] = transfers;
  assert.equal([(endMs - startMs).toFixed(2), firstRow, lastRow, bytes], ["13.65", 0, 127, 40_960]);
});

test("a buffer written before its transfer is waited for is damaged, and the frame and rows are named", () => {
  const { screen, warnings } = runFrame((gb) => {
    const buffer = new Uint16Array(160 * 8).fill(0x1111);
    startSlice(gb, 40, buffer);
    buffer.fill(0x2222, 160 * 2, 160 * 5);
  });
  assert.equal([screen[160 * 41], screen[160 * 42]], [0x1111, 0x2222]);
  assert.is(warnings.length, 1);
  assert.match(warnings[0], "frame 1: rows 42-44");
});

test("a buffer written after the wait is safe", () => {
  const { screen, warnings } = runFrame((gb) => {
    const buffer = new Uint16Array(160 * 8).fill(0x1111);
    startSlice(gb, 0, buffer);
    gb.tft.waitForTransfers();
    buffer.fill(0x2222);
  });
  assert.equal([screen[0], warnings], [0x1111, []]);
});

test("a frame whose transfers overrun is reported, and still lasts 1/fps", () => {
  const { warnings, durationMs } = runFrame((gb) => {
    gb.setFrameRate(100);
    startSlice(gb, 0, new Uint16Array(160 * 128));
  });
  assert.is(durationMs, 10);
  assert.match(warnings.join(), /frame 1: .*13\.66 ms.*10\.00 ms/);
});

test("pixels sent without dataMode are lost, as on the console, and the cart is told", () => {
  const { screen, warnings } = runFrame((gb) => {
    gb.tft.setAddrWindow(0, 0, 0, 0);
    gb.tft.sendBuffer(Uint16Array.of(0xffff), 1);
  });
  assert.is(screen[0], 0);
  assert.match(warnings.join(), "dataMode()");
});

test("rotation and inversion reach the panel", () => {
  const { screen } = runFrame((gb) => {
    gb.tft.setRotation(Rotation.up);
    gb.tft.drawBuffer(0, 0, Uint16Array.of(0xffff), 1, 1);
    gb.tft.invertDisplay(true);
  });
  assert.equal([screen[0], screen.at(-1)], [0xffff, 0]);
});

test("asking for more pixels than the buffer holds is an error", () => {
  assert.throws(() => runFrame((gb) => gb.tft.sendBuffer(new Uint16Array(4), 5)), /5 pixels from a buffer of 4/);
});

test.run();
