// What "gbmeta" gives to a program that is not a cart, such as a test. A cart's black is -0, to tell it from index 0, but
// a pixel that a test reads is a plain number, and assertions hold -0 and 0 apart. So here black is 0.
import type { Rgb565 } from "../../core/pixels/color.ts";
import * as cart from "./index.ts";

export * from "./index.ts";

export const Color = { ...cart.Color, black: 0 };
export const BLACK: cart.Color = 0 as number;

export function asColor(value: Rgb565): cart.Color {
  return cart.asColor(value) | 0;
}

export function rgb565(red: number, green: number, blue: number): cart.Color {
  return cart.rgb565(red, green, blue) | 0;
}

export class Image extends cart.Image {
  override getPixelColor(x: number, y: number): cart.Color {
    return super.getPixelColor(x, y) | 0;
  }
}
