import type { TileGrid } from "./tile-grid.ts";

/** Values that a map's author has attached to it, a layer or an object. */
export type Properties = Readonly<Record<string, unknown>>;

export type LayerOptions = Partial<Omit<TileLayer, "grid">>;

/** A grid of tiles, and how it is drawn. Anything but its name may change between frames. */
export class TileLayer {
  readonly name: string = "";
  /** Each cell's `Flip` bits, in a grid of the same size. */
  flips: TileGrid | undefined = undefined;
  visible = true;
  /** From 0 to 1. */
  opacity = 1;
  /** Where the first cell lies in the world, in pixels. */
  offsetX = 0;
  offsetY = 0;
  /** How far the layer scrolls for each pixel that the camera moves. Below 1 it looks distant. */
  parallaxX = 1;
  parallaxY = 1;
  /** Whether the layer is drawn again and again in every direction, or along one axis. */
  repeat: boolean | "x" | "y" = false;
  /** Whether it is only a picture cut into tiles, which is never the layer that a call takes by default. */
  backdrop = false;
  properties: Properties = {};

  constructor(
    public grid: TileGrid,
    options: LayerOptions = {},
  ) {
    Object.assign(this, Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)));
  }
}
