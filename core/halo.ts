import { SCREEN_HEIGHT, SCREEN_WIDTH } from "./screen.ts";

export interface HaloShape {
  centerX: number;
  centerY: number;
  /** Pixels at this squared distance or more are left alone. */
  radiusSquared: number;
  /** The number of light levels, 1 to 256. Level 0 is the brightest, at the centre. */
  levels: number;
}

/** A square picture that repeats, as indices into a table of shades. */
export interface HaloTexture {
  /** A power of two. */
  size: number;
  texels: Uint8Array;
  /** The pixel for a texel at a light level is `shades[texel * levels + level]`. */
  shades: Uint16Array;
}

/** A pool of light on a scrolling texture. Each pixel's level is worked out once, so drawing is two look-ups. */
export class Halo {
  private readonly levelMap = new Uint8Array(SCREEN_WIDTH * SCREEN_HEIGHT);
  private readonly rowStarts = new Uint8Array(SCREEN_HEIGHT);
  private readonly rowEnds = new Uint8Array(SCREEN_HEIGHT);
  private readonly shadeOffsets: Uint16Array;

  constructor(
    { centerX, centerY, radiusSquared, levels }: HaloShape,
    private readonly texture: HaloTexture,
  ) {
    const { size, texels } = texture;
    if (size < 1 || size & (size - 1) || texels.length !== size * size) {
      throw new RangeError(`A halo's texture must be square with a power of two as its size, which is ${size}.`);
    }
    this.shadeOffsets = new Uint16Array(texels).map((texel) => texel * levels);
    for (let y = 0; y < SCREEN_HEIGHT; y++) {
      for (let x = 0; x < SCREEN_WIDTH; x++) {
        const distanceSquared = (x - centerX) * (x - centerX) + (y - centerY) * (y - centerY);
        if (!(distanceSquared < radiusSquared)) continue;
        if (this.rowEnds[y] === 0) this.rowStarts[y] = x;
        this.rowEnds[y] = x + 1;
        this.levelMap[y * SCREEN_WIDTH + x] = (distanceSquared * levels) / radiusSquared;
      }
    }
  }

  /** Draws the lit part of a slice, with the texture's pixel (`scrollX`, `scrollY`) at the screen's top left. */
  draw(sliceY: number, sliceHeight: number, buffer: Uint16Array, scrollX: number, scrollY: number): void {
    const { levelMap, shadeOffsets, rowStarts, rowEnds } = this;
    const { size, shades } = this.texture;
    const wrap = size - 1;
    for (let y = sliceY; y < sliceY + sliceHeight; y++) {
      const textureRow = ((y + scrollY) & wrap) * size;
      const levelRow = y * SCREEN_WIDTH;
      const bufferRow = (y - sliceY) * SCREEN_WIDTH;
      for (let x = rowStarts[y], end = rowEnds[y]; x < end; x++) {
        buffer[bufferRow + x] = shades[shadeOffsets[textureRow + ((x + scrollX) & wrap)] + levelMap[levelRow + x]];
      }
    }
  }
}
