// The separable blend modes of the W3C's compositing standard, which Tiled and Aseprite share.
import { blueOf, greenOf, type Rgb565, redOf, rgb565 } from "../pixels/color.ts";
import { type Blend, blendLinear } from "./blend.ts";

/** Mixes one channel, from 0 to 255. */
export type ChannelBlend = (under: number, over: number) => number;

/** The product over 255, rounded: adding a value's top byte to it turns a shift by 8 into that division. */
export const multiply: ChannelBlend = (under, over) => {
  const product = under * over + 128;
  return (product + (product >> 8)) >> 8;
};
const screen: ChannelBlend = (under, over) => under + over - multiply(under, over);
const hardLight: ChannelBlend = (under, over) =>
  over < 128 ? multiply(under, 2 * over) : screen(under, 2 * over - 255);

export const divide: ChannelBlend = (under, over) =>
  under === 0 ? 0 : Math.min(Math.round((under * 255) / over), 255);

function softLight(under: number, over: number): number {
  const [base, light] = [under / 255, (2 * over) / 255 - 1];
  const lifted = base <= 0.25 ? ((16 * base - 12) * base + 4) * base : Math.sqrt(base);
  return Math.round(255 * (base + light * (light <= 0 ? base * (1 - base) : lifted - base)));
}

export const CHANNEL_BLENDS = {
  normal: (_under, over) => over,
  add: (under, over) => Math.min(under + over, 255),
  multiply,
  screen,
  overlay: (under, over) => hardLight(over, under),
  darken: (under, over) => Math.min(under, over),
  lighten: (under, over) => Math.max(under, over),
  "color-dodge": (under, over) => divide(under, 255 - over),
  "color-burn": (under, over) => 255 - divide(255 - under, over),
  "hard-light": hardLight,
  "soft-light": softLight,
  difference: (under, over) => Math.abs(under - over),
  exclusion: (under, over) => under + over - 2 * multiply(under, over),
} satisfies Record<string, ChannelBlend>;

export type BlendModeName = keyof typeof CHANNEL_BLENDS;

/** A blend that multiplies a picture by `tint`, a colour such as 0xff8000, and then lays it on in this mode. */
export function layerBlend(mode: BlendModeName, tint: number = 0xffffff): Blend {
  if (!Object.hasOwn(CHANNEL_BLENDS, mode)) {
    throw new RangeError(`There is no blend mode "${mode}". There are: ${Object.keys(CHANNEL_BLENDS).join(", ")}.`);
  }
  const mix: ChannelBlend = CHANNEL_BLENDS[mode];
  const [red, green, blue] = [(tint >> 16) & 0xff, (tint >> 8) & 0xff, tint & 0xff];
  return (under: Rgb565, over: Rgb565, alpha: number): Rgb565 => {
    const mixed = rgb565(
      mix(redOf(under), multiply(redOf(over), red)),
      mix(greenOf(under), multiply(greenOf(over), green)),
      mix(blueOf(under), multiply(blueOf(over), blue)),
    );
    return alpha === 255 ? mixed : blendLinear(under, mixed, alpha);
  };
}
