import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readFirstGmvFrame } from "../../../emulator/formats/gmv.ts";

const gmv = (width: number, height: number, flags: number, data: ArrayLike<number>) =>
  Uint8Array.of(0x47, 0x56, 14, 0, 0, width, 0, height, 0, 1, 0, flags, 0, 0, ...Array.from(data));

test("an RGB565 frame has colours of its own, of the palette and transparent, each alone or in a run", () => {
  const { pixels } = readFirstGmvFrame(gmv(4, 2, 0, [0x80, 0x34, 0x12, 0x82, 0x80, 0xe0, 0x07, 7, 0x83, 8, 0x7f]));
  assert.equal([...pixels], [0x1234, 0x07e0, 0x07e0, 0xffff, 0xd8e4, 0xd8e4, 0xd8e4, 0]);
});

test("an indexed frame's rows are padded to whole bytes", () => {
  const { pixels } = readFirstGmvFrame(gmv(3, 2, 1, [3, 0x78, 1, 0x00]));
  assert.equal([...pixels], [0xffff, 0xd8e4, 0xffff, 0xffff, 0xd8e4, 0]);
});

test("any bytes give a frame of the stated size, or none", () => {
  const property = fc.property(fc.nat(255), fc.nat(255), fc.nat(1), fc.uint8Array(), (width, height, flags, data) => {
    const fits = width * height > 0 && width * height <= 160 * 128;
    assert.is(readFirstGmvFrame(gmv(width, height, flags, data))?.pixels.length, fits ? width * height : undefined);
    assert.is(readFirstGmvFrame(data.subarray(0, 13)), undefined);
  });
  fc.assert(property, { seed: 1 });
});

test.run();
