import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { St7735 } from "../../../emulator/board/st7735.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

function send(panel: St7735, command: number, ...bytes: number[]) {
  panel.writeCommand(command);
  for (const byte of bytes) panel.writeData(byte);
}

function awake(left = 0, top = 0, right = 159, bottom = 127) {
  const panel = new St7735();
  panel.wake();
  send(panel, 0x2a, 0, left, 0, right);
  send(panel, 0x2b, 0, top, 0, bottom);
  return panel;
}

/** The pixels that are not black, as "x,y=hex". */
function lit(panel: St7735) {
  return [...panel.readScreen()].flatMap((pixel, i) =>
    pixel ? [`${i % 160},${Math.floor(i / 160)}=${pixel.toString(16)}`] : [],
  );
}

test("a pixel arrives high byte first", () => {
  const panel = awake(3, 4, 3, 4);
  send(panel, 0x2c, 0xf8, 0x01);
  assert.equal(lit(panel), ["3,4=f801"]);
});

test("the cursor fills the window row by row, then wraps to its start", () => {
  const panel = awake(10, 20, 11, 21);
  send(panel, 0x2c, 0, 1, 0, 2, 0, 3, 0, 4, 0, 5);
  assert.equal(lit(panel), ["10,20=5", "11,20=2", "10,21=3", "11,21=4"]);
});

test("pixels outside the memory are dropped but still move the cursor", () => {
  const panel = awake(159, 0, 160, 1);
  send(panel, 0x2c, 0, 1, 0, 2, 0, 3);
  assert.equal(lit(panel), ["159,0=1", "159,1=3"]);
});

test("a window that starts after its end takes no pixels", () => {
  const panel = awake(250, 0, 3, 0);
  send(panel, 0x2c, 0, 1, 0, 2);
  assert.equal(lit(panel), []);
});

for (const [madctl, expected] of [
  [0x60, "5,9"],
  [0xa0, "154,118"],
  [0xc0, "150,5"],
  [0x00, "9,122"],
] as const) {
  test(`under MADCTL ${madctl.toString(16)}, cursor (5, 9) shows at ${expected} and stays there`, () => {
    const panel = awake(5, 9, 5, 9);
    send(panel, 0x36, madctl);
    send(panel, 0x2c, 0, 1);
    send(panel, 0x36, 0x60);
    assert.equal(lit(panel), [`${expected}=1`]);
  });
}

test("inversion, blanking and the red-blue swap change the picture but not the memory", () => {
  const panel = awake();
  send(panel, 0x2c, 0xf8, 0x20);
  for (const [on, off, expected] of [
    [[0x21], [0x20], 0x07df],
    [[0x28], [0x29], 0xffff],
    [[0x10], [0x11], 0xffff],
    [[0x36, 0x68], [0x36, 0x60], 0x003f],
  ] as [[number], [number], number][]) {
    send(panel, ...on);
    assert.is(panel.readScreen()[0], expected);
    send(panel, ...off);
    assert.equal(lit(panel), ["0,0=f820"]);
  }
});

test("12-bit and 18-bit pixels are widened and cut to RGB565", () => {
  const panel = awake();
  send(panel, 0x3a, 3);
  send(panel, 0x2c, 0xf0, 0x00, 0xf0);
  assert.equal(lit(panel), ["0,0=f800", "1,0=7e0"]);
  send(panel, 0x3a, 6);
  send(panel, 0x2c, 0x00, 0x04, 0xfc);
  assert.equal(lit(panel), ["0,0=3f", "1,0=7e0"]);
});

test("scrolling moves the picture sideways between the fixed parts, until NORON", () => {
  const panel = awake(9, 0, 10, 0);
  send(panel, 0x2c, 0, 1, 0, 2);
  send(panel, 0x33, 0, 10, 0, 140, 0, 10);
  send(panel, 0x37, 0, 13);
  assert.equal(lit(panel), ["9,0=1", "147,0=2"]);
  send(panel, 0x13);
  assert.equal(lit(panel), ["9,0=1", "10,0=2"]);
});

test("a block has the same effect as its bytes one by one", () => {
  const edge = (last: number) => fc.oneof(fc.constantFrom(0, last), fc.nat(170));
  const windows = fc.tuple(edge(0), edge(0), edge(159), edge(127));
  const sizes = fc.array(fc.oneof(fc.nat(700), fc.constantFrom(320, 2560, 40_962)), { maxLength: 4 });
  const property = fc.property(windows, fc.constantFrom(0x60, 0x60, 0xa0, 0), sizes, (window, madctl, lengths) => {
    const [byBlock, byByte] = [awake(...window), awake(...window)];
    for (const panel of [byBlock, byByte]) {
      send(panel, 0x36, madctl);
      send(panel, 0x2c);
    }
    for (const length of lengths) {
      const bytes = new Uint8Array(length).map((_, i) => (i * 31 + length) % 251);
      if (length % 4 === 0) byBlock.writePixels(new Uint16Array(bytes.buffer), length / 2);
      else byBlock.writeBlock(bytes, 0, length);
      for (const byte of bytes) byByte.writeData(byte);
    }
    assertSamePixels(byBlock.readScreen(), byByte.readScreen());
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a software reset keeps the orientation and the colour format", () => {
  const panel = awake(3, 4, 3, 4);
  for (const command of [0x01, 0x11, 0x29]) send(panel, command);
  send(panel, 0x2c, ...new Array(2 * 159).fill(0), 0xf8, 0x01, 0x12, 0x34);
  assert.equal(lit(panel), ["159,0=f801", "0,1=1234"]);
});

test("idle mode shows the top bit of each colour, and leaves memory alone", () => {
  const panel = awake();
  send(panel, 0x2c, 0x84, 0x0f, 0x7b, 0xf0);
  send(panel, 0x39);
  assert.equal([lit(panel), panel.peekScreen()], [["0,0=ffe0", "1,0=1f"], undefined]);
  send(panel, 0x38);
  assert.equal(lit(panel), ["0,0=840f", "1,0=7bf0"]);
});

test("partial mode and reading back are reported", () => {
  const panel = awake();
  const heard: string[] = [];
  panel.onUnmodelled = (what) => heard.push(what);
  for (const command of [0x00, 0x12, 0x13, 0x2e, 0xb1, 0xda]) send(panel, command);
  assert.equal(heard, ["partial mode", "reading back", "reading back"]);
});

test.run();
