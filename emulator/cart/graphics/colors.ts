// C++ tells a Color from a ColorIndex, and a ColorMode from a frame count, by type. Here they are all numbers, so the
// few values that could be mistaken carry a mark, which a typed array drops.
import { type Rgb565, rgb565 } from "../../../core/pixels/color.ts";
import { PALETTE_SIZE } from "../../../core/pixels/palette.ts";

const MARK = 0x10000;

export enum Color {
  /** Equal to 0, but known from index 0 by its sign. */
  black = -0,
  darkblue = 0x0210,
  purple = 0x9008,
  green = 0x044a,
  brown = 0xcc68,
  darkgray = 0x5268,
  gray = 0xacd0,
  white = 0xffff,
  red = 0xd8e4,
  orange = 0xfd42,
  yellow = 0xf720,
  lightgreen = 0x8668,
  lightblue = 0x7ddf,
  blue = 0x4439,
  pink = 0xca30,
  beige = 0xfeb2,
}

export enum ColorIndex {
  black,
  darkblue,
  purple,
  green,
  brown,
  darkgray,
  gray,
  white,
  red,
  orange,
  yellow,
  lightgreen,
  lightblue,
  blue,
  pink,
  beige,
}

export enum ColorMode {
  rgb565 = 0x10000,
  index = 0x10001,
}

export enum BlendMode {
  blend,
  add,
  subtract,
  multiply,
  screen,
}

/** A Color, or a ColorIndex: any plain number from 0 to 15 is an index. */
export type Ink = Color | ColorIndex | number;

/** The cast `(Color)value`: it keeps black and the darkest blues from being taken for indices. */
export function asColor(value: Rgb565): Color {
  const color = value & 0xffff;
  return color >= PALETTE_SIZE ? color : color === 0 ? Color.black : color | MARK;
}

/** Cuts 8-bit channels down to a Color. */
export function createColor(red: number, green: number, blue: number): Color {
  return asColor(rgb565(red, green, blue));
}

/** Types are not checked when a cart runs, and a colour from the web would quietly become another. */
export function isInk(ink: Ink): boolean {
  return typeof ink === "number" && !(ink >= MARK + PALETTE_SIZE);
}

export function refuseInk(ink: Ink): never {
  const given = typeof ink === "number" ? `0x${ink.toString(16)}` : JSON.stringify(ink);
  throw new TypeError(
    `${given} is not a colour. Use one such as Color.red, gb.createColor(255, 0, 0), RGB565 (0xf800) or an index up to 15.`,
  );
}

export function isIndex(ink: Ink): boolean {
  return ink < PALETTE_SIZE && (ink > 0 || Object.is(ink, 0));
}
