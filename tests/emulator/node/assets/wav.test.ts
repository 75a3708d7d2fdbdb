import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readWav } from "../../../../emulator/node/assets/sounds/wav.ts";
import { importAsset } from "../../../helpers/assets.ts";
import { scratch } from "../../../helpers/scratch.ts";

function chunk(name: string, contents: ArrayBufferView) {
  const size = Buffer.from(Uint32Array.of(contents.byteLength).buffer);
  const bytes = Buffer.from(contents.buffer, contents.byteOffset, contents.byteLength);
  return Buffer.concat([Buffer.from(name), size, bytes, Buffer.alloc(bytes.length % 2)]);
}

function wav(encoding: number, channels: number, depth: number, data: ArrayBufferView, subformat?: number) {
  const extension = subformat ? [22, depth, 0, 0, subformat, 0, 0, 0, 0, 0, 0, 0] : [];
  const format = Uint16Array.of(encoding, channels, 22050, 0, 0, 0, 0, depth, ...extension);
  // A cue chunk that claims four billion points stands for the extras that editors add.
  const chunks = [chunk("fmt ", format), chunk("cue ", Buffer.alloc(5, 255)), chunk("data", data)];
  return chunk("RIFF", Buffer.concat([Buffer.from("WAVE"), ...chunks]));
}

const path = join(scratch(), "a.wav");

function read(file: Uint8Array | string) {
  writeFileSync(path, file);
  return readWav(path);
}

/** Each holds silence, half scale up and full scale down. */
const SAMPLES = {
  "8 bits": wav(1, 1, 8, Uint8Array.of(128, 192, 0)),
  "16 bits": wav(1, 1, 16, Int16Array.of(0, 16384, -32768)),
  "16 bits in stereo, with half a frame over": wav(1, 2, 16, Int16Array.of(900, -900, 32767, 0, -32768, -32768, 5)),
  "24 bits": wav(1, 1, 24, Uint8Array.of(0, 0, 0, 0, 0, 0x40, 0, 0, 0x80)),
  "32 bits": wav(1, 1, 32, Int32Array.of(0, 2 ** 30, -(2 ** 31))),
  "floats that overshoot": wav(3, 1, 32, Float32Array.of(0, 0.5, -1.5)),
  doubles: wav(3, 1, 64, Float64Array.of(0, 0.5, -1)),
  "floats in an extensible header": wav(0xfffe, 1, 32, Float32Array.of(0, 0.5, -1), 3),
};

for (const [name, file] of Object.entries(SAMPLES)) {
  test(`a WAV of ${name} becomes 8-bit mono`, () => assert.equal([...read(file).samples], [128, 192, 0]));
}

test("G.711's two encodings are expanded", () => {
  // The standard's codes for about zero and the extremes: ±32,124 in µ-law, and ±32,256 in A-law.
  assert.equal([...read(wav(7, 1, 8, Uint8Array.of(0xff, 0x80, 0x00))).samples], [128, 253, 3]);
  assert.equal([...read(wav(6, 1, 8, Uint8Array.of(0xd5, 0xaa, 0x2a))).samples], [128, 254, 2]);
});

test("a cart imports a sound with its rate", async () => {
  const { default: sound } = await importAsset("BEEP.WAV", { "BEEP.WAV": SAMPLES["16 bits"] });
  assert.equal([sound.sampleRate, ...sound.samples], [22050, 128, 192, 0]);
});

test("another kind of sound is refused by name", () => {
  assert.throws(() => read("ID3 an MP3"), /a\.wav: it is not a WAV file/);
  assert.throws(() => read(wav(17, 1, 4, Uint8Array.of(0))), /encoding 17 at 4 bits is not supported/);
});

test("a damaged WAV is read or refused in our own words", () => {
  const damage = fc.array(fc.tuple(fc.nat(70), fc.constantFrom(0, 1, 3, 6, 8, 16, 255)), { maxLength: 3 });
  const property = fc.property(
    fc.constantFrom(...Object.values(SAMPLES)),
    damage,
    fc.nat(200),
    (sample, changes, length) => {
      const file = Buffer.from(sample.subarray(0, length));
      for (const [at, byte] of changes) file[at] = byte;
      try {
        assert.ok(read(file).samples.length < file.length);
      } catch (error) {
        assert.match(error.message, /a\.wav: (its? |WAV encoding)/);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.run();
