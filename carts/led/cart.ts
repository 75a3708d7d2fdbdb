// A harbour at sunset on a wall of LEDs. A switches the effect off and on.
import { Button, ColorMode, type Gamebuino, LedEffect } from "gbmeta";
import { drawHarbour } from "./harbour.ts";
import { FLAT_SHADES, LED_SHADES, PALETTE } from "./palette.ts";

const LEDS = new LedEffect(LED_SHADES);
const FLAT = new LedEffect(FLAT_SHADES);

let lit = true;

export function setup(gb: Gamebuino): void {
  gb.display.init(160, 128, ColorMode.index);
  gb.display.setPalette(PALETTE);
}

export function loop(gb: Gamebuino): void {
  if (gb.buttons.pressed(Button.a)) lit = !lit;
  // The scene takes the display's top left quarter, and the effect spreads it over the whole.
  drawHarbour(gb.display.surface, gb.millis());
  (lit ? LEDS : FLAT).expand(gb.display);
}
