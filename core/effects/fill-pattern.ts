import { type Picture, surfaceOf } from "../pixels/picture.ts";
import { type Canvas, NO_KEY, type Pixel, type Surface } from "../pixels/surface.ts";

/** The order in which a dither lights the sixteen places of a pattern, row by row. */
const DITHER_ORDER = [0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5];

/** The pattern with `level` of its 16 bits set, spread evenly. */
export function ditherPattern(level: number): number {
  return DITHER_ORDER.reduce((bits, rank) => (bits << 1) | (rank < level ? 1 : 0), 0);
}

/**
 * Draws on a picture through a 4x4 pattern: give it to any shape in the picture's place. Each hex digit of `bits` is
 * a row, with its top bit leftmost. A set bit takes the shape's pixel; a clear one takes `background`, if there is one.
 * The pattern is fixed to the screen, so shapes and slices join without a seam.
 */
export class PatternCanvas implements Canvas {
  readonly width: number;
  readonly height: number;
  readonly top: number;
  private readonly surface: Surface;

  constructor(
    target: Picture,
    private readonly bits: number,
    private readonly background: Pixel = NO_KEY,
  ) {
    this.surface = surfaceOf(target);
    this.width = this.surface.width;
    this.height = this.surface.height;
    this.top = this.surface.top;
  }

  plot(x: number, y: number, pixel: Pixel): void {
    this.fillRect(x, y, 1, 1, pixel);
  }

  fillRect(x: number, y: number, width: number, height: number, pixel: Pixel): void {
    const { surface, bits, background, top } = this;
    const left = Math.max(x | 0, 0);
    const right = Math.min((x | 0) + (width | 0), this.width);
    const bottom = Math.min((y | 0) + (height | 0), top + this.height);
    for (let row = Math.max(y | 0, top); row < bottom; row++) {
      const rowBits = bits >> (12 - (row & 3) * 4);
      const rowStart = (row - top) * surface.stride;
      for (let column = left; column < right; column++) {
        const ink = rowBits & (8 >> (column & 3)) ? pixel : background;
        if (ink !== NO_KEY) surface.write(rowStart + column, ink);
      }
    }
  }
}
