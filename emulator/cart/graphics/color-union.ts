import type { Pixel } from "../../../core/pixels/surface.ts";
import type { DrawingState } from "./drawing-state.ts";

/** The library's `color` and `bgcolor`. On its own, one counts as its `c`. */
export interface ColorUnion {
  /** The RGB565 colour. After `setColor` on a 16-colour image, `i` and `iu` as its high and low byte. */
  c: Pixel;
  /** The index. */
  i: number;
  /** The index, in the high half of a byte. */
  iu: number;
}

/** A copy of one of the state's two colours, as C++ would take. Assigning to a field of it sets the state's too. */
export function colorUnion(state: DrawingState, which: "color" | "background"): ColorUnion {
  let value = state.colorsAreIndices ? state[which] * 0x110 : state[which];
  const union = {
    get c(): Pixel {
      return value;
    },
    set c(word: Pixel) {
      value = word & 0xffff;
      state[which] = state.colorsAreIndices ? (value >> 8) & 15 : value;
    },
    get i(): number {
      return union.c >> 8;
    },
    set i(index: number) {
      union.c = (index << 8) | union.iu;
    },
    get iu(): number {
      return union.c & 0xff;
    },
    set iu(byte: number) {
      union.c = (union.i << 8) | (byte & 0xff);
    },
    valueOf: (): Pixel => union.c,
  };
  return union;
}
