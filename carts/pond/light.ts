// Every picture has fixed indices into one palette, so nightfall, the flash and the ripples only change its entries.
import { blendLinear, type Color } from "gbmeta";
import dusk from "./dusk.gpl";

/** Entries of dusk.gpl. Those from the moon on give their own light. */
export const NIGHT = 0;
const FIRST_RIPPLE = 6;
export const MOON = 13;
const FIREFLY = 15;

const RIPPLES = 3;
const RIPPLE_MS = 240;

export const palette: Color[] = [...dusk];

/** `darkness` and `flash` run from 0 to 255. */
export function relight(darkness: number, flash: number, timeMs: number): void {
  const turns = Math.floor(timeMs / RIPPLE_MS);
  for (let entry = 0; entry < MOON; entry++) {
    const ripple = entry - FIRST_RIPPLE;
    const color = dusk[ripple >= 0 && ripple < RIPPLES ? FIRST_RIPPLE + ((ripple + turns) % RIPPLES) : entry];
    palette[entry] = blendLinear(blendLinear(color, dusk[NIGHT], darkness), dusk[FIREFLY], flash);
  }
}
