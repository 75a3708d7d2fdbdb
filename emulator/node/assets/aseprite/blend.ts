// How Aseprite lays one pixel on another. A pixel is four bytes, red first, with straight alpha.
import { CHANNEL_BLENDS, type ChannelBlend, divide, multiply } from "../../../../core/blit/blend-modes.ts";

type Rgb = number[];
export type ColorBlend = (under: Rgb, over: Rgb) => Rgb;

const byChannel =
  (mix: ChannelBlend): ColorBlend =>
  (under, over) =>
    under.map((level, channel) => mix(level, over[channel]));

/** A mode that trades hue, saturation and luminosity, which works on fractions. */
const byQuality =
  (mix: ColorBlend): ColorBlend =>
  (under, over) =>
    mix(
      under.map((level) => level / 255),
      over.map((level) => level / 255),
    ).map((level) => Math.trunc(255 * level));

const SEPARABLE = [
  "multiply",
  "screen",
  "overlay",
  "darken",
  "lighten",
  "color-dodge",
  "color-burn",
  "hard-light",
  "soft-light",
  "difference",
  "exclusion",
] as const;

/** By the number that a file gives, from 1. Mode 0 is the normal one. */
const blendsWith = (saturate: (color: Rgb, wanted: number) => Rgb): ColorBlend[] => [
  ...SEPARABLE.map((name) => byChannel(CHANNEL_BLENDS[name])),
  byQuality((under, over) => withLuminosity(saturate(over, saturation(under)), luminosity(under))),
  byQuality((under, over) => withLuminosity(saturate(under, saturation(over)), luminosity(under))),
  byQuality((under, over) => withLuminosity(over, luminosity(under))),
  byQuality((under, over) => withLuminosity(under, luminosity(over))),
  byChannel(CHANNEL_BLENDS.add),
  byChannel((under, over) => Math.max(under - over, 0)),
  byChannel(divide),
];
export const COLOR_BLENDS: ColorBlend[] = blendsWith(withSaturation);
/** What the author of an older file saw and exported. */
export const OLD_COLOR_BLENDS: ColorBlend[] = blendsWith(withOldSaturation);

function luminosity([red, green, blue]: Rgb): number {
  return 0.3 * red + 0.59 * green + 0.11 * blue;
}

function saturation(color: Rgb): number {
  return Math.max(...color) - Math.min(...color);
}

function withSaturation(color: Rgb, wanted: number): Rgb {
  const [least, range] = [Math.min(...color), saturation(color)];
  return color.map((level) => (range > 0 ? ((level - least) * wanted) / range : 0));
}

/** Before 1.3.13, Aseprite left a channel as it was if it shared the lowest level with the next one. */
function withOldSaturation(color: Rgb, wanted: number): Rgb {
  const [least, most] = [Math.min(...color), Math.max(...color)];
  const skipped = color.findIndex((level, channel) => level === least && color[channel + 1] === least);
  // The last of the highest channels was set outright, which rounds differently.
  const highest = most > least ? color.lastIndexOf(most) : -1;
  return withSaturation(color, wanted).map((level, channel) =>
    channel === skipped ? least : channel === highest ? wanted : level,
  );
}

function withLuminosity(color: Rgb, wanted: number): Rgb {
  const shift = wanted - luminosity(color);
  const shifted = color.map((level) => level + shift);
  const [middle, least, most] = [luminosity(shifted), Math.min(...shifted), Math.max(...shifted)];
  const raised = least < 0 ? shifted.map((level) => middle + ((level - middle) * middle) / (middle - least)) : shifted;
  return most > 1 ? raised.map((level) => middle + ((level - middle) * (1 - middle)) / (most - middle)) : raised;
}

/** Lays the pixel at `from` in `source` on that at `to` in `target`, with an opacity from 0 to 255. */
export function layPixel(
  target: Uint8Array,
  to: number,
  source: Uint8Array,
  from: number,
  opacity: number,
  blend?: ColorBlend,
): void {
  const alpha = multiply(source[from + 3], opacity);
  const underAlpha = target[to + 3];
  const total = alpha + underAlpha - multiply(underAlpha, alpha);
  if (total === 0) return;
  const blended = underAlpha > 0 && blend?.(rgbAt(target, to), rgbAt(source, from));
  for (let channel = 0; channel < 3; channel++) {
    const under = target[to + channel];
    let level = under + Math.trunc(((source[from + channel] - under) * alpha) / total);
    if (blended) {
      // A mode shows only as far as there is something underneath.
      const mixed = under + Math.trunc(((blended[channel] - under) * alpha) / total);
      level += multiply(mixed - level, underAlpha);
      level += multiply(mixed - level, multiply(underAlpha, alpha));
    }
    target[to + channel] = level;
  }
  target[to + 3] = total;
}

function rgbAt(bytes: Uint8Array, at: number): Rgb {
  return [bytes[at], bytes[at + 1], bytes[at + 2]];
}
