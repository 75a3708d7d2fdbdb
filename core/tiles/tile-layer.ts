import { Layer } from "./layer.ts";
import type { TileGrid } from "./tile-grid.ts";

export type LayerOptions = Partial<Omit<TileLayer, "grid">>;

/** A grid of tiles, and how it is drawn. */
export class TileLayer extends Layer {
  /** Each cell's `Flip` bits, in a grid of the same size. */
  flips: TileGrid | undefined = undefined;
  /** Where the first cell lies in the world, in pixels. */
  offsetX = 0;
  offsetY = 0;
  /** Whether the layer is drawn again and again in every direction, or along one axis. */
  repeat: boolean | "x" | "y" = false;
  /** Whether it is only a picture cut into tiles, which is never the layer that a call takes by default. */
  backdrop = false;

  constructor(
    public grid: TileGrid,
    options: LayerOptions = {},
  ) {
    super();
    this.configure(options);
  }
}
