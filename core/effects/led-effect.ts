import { blendLinear } from "../blit/blend.ts";
import { PALETTE_SIZE } from "../pixels/palette.ts";
import { type Picture, surfaceOf } from "../pixels/picture.ts";
import { type Pixel, PixelFormat, type Surface } from "../pixels/surface.ts";

/** For each of 16 indices, the index of a lighter and of a darker colour. */
export interface LedShades {
  lighter: ArrayLike<number>;
  darker: ArrayLike<number>;
}

const DEFAULT_PALETTE_SHADES: LedShades = {
  lighter: [1, 13, 14, 11, 15, 6, 7, 7, 9, 10, 7, 10, 7, 12, 4, 7],
  darker: [0, 0, 0, 1, 5, 0, 5, 6, 2, 8, 9, 3, 13, 1, 2, 4],
};

const WHITE = 0xffff;
const BLACK = 0x0000;
/** How much white or black, out of 255, is mixed into an RGB565 colour. */
const SHADE_ALPHA = 96;

/**
 * Makes a half-size picture look like a wall of LEDs. Each pixel becomes a 2x2 cell of its own colour, lighter at
 * the top left and darker at the bottom right. Indices are shaded by tables, and RGB565 colours by mixing.
 */
export class LedEffect {
  /** For a byte of two indices, the four that go in the cells' upper row, then the four of the lower row. */
  private readonly cellPairs = new Int32Array(256);

  constructor(private readonly shades: LedShades = DEFAULT_PALETTE_SHADES) {
    const { lighter, darker } = shades;
    if (![lighter, darker].every(isIndexTable)) {
      throw new RangeError("The LED effect's lighter and darker tables each need 16 indices from 0 to 15.");
    }
    const cell = (index: number): number => (lighter[index] << 20) | (index << 16) | (index << 4) | darker[index];
    for (let pair = 0; pair < 256; pair++) this.cellPairs[pair] = (cell(pair >> 4) << 8) | cell(pair & 15);
  }

  /** Expands the top left quarter of `picture` to fill it. */
  expand(picture: Picture): void {
    const surface = surfaceOf(picture);
    this.paint(surface, surface, 0);
  }

  /** Draws `source` at twice its size from the top left of the screen. `target` may be a slice. */
  draw(target: Picture, source: Picture): void {
    const surface = surfaceOf(target);
    this.paint(surface, surfaceOf(source), surface.top);
  }

  // Going backwards, a cell only ever covers source pixels that have been read, so the two may share their memory.
  private paint(target: Surface, source: Surface, top: number): void {
    const columns = Math.min(source.width, Math.ceil(target.width / 2));
    const lastRow = Math.min(source.height, Math.ceil((top + target.height) / 2)) - 1;
    const indexed = source.format === PixelFormat.indexed4 && target.format === PixelFormat.indexed4;
    for (let row = lastRow; row >= Math.max(top >> 1, 0); row--) {
      const upper = 2 * row - top;
      const whole = indexed && upper >= 0 && upper + 1 < target.height;
      const pairs = whole ? Math.min(source.width >> 1, target.width >> 2) : 0;
      this.paintCells(target, upper + target.top, source, row * source.stride, 2 * pairs, columns);
      this.paintPairs(target, upper, source, row, pairs);
    }
  }

  private paintPairs(target: Surface, upperRow: number, source: Surface, sourceRow: number, pairs: number): void {
    const { cellPairs } = this;
    const { view: output } = target;
    const { view: input } = source;
    const from = (sourceRow * source.stride) >> 1;
    const upper = (upperRow * target.stride) >> 1;
    const lower = upper + (target.stride >> 1);
    for (let pair = pairs - 1; pair >= 0; pair--) {
      const cells = cellPairs[input.getUint8(from + pair)];
      output.setInt16(upper + 2 * pair, cells >> 16);
      output.setInt16(lower + 2 * pair, cells);
    }
  }

  private paintCells(target: Surface, y: number, source: Surface, rowStart: number, first: number, end: number): void {
    let shaded = -1;
    let light = 0;
    let base = 0;
    let dark = 0;
    for (let column = end - 1; column >= first; column--) {
      const pixel = source.read(rowStart + column);
      if (pixel !== shaded) {
        shaded = pixel;
        light = shade(target, source, pixel, this.shades.lighter, WHITE);
        base = convert(target, source, pixel);
        dark = shade(target, source, pixel, this.shades.darker, BLACK);
      }
      target.plot(2 * column, y, light);
      target.plot(2 * column + 1, y, base);
      target.plot(2 * column, y + 1, base);
      target.plot(2 * column + 1, y + 1, dark);
    }
  }
}

function shade(target: Surface, source: Surface, pixel: Pixel, table: ArrayLike<number>, tint: number): Pixel {
  if (source.format === PixelFormat.indexed4) return convert(target, source, table[pixel]);
  return target.encode(blendLinear(source.decode(pixel), tint, SHADE_ALPHA));
}

function convert(target: Surface, source: Surface, pixel: Pixel): Pixel {
  return target.format === source.format ? pixel : target.encode(source.decode(pixel));
}

function isIndexTable(table: ArrayLike<number>): boolean {
  return table?.length === PALETTE_SIZE && Array.from(table).every((index) => index === (index & 15));
}
