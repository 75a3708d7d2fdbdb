import { join } from "node:path";
import { BUTTON_NAMES } from "../../../emulator/board/buttons.ts";
import { readCanvas, until } from "../../helpers/browser.ts";
import { scratch } from "../../helpers/scratch.ts";

/** Shows what it senses as the colours of its first pixels. A counts up, saves the count, and starts a tone that outlasts any wait. */
const PROBE_CART = `
import { Button, ColorMode } from "gbmeta";
let presses = 0;
export function setup(gb) {
  gb.display.init(0, 0, ColorMode.rgb565);
}
export function loop(gb) {
  let held = 0;
  for (let button = 0; button < 8; button++) {
    if (gb.buttons.repeat(button, 0)) held |= 1 << button;
    if (gb.buttons.pressed(button)) presses++;
  }
  if (gb.buttons.pressed(Button.a)) {
    gb.save.set(0, gb.save.get(0) + 1);
    gb.sound.tone(440, 90_000);
  }
  [gb.frameCount, held, presses, gb.save.get(0)].forEach((value, x) => {
    gb.tft.setAddrWindow(x, 0, x, 0);
    gb.tft.pushColor(value);
  });
}`;

export const probeCart = join(scratch({ "probe/cart.ts": PROBE_CART }), "probe", "cart.ts");

/** Reads the probe cart's senses from its screen. */
export function probe(scope: Parameters<typeof readCanvas>[0]) {
  const read = async () => {
    const [frame, held, presses, saved] = await readCanvas(scope, 4);
    return { frame, presses, saved, held: BUTTON_NAMES.filter((_, bit) => held & (1 << bit)).join("+") };
  };
  /** Waits until the game has seen whatever was done before this call. */
  const settle = async () => {
    const { frame } = await read();
    await until(async () => (await read()).frame > frame + 3, true);
    return read();
  };
  return {
    settle,
    holds: (buttons: string) => until(async () => (await read()).held, buttons),
    hasSaved: (count: number) => until(async () => (await read()).frame > 0 && (await read()).saved, count),
  };
}
