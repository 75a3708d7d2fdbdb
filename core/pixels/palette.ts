import type { Rgb565 } from "./color.ts";

/** Sixteen RGB565 colours. */
export type Palette = ArrayLike<Rgb565>;

export const PALETTE_SIZE: number = 16;

/** The console's own colours. */
export const DEFAULT_PALETTE: readonly Rgb565[] = Object.freeze([
  0x0000, 0x0210, 0x9008, 0x044a, 0xcc68, 0x5268, 0xacd0, 0xffff, 0xd8e4, 0xfd42, 0xf720, 0x8668, 0x7ddf, 0x4439,
  0xca30, 0xfeb2,
]);

/** The entry whose 8-bit channels differ least from the colour's, in sum. The first wins a tie. */
export function nearestIndex(palette: Palette, color: Rgb565): number {
  let nearest = 0;
  let least = 1024;
  for (let index = 0; index < PALETTE_SIZE && least > 0; index++) {
    const entry = palette[index];
    const distance =
      Math.abs(((entry >> 8) & 0xf8) - ((color >> 8) & 0xf8)) +
      Math.abs(((entry >> 3) & 0xfc) - ((color >> 3) & 0xfc)) +
      Math.abs(((entry << 3) & 0xf8) - ((color << 3) & 0xf8));
    if (distance < least) {
      least = distance;
      nearest = index;
    }
  }
  return nearest;
}

/** Palettes are changed in place, so whatever is worked out from one keeps a copy, to know when to start again. */
export class PaletteCopy {
  readonly colors = new Uint16Array(PALETTE_SIZE);

  /** Takes the palette's colours, and says whether any was new. */
  update(palette: Palette): boolean {
    const { colors } = this;
    let changed = 0;
    // Every blit of indices pays for this, so it takes four at a time and does not branch.
    for (let i = 0; i < PALETTE_SIZE; i += 4) {
      changed |= (colors[i] ^ palette[i]) | (colors[i + 1] ^ palette[i + 1]);
      changed |= (colors[i + 2] ^ palette[i + 2]) | (colors[i + 3] ^ palette[i + 3]);
    }
    if ((changed & 0xffff) === 0) return false;
    for (let i = 0; i < PALETTE_SIZE; i++) colors[i] = palette[i];
    return true;
  }
}

/** `nearestIndex` for whole pictures: it remembers its answers for as long as the palette's colours stay the same. */
export class PaletteMatcher {
  private readonly palette = new PaletteCopy();
  /** For each colour, its index plus one, or 0 if it has not been asked for. */
  private readonly answers = new Uint8Array(0x10000);

  use(palette: Palette): void {
    if (this.palette.update(palette)) this.answers.fill(0);
  }

  match(color: Rgb565): number {
    const known = this.answers[color];
    if (known !== 0) return known - 1;
    const index = nearestIndex(this.palette.colors, color);
    this.answers[color] = index + 1;
    return index;
  }
}
