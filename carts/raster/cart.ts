// A reef in full colour, drawn in slices: tiles, ten fish that the seed places, and a jellyfish that shows them through.
// The D-pad nudges the jellyfish.
import { ColorMode, type Gamebuino, SliceRenderer } from "gbmeta";
import { Fish } from "./fish.ts";
import { Jellyfish } from "./jellyfish.ts";
import { Reef } from "./reef.ts";

const FISH_COUNT = 10;

const actors = [new Reef(), ...Array.from({ length: FISH_COUNT }, (_, number) => new Fish(number)), new Jellyfish()];
// Each actor draws once a slice, so tall slices are quicker. Two of 32 rows still fit in the console's RAM.
const renderer = new SliceRenderer(32);

export function setup(gb: Gamebuino): void {
  // Sending a whole screen takes 14 ms of each frame's 25.
  gb.setFrameRate(40);
  gb.display.init(0, 0, ColorMode.rgb565);
  for (const actor of actors) renderer.subscribe(actor);
}

export function loop(gb: Gamebuino): void {
  for (const actor of actors) actor.update(gb);
  renderer.render(gb.tft);
}
