import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { type Gamebuino, Sound_FX_Wave } from "../../../emulator/cart/index.ts";
import { startCart } from "../../helpers/carts.ts";

const { NOISE, SQUARE } = Sound_FX_Wave;
const FRAME = 1764;

/** The speaker's output over some frames, for a sound started in the first. */
function record(frames: number, begin: (gb: Gamebuino) => unknown, card?: Map<string, Uint8Array>) {
  const machine = startCart({ loop: (gb) => gb.frameCount === 1 && begin(gb) }, { sound: true, card });
  for (let frame = 0; frame < frames; frame++) machine.step(0);
  return machine.takeSound();
}

/** Where the level jumps up. The DC filter and the bias only ever slide. */
function rises(samples: Int16Array, least = 1200) {
  const places: number[] = [];
  for (let i = 1; i < samples.length; i++) {
    if (samples[i] - samples[i - 1] > least && i - (places.at(-1) ?? -9) > 2) places.push(i);
  }
  return places;
}

function hertz(samples: Int16Array) {
  const places = rises(samples.subarray(600));
  return ((places.length - 1) * 44100) / (places.at(-1) - places[0]);
}

function swing(samples: Int16Array) {
  return Math.max(...samples) - Math.min(...samples);
}

function near(actual: number, expected: number, tolerance: number) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

/** What `probe` says in each frame about the channel that `begin` starts. */
function watch(frames: number, begin: (gb: Gamebuino) => number, probe: "isPlaying" | "getPos") {
  const seen: unknown[] = [];
  let channel = -1;
  const machine = startCart({
    loop(gb) {
      if (gb.frameCount === 1) channel = begin(gb);
      seen.push(gb.sound[probe](channel));
    },
  });
  for (let frame = 0; frame < frames; frame++) machine.step(0);
  return seen;
}

test("a second of play gives a second of samples, all zero in silence", () => {
  const samples = record(25, () => {});
  near(samples.length, 44100, 1);
  assert.is(swing(samples), 0);
});

test("a tone flips every ⌊22050 / hz⌋ + 1 samples of the console's 44,117.6 Hz", () => {
  near(hertz(record(25, (gb) => gb.sound.tone(440))), 48e6 / 1088 / 102, 0.2);
});

test("a tone is heard for its duration, and its channel is freed on the console's frame", () => {
  near(rises(record(10, (gb) => gb.sound.tone(2000, 100))).at(-1), 4410, 30);
  assert.equal(
    watch(5, (gb) => gb.sound.tone(440, 100), "isPlaying"),
    [true, true, true, false, false],
  );
  assert.equal(
    watch(3, (gb) => gb.sound.tone(440, 80), "isPlaying"),
    [true, true, false],
  );
});

test("a fifth sound finds no channel until one is stopped", () => {
  record(1, ({ sound }) => {
    assert.equal(
      [1, 2, 3, 4, 5].map(() => sound.tone(440)),
      [0, 1, 2, 3, -1],
    );
    sound.stop(2);
    sound.stop(-1);
    assert.is(sound.tone(440), 2);
    assert.not(sound.isPlaying(4));
  });
});

test("each step of volume doubles the level, and muting silences it", () => {
  const at = (volume: number) =>
    swing(record(5, ({ sound }) => [sound.setVolume(volume), sound.tone(4000)]).slice(-FRAME));
  near(at(7) / at(6), 2, 0.02);
  assert.is(at(99), at(8));
  assert.is(at(0), 0);
  assert.is(swing(record(2, ({ sound }) => [sound.mute(), sound.tone(440)])), 0);
});

for (const [pitch, halfPeriod] of [
  [0, 190],
  [12, 94],
  [19, 64],
  [35, 26],
]) {
  test(`a pattern's pitch ${pitch} flips every ${halfPeriod + 1} samples`, () => {
    const samples = record(10, (gb) => gb.sound.play([0x0005, 0x2000 | (pitch << 2), 0]));
    near(hertz(samples), 48e6 / 1088 / (2 * halfPeriod + 2), 0.3);
  });
}

test("a pattern's notes last their length plus one frame, and a rest is silent", () => {
  const pattern = new Uint16Array([0x0005, 0x0138, 0x00fc, 0x0068, 0]);
  assert.equal(
    watch(6, (gb) => gb.sound.play(pattern), "getPos"),
    [0, 2, 2, 3, 4, 0xffffffff],
  );
  const samples = record(6, (gb) => gb.sound.play(pattern));
  const heard = [0, 1, 2, 3, 4].filter(
    (frame) => rises(samples.subarray(frame * FRAME + 9, (frame + 1) * FRAME)).length,
  );
  assert.equal(heard, [0, 1, 3]);
});

test("a looping pattern starts again, even without a closing zero", () => {
  assert.equal(
    watch(6, (gb) => gb.sound.play([0x0038], true), "getPos"),
    [0, 1, 0, 1, 0, 1],
  );
});

const square = (length: number) => Uint8Array.from({ length }, (_, i) => (i % 100 < 50 ? 64 : 192));

test("raw samples play one an interrupt, up to their length, and may loop", () => {
  near(hertz(record(5, (gb) => gb.sound.play(square(100), true))), 441.2, 0.3);
  assert.equal(
    watch(4, (gb) => gb.sound.play(square(9000), 4000), "getPos"),
    [0, 1765, 3530, 0xffffffff],
  );
});

test("an imported sound plays at its own rate", () => {
  near(hertz(record(10, (gb) => gb.sound.play({ samples: square(8000), sampleRate: 22050 }))), 220.5, 0.3);
});

test("a WAV file is found on the card in any letter case, and a missing one gives -1", () => {
  const file = Buffer.concat([Buffer.from("RIFF....WAVEjunk\x01\0\0\0..data\x10\x27\0\0", "latin1"), square(10000)]);
  const samples = record(5, (gb) => gb.sound.play("sfx/beep.wav"), new Map([["INLINE/SFX/BEEP.WAV", file]]));
  near(hertz(samples), 441.2, 0.3);
  record(1, (gb) => assert.is(gb.sound.play("none.wav"), -1));
});

test("an effect plays its steps while they say to continue, at 20 ms a unit", () => {
  const samples = record(10, (gb) =>
    gb.sound.fx([
      [SQUARE, 1, 100, 0, 0, 50, 5],
      [SQUARE, 0, 100, 0, 0, 25, 5],
      [SQUARE, 0, 100, 0, 0, 10, 5],
    ]),
  );
  near(hertz(samples.subarray(0, 4400)), 441.2, 1);
  near(hertz(samples.subarray(4400, 8800)), 882.4, 2);
  near(rises(samples).at(-1), 8820, 55);
});

test("an effect's volume slides by its sweep / 256 every four samples", () => {
  // From 100 at -64 / 256 a step, nothing is left after 400 steps.
  near(
    rises(
      record(5, (gb) => gb.sound.fx([SQUARE, 0, 200, -64, 0, 10, 10])),
      100,
    ).at(-1),
    1600,
    60,
  );
});

test("an effect's period slides by its sweep / 256 at each flip", () => {
  const places = rises(record(5, (gb) => gb.sound.fx([SQUARE, 0, 200, 0, 64, 40, 10])));
  // The 41st and 42nd half periods are 40 + 41 / 4 and 40 + 42 / 4 samples long.
  near(places[20] - places[19], 100, 2);
});

test("noise has no one period, and a new effect replaces the last", () => {
  const places = rises(
    record(5, ({ sound }) => [sound.fx([SQUARE, 0, 99, 0, 0, 9, 99]), sound.fx([NOISE, 0, 200, 0, 0, 32, 5])]),
  );
  assert.ok(new Set(places.slice(1).map((at, i) => (at - places[i]) >> 2)).size > 4);
  assert.ok(places.at(-1) < 4420);
});

test("the three stock effects are short, audible and different", () => {
  const sounds = (["playOK", "playCancel", "playTick"] as const).map((name) =>
    rises(record(10, (gb) => gb.sound[name]())),
  );
  for (const places of sounds) assert.ok(places.length > 3 && places.at(-1) < 4 * FRAME);
  assert.is(new Set(sounds.map(String)).size, 3);
});

test("startEfxOnly pauses music", () => {
  assert.equal(
    watch(3, ({ sound }) => [sound.play(square(9000)), sound.startEfxOnly()][0] as number, "getPos"),
    [0, 0, 0],
  );
});

test("a cart sees the same with the sound option on or off, whatever numbers it gives", () => {
  const value = fc.oneof(fc.integer({ min: -5, max: 3000 }), fc.double());
  const calls = fc.array(fc.tuple(fc.nat(5), value, value), { minLength: 4, maxLength: 10 });
  const run = (script: number[][], sound: boolean) => {
    const seen: number[] = [];
    const loop = (gb: Gamebuino) => {
      const [kind, a, b] = script[gb.frameCount - 1];
      [
        () => gb.sound.tone(a, b),
        () => gb.sound.play([a, b], a > b),
        () => gb.sound.play(square(5000), a, a > b),
        () => gb.sound.play({ samples: square(900), sampleRate: a }, a > b),
        () => gb.sound.fx([a > b ? NOISE : SQUARE, 1, a, b, a, b, a]),
        () => gb.sound.setVolume(a),
      ][kind]();
      seen.push(...[0, 1, 2, 3].map((channel) => gb.sound.getPos(channel)));
    };
    const machine = startCart({ loop }, { sound });
    for (const _ of script) machine.step(0);
    assert.is(machine.takeSound().length > 0, sound);
    return String(seen);
  };
  fc.assert(
    fc.property(calls, (script) => run(script, true) === run(script, false)),
    { seed: 1, numRuns: 60 },
  );
});

test.run();
