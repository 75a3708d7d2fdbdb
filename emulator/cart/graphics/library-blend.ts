// The library's tint, alpha and blend modes, with its integer arithmetic.
import { type Blend, blendLinear } from "../../../core/blit/blend.ts";
import type { Rgb565 } from "../../../core/pixels/color.ts";
import { BlendMode } from "./colors.ts";
import type { DrawingState } from "./drawing-state.ts";

const NO_TINT = 0xffff;

/** Quirk: a blend mode does nothing until there is also a tint or an alpha. */
export function isBlending({ alpha, tint }: DrawingState): boolean {
  return alpha !== 255 || tint !== NO_TINT;
}

export function createBlend({ alpha, tint, blendMode }: DrawingState): Blend {
  const channel = (under: Rgb565, over: Rgb565, shift: number, bits: number): number => {
    const full = (1 << bits) - 1;
    const plain = (over >> shift) & full;
    const tinted = tint === NO_TINT ? plain : (plain * ((tint >> shift) & full)) >> bits;
    return mixChannel(blendMode, (under >> shift) & full, tinted, alpha, bits) << shift;
  };
  return (under, over, opacity) => {
    const mixed = channel(under, over, 11, 5) | channel(under, over, 5, 6) | channel(under, over, 0, 5);
    return opacity === 255 ? mixed : blendLinear(under, mixed, opacity);
  };
}

function mixChannel(mode: BlendMode, under: number, over: number, alpha: number, bits: number): number {
  const full = (1 << bits) - 1;
  switch (mode) {
    case BlendMode.add:
      return Math.min((under * 255 + over * alpha) >> 8, full);
    case BlendMode.subtract:
      return Math.max((under * 255 - over * alpha) >> 8, 0);
    case BlendMode.multiply:
      return (under * over) >> bits;
    case BlendMode.screen:
      return full - (((full - under) * (full - over)) >> bits);
    default:
      return alpha === 255 ? over : (over * alpha + under * (255 - alpha)) >> 8;
  }
}
