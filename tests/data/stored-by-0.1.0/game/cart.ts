import { Button, ColorMode, type Gamebuino } from "gbmeta";

export function setup(gb: Gamebuino): void {
  gb.display.init(0, 0, ColorMode.rgb565);
}

/** A adds one to the saved score. The first pixel is the score plus one. */
export function loop(gb: Gamebuino): void {
  if (gb.buttons.pressed(Button.a)) gb.save.set(0, gb.save.get(0) + 1);
  gb.tft.setAddrWindow(0, 0, 0, 0);
  gb.tft.pushColor(gb.save.get(0) + 1);
}
