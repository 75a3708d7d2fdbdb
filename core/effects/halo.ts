import { wrap } from "../arithmetic.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../screen.ts";

export interface HaloShape {
  centerX: number;
  centerY: number;
  /** Pixels at this squared distance or more are left alone. */
  radiusSquared: number;
  /** The number of light levels, 1 to 256. Level 0 is the brightest, at the centre. */
  levels: number;
}

/** A square picture that repeats, in up to 16 kinds of texel. */
export interface HaloTexture {
  size: number;
  texels: Uint8Array;
  /** The pixel for a texel at a light level is `shades[texel * levels + level]`. */
  shades: Uint16Array;
}

const MAX_TEXEL_KINDS = 16;
const PAIRS_PER_ROW = SCREEN_WIDTH / 2;

/**
 * A pool of light on a scrolling texture. It draws two pixels at a time, from a table of every pair of texels under
 * every pair of levels that meet in the halo.
 */
export class Halo {
  /** The lit pixels of each row. */
  private readonly rowStarts = new Uint8Array(SCREEN_HEIGHT);
  private readonly rowEnds = new Uint8Array(SCREEN_HEIGHT);
  /** An entry of `levelPairs` (by screen position) plus one of `texelPairs` (by texture position) indexes `pixelPairs`. */
  private readonly levelPairs = new Int32Array(PAIRS_PER_ROW * SCREEN_HEIGHT);
  private readonly texelPairs: Uint8Array;
  private readonly pixelPairs: Int32Array;
  private readonly size: number;
  private readonly views = new WeakMap<Uint16Array, DataView>();

  constructor(shape: HaloShape, { size, texels, shades }: HaloTexture) {
    const kinds = shades.length / shape.levels;
    if (texels.length !== size * size || !Number.isInteger(kinds) || kinds > MAX_TEXEL_KINDS) {
      throw new RangeError(
        `A halo needs size² texels of up to ${MAX_TEXEL_KINDS} kinds, and a shade for each kind and level.`,
      );
    }
    this.size = size;
    this.texelPairs = pairTexels(texels, size, kinds);
    const levelPairs = this.mapLevels(shape, kinds * kinds);
    this.pixelPairs = new Int32Array(levelPairs.length * kinds * kinds);
    let next = 0;
    for (const pair of levelPairs) {
      for (let left = pair >> 8; left < shades.length; left += shape.levels) {
        for (let right = pair & 0xff; right < shades.length; right += shape.levels) {
          this.pixelPairs[next++] = shades[left] | (shades[right] << 16);
        }
      }
    }
  }

  /** Draws the lit part of a slice, with the texture's pixel (`scrollX`, `scrollY`) at the screen's top left. */
  draw(sliceY: number, sliceHeight: number, buffer: Uint16Array, scrollX: number, scrollY: number): void {
    const { levelPairs, texelPairs, pixelPairs, size } = this;
    const view = this.viewOf(buffer);
    const firstColumn = wrap(Math.floor(scrollX), size) | 0;
    const firstRow = wrap(Math.floor(scrollY), size) | 0;
    for (let y = sliceY; y < sliceY + sliceHeight; y++) {
      const start = this.rowStarts[y];
      const end = this.rowEnds[y];
      const texelRow = ((y + firstRow) % size) * (size + SCREEN_WIDTH) + firstColumn;
      const levelRow = y * PAIRS_PER_ROW;
      const row = (y - sliceY) * SCREEN_WIDTH;
      // A pair at the rim may be half lit; its other pixel is put back.
      const before = buffer[row + (start & ~1)];
      const after = buffer[row + (end | 1)];
      for (let x = start & ~1; x < end; x = (x + 2) | 0) {
        const pair = (levelPairs[(levelRow + (x >> 1)) | 0] + texelPairs[(texelRow + x) | 0]) | 0;
        view.setInt32((row + x) << 1, pixelPairs[pair], true);
      }
      if (start & 1) buffer[row + start - 1] = before;
      if (end & 1) buffer[row + end] = after;
    }
  }

  /** Fills the rows' extents and `levelPairs`, and returns the pairs of levels that occur, the left one high. */
  private mapLevels({ centerX, centerY, radiusSquared, levels }: HaloShape, entriesPerPair: number): number[] {
    const offsets = new Map<number, number>();
    const rowLevels = new Uint8Array(SCREEN_WIDTH);
    for (let y = 0; y < SCREEN_HEIGHT; y++) {
      for (let x = 0; x < SCREEN_WIDTH; x++) {
        const distanceSquared = (x - centerX) * (x - centerX) + (y - centerY) * (y - centerY);
        if (!(distanceSquared < radiusSquared)) continue;
        if (this.rowEnds[y] === 0) this.rowStarts[y] = x;
        this.rowEnds[y] = x + 1;
        rowLevels[x] = (distanceSquared * levels) / radiusSquared;
      }
      for (let x = this.rowStarts[y] & ~1; x < this.rowEnds[y]; x += 2) {
        const pair = (rowLevels[x] << 8) | rowLevels[x + 1];
        const offset = offsets.get(pair) ?? offsets.size * entriesPerPair;
        offsets.set(pair, offset);
        this.levelPairs[y * PAIRS_PER_ROW + (x >> 1)] = offset;
      }
    }
    return [...offsets.keys()];
  }

  private viewOf(buffer: Uint16Array): DataView {
    let view = this.views.get(buffer);
    if (!view) {
      view = new DataView(buffer.buffer, buffer.byteOffset, buffer.byteLength);
      this.views.set(buffer, view);
    }
    return view;
  }
}

/** Each texel with its right-hand neighbour, in rows that run on for a screen's width so that drawing never wraps. */
function pairTexels(texels: Uint8Array, size: number, kinds: number): Uint8Array {
  const width = size + SCREEN_WIDTH;
  const pairs = new Uint8Array(size * width);
  for (let y = 0; y < size; y++) {
    for (let x = 0; x < width; x++) {
      pairs[y * width + x] = texels[y * size + (x % size)] * kinds + texels[y * size + ((x + 1) % size)];
    }
  }
  return pairs;
}
