import { test } from "uvu";
import * as assert from "uvu/assert";
import { FreezeWatch } from "../../../emulator/snapshot/freeze-watch.ts";

interface Game {
  reads(frame: number): boolean;
  picture?(frame: number): number;
  saves?(frame: number): number;
}

/** Plays a stand-in for a compiled game, and gives the number of frames that this took. */
function play({ reads, picture = () => 0, saves = () => 0 }: Game, frames: number) {
  const machine = {
    frame: 0,
    timedOut: false,
    cardRevision: 0,
    readScreen: () => Uint16Array.of(0, picture(machine.frame)),
    step() {
      machine.timedOut = !reads(++machine.frame);
      machine.cardRevision = saves(machine.frame);
      return machine.timedOut ? 250 : 40;
    },
  };
  const watch = new FreezeWatch(machine, "game");
  for (let frame = 1; frame <= frames; frame++) watch.step(0);
  watch.finish();
  return machine.frame;
}

const before = (end: number) => (frame: number) => frame < end;

for (const frames of [40, 41, 1000]) {
  test(`a game that freezes in frame 40 of ${frames} has hung there`, () => {
    assert.throws(() => play({ reads: before(40) }, frames), /game hung in frame 40: for 30 s/);
  });
}

for (const [name, game, frames, played] of [
  ["freezes only after the run", { reads: before(40) }, 39, 39],
  ["thinks for 29 s, twice", { reads: (frame) => frame < 40 || frame % 117 === 39 }, 200, 273],
  ["draws for ever", { reads: before(40), picture: (frame) => frame >> 6 }, 300, 320],
  ["writes for ever", { reads: before(40), saves: (frame) => frame >> 6 }, 300, 320],
  ["reads the buttons only as it starts", { reads: before(20) }, 300, 300],
] satisfies [string, Game, number, number][]) {
  test(`a game that ${name} has not hung`, () => assert.is(play(game, frames), played));
}

test.run();
