import { HALF_OPAQUE } from "../../../../core/pixels/pixel-conversion.ts";
import type { RgbaImage } from "../pictures/rgba-image.ts";

/** Brightness, from 0 to 255. Among lighter pixels, those below the first are an outline or a shadow. */
const DARK = 64;
const LIGHT = 128;

export const SHADES_LOST: string =
  "Its letters have several colours or soft edges, which are lost: a font is drawn in one colour.";

/** Which pixels of a font's picture are its letters. */
export interface Lettering {
  hasDot(x: number, y: number): boolean;
  /** Whether the picture holds more than the dots can tell. */
  hasShades: boolean;
}

/** Letters are what is opaque. In a picture with no transparency, they are what stands out from its commonest colour. */
export function letteringOf({ width, height, rgba }: RgbaImage): Lettering {
  const view = new DataView(rgba.buffer, rgba.byteOffset, rgba.length);
  const pixelAt = (at: number): number => (rgba[at + 3] === 0 ? 0 : view.getUint32(at));
  const counts = new Map<number, number>();
  for (let at = 0; at < rgba.length; at += 4) counts.set(pixelAt(at), (counts.get(pixelAt(at)) ?? 0) + 1);
  const colors = [...counts.keys()];
  const isInk = colors.some((color) => !isOpaque(color)) ? opaqueInk(colors) : contrastingInk(counts);
  return {
    hasDot: (x, y) => x < width && y < height && isInk(pixelAt((y * width + x) * 4)),
    hasShades: colors.length > 2,
  };
}

function opaqueInk(colors: number[]): (color: number) => boolean {
  const hasLight = colors.some((color) => isOpaque(color) && brightness(color) >= LIGHT);
  return (color) => isOpaque(color) && (!hasLight || brightness(color) >= DARK);
}

function contrastingInk(counts: Map<number, number>): (color: number) => boolean {
  const [background] = [...counts].reduce((most, entry) => (entry[1] > most[1] ? entry : most));
  const contrast = (color: number): number =>
    channelsOf(color).reduce((sum, level, channel) => sum + Math.abs(level - channelsOf(background)[channel]), 0);
  const strongest = [...counts.keys()].reduce((most, color) => Math.max(most, contrast(color)), 1);
  return (color) => contrast(color) * 2 >= strongest;
}

function isOpaque(color: number): boolean {
  return (color & 0xff) >= HALF_OPAQUE;
}

function channelsOf(color: number): number[] {
  return [color >>> 24, (color >> 16) & 0xff, (color >> 8) & 0xff];
}

function brightness(color: number): number {
  return Math.max(...channelsOf(color));
}
