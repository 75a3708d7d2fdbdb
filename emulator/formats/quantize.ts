/// <reference path="./gifenc.d.ts" />
import gifenc, { type Palette } from "gifenc/dist/gifenc.js";
import { blueOf, greenOf, redOf } from "../../core/pixels/color.ts";

/** The quantiser takes time in the square of the colours that it tells apart: seconds for a photograph in RGB565. */
const MAX_EXACT_COLORS = 1024;

/** At most `count` colours that stand well for these RGB565 pixels, as red, green and blue; and the pixels as RGBA. */
export function quantize(pixels: Uint16Array, count: number): { palette: Palette; rgba: Uint8Array } {
  const rgba = new Uint8Array(pixels.length * 4).fill(0xff);
  const seen = new Uint8Array(0x10000);
  let colors = 0;
  for (let i = 0; i < pixels.length; i++) {
    const color = pixels[i];
    rgba[i * 4] = redOf(color);
    rgba[i * 4 + 1] = greenOf(color);
    rgba[i * 4 + 2] = blueOf(color);
    colors += 1 - seen[color];
    seen[color] = 1;
  }
  return { palette: gifenc.quantize(rgba, count, { format: colors > MAX_EXACT_COLORS ? "rgb444" : "rgb565" }), rgba };
}
