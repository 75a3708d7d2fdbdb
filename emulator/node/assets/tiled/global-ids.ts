// A global id is a tile's type under four flags: three flips, and a turn that only hexagonal maps use.
import { Flip } from "../../../../core/sprites/sprite-frame.ts";

const TYPE_BITS = 0x0fffffff;
const FLIP_SHIFT = 29;
const { horizontal: H, vertical: V, diagonal: D } = Flip;
const FLIP_BY_FLAGS = [Flip.none, D, V, V | D, H, H | D, H | V, H | V | D];

export const FLIP_KINDS: number = FLIP_BY_FLAGS.length;

export function typeOf(globalId: number): number {
  return globalId & TYPE_BITS;
}

export function flipOf(globalId: number): Flip {
  return FLIP_BY_FLAGS[globalId >>> FLIP_SHIFT];
}
