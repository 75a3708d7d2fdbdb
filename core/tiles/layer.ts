import { type Blend, blendLinear } from "../blit/blend.ts";

/** Values that a map's author has attached to it, a layer or an object. */
export type Properties = Readonly<Record<string, unknown>>;

/** How a layer of a map is drawn. Anything but its name may change between frames. */
export class Layer {
  readonly name: string = "";
  visible = true;
  /** From 0 to 1. */
  opacity = 1;
  /** How far the layer scrolls for each pixel that the camera moves. Below 1 it looks distant. */
  parallaxX = 1;
  parallaxY = 1;
  /** How its pictures mix with what is under them, such as a `layerBlend`. */
  blend: Blend | undefined = undefined;
  properties: Properties = {};

  /** An option that is undefined keeps its default. */
  protected configure(options: object): void {
    Object.assign(this, Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)));
  }
}

/** A blend at this opacity, from 0 to 1. */
export function fade(blend: Blend | undefined, opacity: number): Blend | undefined {
  if (!(opacity < 1)) return blend;
  const mix = blend ?? blendLinear;
  return (under, over, alpha) => mix(under, over, Math.round(alpha * Math.max(opacity, 0)));
}
