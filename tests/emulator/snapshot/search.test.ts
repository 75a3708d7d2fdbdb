import { test } from "uvu";
import * as assert from "uvu/assert";
import { buttonMask } from "../../../emulator/board/buttons.ts";
import type { Outing, TryResult } from "../../../emulator/snapshot/exploring/outing.ts";
import { featuresOf, Scenery } from "../../../emulator/snapshot/exploring/scenery.ts";
import { Search } from "../../../emulator/snapshot/exploring/search.ts";

const [LEFT, RIGHT, MENU] = (["left", "right", "menu"] as const).map(buttonMask);
const PIXELS = 160 * 128;
const WHITE = 0xffff;

function withDots(...pixels: number[]) {
  const screen = new Uint16Array(PIXELS);
  for (const pixel of pixels) screen[pixel] = WHITE;
  return featuresOf(screen);
}

test("a dot is worth most in a new tile, less elsewhere in a known one, and least where it has been", () => {
  const scenery = new Scenery();
  for (let look = 0; look < 200; look++) scenery.see(withDots(0));
  const [same, moved, added] = [withDots(0), withDots(2), withDots(0, 80)].map((picture) => scenery.see(picture));
  assert.ok(moved > 10 * same && added > 5 * moved, `${same}, ${moved}, ${added}`);
});

/** How far a search gets along a corridor that shows only on the screen. Left and Menu lead back to its start. */
async function walkCorridor(seed: number, isVisible: boolean) {
  const rooms = Array.from({ length: 80 }, (_, room) =>
    withDots(isVisible ? 16 * (160 * Math.floor(room / 10) + (room % 10)) : 0),
  );
  let farthest = 0;
  const step = (x: number, buttons: number) => (buttons & (LEFT | MENU) ? 0 : buttons & RIGHT ? x + 1 : x);
  const play = async ({ save, approach, tries }: Outing) =>
    tries.map((inputs): TryResult => {
      const start = (save?.frame ?? 0) + approach.length;
      let x = [...approach].reduce(step, save?.checkpoint.x ?? 0);
      const news = [...inputs].flatMap((buttons, index) => {
        x = step(x, buttons);
        farthest = Math.max(farthest, x);
        return index % 4 ? [] : { frame: start + index + 1, code: [], values: [], picture: rooms[(x >> 4) % 80] };
      });
      const end = start + inputs.length;
      return { end, news, saves: [{ frame: end, checkpoint: { x }, still: 0, printed: [] }], faults: [] };
    });
  const settings = { frames: 20_000, longestGame: 4000, buttons: 0x7f, hasSaves: true, openingFrames: 0 };
  await new Search(play, { ...settings, seed, seedOfGame: () => 0 }).run();
  return farthest;
}

test("new pictures alone lead the search far down a corridor", async () => {
  for (const seed of [0, 1, 2]) {
    const [seeing, blind] = [await walkCorridor(seed, true), await walkCorridor(seed, false)];
    assert.ok(seeing > 2 * blind, `${seeing} steps, and ${blind} with nothing to see`);
  }
});

test.run();
