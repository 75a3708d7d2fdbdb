import { type LedShades, rgb565 } from "gbmeta";

export enum Ink {
  black,
  indigo,
  violet,
  plum,
  rose,
  coral,
  amber,
  yellow,
  white,
  navy,
  deepBlue,
  blue,
  cyan,
  red,
  maroon,
  grey,
}

/** Each ink's colour, then the inks that are a step lighter and a step darker. */
const INKS: readonly (readonly [number, Ink, Ink])[] = [
  [0x100820, Ink.indigo, Ink.black],
  [0x281858, Ink.violet, Ink.black],
  [0x502878, Ink.plum, Ink.indigo],
  [0x903888, Ink.rose, Ink.violet],
  [0xd84880, Ink.coral, Ink.plum],
  [0xf87858, Ink.amber, Ink.rose],
  [0xffb048, Ink.yellow, Ink.coral],
  [0xffe878, Ink.white, Ink.amber],
  [0xfff8e8, Ink.white, Ink.grey],
  [0x102048, Ink.deepBlue, Ink.black],
  [0x184078, Ink.blue, Ink.navy],
  [0x2870a8, Ink.cyan, Ink.deepBlue],
  [0x58b8d0, Ink.white, Ink.blue],
  [0xc82838, Ink.coral, Ink.maroon],
  [0x781830, Ink.red, Ink.black],
  [0xb0a0c8, Ink.white, Ink.violet],
];

export const PALETTE: readonly number[] = INKS.map(([rgb]) => rgb565(rgb >> 16, rgb >> 8, rgb));

export const LED_SHADES: LedShades = {
  lighter: INKS.map(([, lighter]) => lighter),
  darker: INKS.map(([, , darker]) => darker),
};

/** With these, the effect only doubles each pixel. */
export const FLAT_SHADES: LedShades = { lighter: [...INKS.keys()], darker: [...INKS.keys()] };
