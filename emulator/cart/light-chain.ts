import { blueOf, greenOf, redOf } from "../../core/pixels/color.ts";
import type { Surface } from "../../core/pixels/surface.ts";
import { LIGHT_COUNT, type Lights } from "../board/lights.ts";

const ROWS = LIGHT_COUNT / 2;
/** For each level of the console's setting. */
const BRIGHTNESS = [0, 16, 64, 143, 255];

/** Shows the 2x4 picture of `gb.lights`. The chain runs down its right column and up its left. */
export function showLights(picture: Surface, level: number, lights: Lights): void {
  const scale = ((BRIGHTNESS[level] ?? 255) + 1) / 256;
  for (let light = 0; light < LIGHT_COUNT; light++) {
    const pixel = light < ROWS ? picture.getPixel(1, light) : picture.getPixel(0, LIGHT_COUNT - 1 - light);
    const color = picture.decode(pixel);
    lights.set(light, redOf(color) * scale, greenOf(color) * scale, blueOf(color) * scale);
  }
}
