import { test } from "uvu";
import * as assert from "uvu/assert";
import { FreezeWatch } from "../../../emulator/snapshot/freeze-watch.ts";

type Sign = "picture" | "lights" | "saves" | "printed" | "soundRate";
type Game = { reads(frame: number): boolean } & { [sign in Sign]?: (frame: number) => number };

/** Plays a stand-in for a compiled game, and gives the number of frames that this took. */
function play(game: Game, frames: number) {
  const now = (sign: Sign) => game[sign]?.(machine.frame) ?? 0;
  const machine = {
    frame: 0,
    activity: { isStalled: false, printedBytes: 0, speakerTravel: 0 },
    cardRevision: 0,
    readScreen: () => Uint16Array.of(0, now("picture")),
    readLights: () => Uint8Array.of(now("lights")),
    step() {
      const isStalled = !game.reads(++machine.frame);
      const durationMs = isStalled ? 250 : 40;
      const speakerTravel = machine.activity.speakerTravel + now("soundRate") * durationMs;
      machine.activity = { isStalled, printedBytes: now("printed"), speakerTravel };
      machine.cardRevision = now("saves");
      return durationMs;
    },
  };
  const watch = new FreezeWatch(machine, "game");
  for (let frame = 1; frame <= frames; frame++) watch.step(0);
  watch.finish();
  return machine.frame;
}

const before = (end: number) => (frame: number) => frame < end;
const slowly = (frame: number) => frame >> 6;

for (const [name, game, frames, hungIn] of [
  ["in the run's last frame", {}, 40, 40],
  ["long before the run's end", {}, 1000, 40],
  ["with a note still sounding", { soundRate: (frame) => 88 + (frame % 2) }, 41, 40],
  ["with a buffer of music going round", { soundRate: (frame) => (frame % 3 ? 500 : 590) }, 41, 40],
  ["and prints a last word after the run", { printed: (frame) => Number(frame >= 50) }, 41, 50],
] satisfies [string, Partial<Game>, number, number][]) {
  test(`a game that freezes ${name} has hung`, () => {
    assert.throws(() => play({ reads: before(40), ...game }, frames), new RegExp(`hung in frame ${hungIn}: for 30 s`));
  });
}

// A minute of playing on is 240 frames.
for (const [name, game, frames, played] of [
  ["freezes only after the run", {}, 39, 39],
  ["thinks for 29 s, twice", { reads: (frame) => frame < 40 || frame % 117 === 39 }, 200, 273],
  ["draws for ever", { picture: slowly }, 300, 540],
  ["blinks for ever", { lights: slowly }, 300, 540],
  ["writes for ever", { saves: slowly }, 300, 540],
  ["prints for ever", { printed: slowly }, 300, 540],
  ["plays a tune for ever", { soundRate: (frame) => [262, 330, 392][frame % 3] }, 300, 540],
] satisfies [string, Partial<Game>, number, number][]) {
  test(`a game that ${name} has not hung`, () => assert.is(play({ reads: before(40), ...game }, frames), played));
}

test.run();
