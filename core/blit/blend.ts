import type { Rgb565 } from "../pixels/color.ts";

/** The colour that results when `over`, with an opacity from 0 to 255, is laid on `under`. */
export type Blend = (under: Rgb565, over: Rgb565, alpha: number) => Rgb565;

/** `(over - under) * alpha / 255 + under` for each channel, to the nearest step. */
export function blendLinear(under: Rgb565, over: Rgb565, alpha: number): Rgb565 {
  // Red and blue are worked out side by side. Adding a value's top byte to it turns a shift by 8 into division by 255.
  const redBlue = Math.imul(spreadRedBlue(over), alpha) + Math.imul(spreadRedBlue(under), 255 - alpha) + 0x800080;
  const green = Math.imul((over >> 5) & 63, alpha) + Math.imul((under >> 5) & 63, 255 - alpha) + 0x80;
  const rounded = redBlue + ((redBlue >> 8) & 0xff00ff);
  return ((rounded >> 13) & 0xf800) | (((green + (green >> 8)) >> 3) & 0x07e0) | ((rounded >> 8) & 31);
}

function spreadRedBlue(color: Rgb565): number {
  return ((color & 0xf800) << 5) | (color & 31);
}

/** Mixes light rather than stored values, under a gamma of 2.2, so that fades and soft edges keep their brightness. */
export function blendGamma(under: Rgb565, over: Rgb565, alpha: number): Rgb565 {
  curves ??= { fiveBits: new GammaCurve(31), sixBits: new GammaCurve(63) };
  const { fiveBits, sixBits } = curves;
  return (
    (fiveBits.mix((under >> 11) & 31, (over >> 11) & 31, alpha) << 11) |
    (sixBits.mix((under >> 5) & 63, (over >> 5) & 63, alpha) << 5) |
    fiveBits.mix(under & 31, over & 31, alpha)
  );
}

let curves: { fiveBits: GammaCurve; sixBits: GammaCurve } | undefined;

const FULL_LIGHT = 1 << 22;
/** Light is looked up in 4096 bands; a band's levels are then told apart by their thresholds. */
const BAND_SHIFT = 18;

/** A channel's levels as amounts of light, and the way back. */
class GammaCurve {
  private readonly light: Int32Array;
  /** 255 times the light from which a level rounds up to the next. */
  private readonly thresholds: Int32Array;
  private readonly lowestInBand = new Uint8Array(4096);

  constructor(brightest: number) {
    const lightOf = (level: number): number => gammaToLight(level / brightest) * FULL_LIGHT;
    this.light = new Int32Array(brightest + 1).map((_, level) => Math.round(lightOf(level)));
    this.thresholds = this.light.map((_, level) => Math.round(lightOf(level + 0.5) * 255));
    for (let band = 0, level = 0; band < this.lowestInBand.length; band++) {
      level = this.levelOf(band << BAND_SHIFT, level);
      this.lowestInBand[band] = level;
    }
  }

  mix(under: number, over: number, alpha: number): number {
    const light = (this.light[over] - this.light[under]) * alpha + this.light[under] * 255;
    return this.levelOf(light, this.lowestInBand[light >> BAND_SHIFT]);
  }

  private levelOf(light: number, lowest: number): number {
    let level = lowest;
    while (light >= this.thresholds[level]) level++;
    return level;
  }
}

/** value^2.2, as value² times its fifth root by Newton's method: engines disagree on Math.pow, but not on * and /. */
function gammaToLight(value: number): number {
  let root = 1;
  for (let step = 0; step < 16; step++) root = (4 * root + value / (root * root * root * root)) / 5;
  return value * value * root;
}
