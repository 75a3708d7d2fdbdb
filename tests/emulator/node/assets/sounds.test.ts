import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeMp3, decodeOgg } from "../../../../emulator/node/assets/sounds/compressed.ts";
import { toSamples } from "../../../../emulator/node/assets/sounds/mono-sound.ts";
import { decodeWav } from "../../../../emulator/node/assets/sounds/wav.ts";
import { converted, damaged, importAsset, refusal } from "../../../helpers/assets.ts";
import { startCart } from "../../../helpers/carts.ts";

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

const read = (file: Buffer) => toSamples(decodeWav(file));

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

test("another kind of sound is refused by name", async () => {
  const attempt = (file: string) => refusal(importAsset("a.ogg", { "a.ogg": file }));
  assert.match(await attempt("fLaC"), /a\.ogg: it is not a WAV, an Ogg Vorbis or an MP3 file/);
  assert.match(await attempt(`${"OggS".padEnd(28)}OpusHead`), /it holds Opus/);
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
        assert.match(error.message, /^(its? |WAV encoding)/);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

const TONES = { ogg: readFileSync("tests/data/sounds/tone.ogg"), mp3: readFileSync("tests/data/sounds/tone.mp3") };

/** The mean distance from the sine that the files hold, whose channels mix to half of full scale. */
function errorOf(samples: Uint8Array, rate: number) {
  const distances = Array.from(samples, (level, i) =>
    Math.abs(level - 128 - 64 * Math.sin((2 * Math.PI * 441 * i) / rate)),
  );
  return distances.reduce((sum, distance) => sum + distance) / samples.length;
}

for (const [extension, file] of Object.entries(TONES)) {
  test(`an .${extension} is decoded to the sample, with no gap before or after`, async () => {
    const { default: sound } = await importAsset(`a.${extension}`, { [`a.${extension}`]: file });
    assert.equal([sound.sampleRate, sound.samples.length], [22050, 5500]);
    assert.ok(errorOf(sound.samples, 22050) < 3, `${errorOf(sound.samples, 22050)}`);
  });
}

test("a damaged Ogg or MP3 is read or refused in our own words", async () => {
  for (const [decode, whole] of [
    [decodeOgg, TONES.ogg],
    [decodeMp3, TONES.mp3],
  ]) {
    const property = fc.asyncProperty(damaged(whole), (file) =>
      decode(file, { warn() {} }).then(
        () => true,
        (error) => /^its? /.test(error.message),
      ),
    );
    await fc.assert(property, { seed: 1, numRuns: 25 });
  }
});

test("an import may ask for a lower rate", async () => {
  const { default: sound } = await importAsset("a.ogg", { "a.ogg": TONES.ogg }, 'with { sampleRate: "11025" }');
  assert.equal([sound.sampleRate, sound.samples.length], [11025, 2750]);
  assert.ok(errorOf(sound.samples, 11025) < 4);
});

function warningsOnPlaying(file: Uint8Array) {
  const warnings = [];
  const options = { card: new Map([["inline/a.wav", file]]), onWarning: (text) => warnings.push(text) };
  startCart({ loop: (gb) => gb.sound.play("a.wav") }, options).step(0);
  return warnings.join();
}

test("convert writes the WAV that a console plays, but not over its source", async () => {
  const { cwd } = await converted(["a.ogg", "-o", "a.wav"], { "a.ogg": TONES.ogg });
  const file = readFileSync(join(cwd, "a.wav"));
  assert.equal(
    [20, 22, 24, 34].map((at) => file.readUInt16LE(at)),
    [1, 1, 44100, 8],
  );
  assert.is(file.length, 44 + 11000);
  assert.ok(errorOf(file.subarray(44), 44100) < 2);
  assert.is(warningsOnPlaying(file), "");
  assert.match((await converted(["a.wav", "-o", "./a.wav"], { "a.wav": file })).stderr, /would lose the original/);
});

test("a card's WAV that a console would misplay gets a warning", () => {
  assert.match(
    warningsOnPlaying(SAMPLES["16 bits"]),
    /a\.wav is 16-bit mono at 22050 Hz, so a console plays it as noise/,
  );
  assert.match(warningsOnPlaying(SAMPLES["8 bits"]), /at 200% of its speed.*gbmeta convert/);
});

test.run();
