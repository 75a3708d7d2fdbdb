import type { Blend } from "../blit/blend.ts";
import { blit } from "../blit/blit.ts";
import { PaletteCopy } from "../pixels/palette.ts";
import { type Picture, pagesOf, surfaceOf } from "../pixels/picture.ts";
import { PixelFormat, type Surface } from "../pixels/surface.ts";
import { type CutFrame, cutFrame, Flip, fitFrame } from "./sprite-frame.ts";

const FLIP_COUNT = 8;

export interface SheetLayout {
  /** A frame's size. By default it is the picture's. */
  width?: number;
  height?: number;
  /** Pixels before the first frame, on both axes. */
  margin?: number;
  /** Pixels between frames. */
  spacing?: number;
}

/**
 * A copy of a picture, cut into frames that are numbered row by row, and on through an `Image`'s own frames.
 * A frame is flipped and converted to its target's format when it is first drawn, and kept that way.
 */
export class SpriteSheet {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  private readonly pages: readonly Surface[];
  private readonly columns: number;
  private readonly rows: number;
  private readonly margin: number;
  private readonly spacing: number;
  /** For each target format, by frame and flip. */
  private readonly fitted: (Surface | null)[][] = [[], [], []];
  /** The palette that the indexed frames were matched to. */
  private readonly matched = new PaletteCopy();

  constructor(
    private readonly picture: Picture,
    layout: SheetLayout = {},
  ) {
    const original = surfaceOf(picture);
    const { width = original.width, height = original.height, margin = 0, spacing = 0 } = layout;
    const columns = Math.floor((original.width - margin + spacing) / (width + spacing));
    const rows = Math.floor((original.height - margin + spacing) / (height + spacing));
    if (![width - 1, height - 1, margin, spacing, columns - 1, rows - 1].every((size) => size === size >>> 0)) {
      throw new RangeError(
        `A ${original.width}x${original.height} picture cannot be cut into frames of ${width}x${height} ` +
          `with a margin of ${margin} and a spacing of ${spacing}.`,
      );
    }
    this.width = width;
    this.height = height;
    this.columns = columns;
    this.rows = rows;
    this.margin = margin;
    this.spacing = spacing;
    this.pages = pagesOf(picture).map((page) => page.copy());
    this.frameCount = this.pages.length * columns * rows;
  }

  /** Draws a frame with its top left corner at (x, y). A frame that the sheet lacks draws nothing. */
  draw(target: Picture, x: number, y: number, frame: number = 0, flip: Flip = Flip.none, blend?: Blend): void {
    const surface = surfaceOf(target);
    const picture = this.frameFor(surface, frame, flip);
    if (picture) blit(surface, x, y, picture, 0, 0, picture.width, picture.height, blend);
  }

  /** A frame, ready to blit on `target`; null if there is nothing to draw. */
  frameFor(target: Surface, frame: number, flip: Flip): Surface | null {
    if (!(frame >= 0 && frame < this.frameCount)) return null;
    if (target.format === PixelFormat.indexed4 && this.matched.update(target.palette)) this.fitted[target.format] = [];
    const fitted = this.fitted[target.format];
    const slot = (frame | 0) * FLIP_COUNT + (flip & (FLIP_COUNT - 1));
    if (fitted[slot] === undefined) fitted[slot] = fitFrame(this.cut(frame | 0, flip), target);
    const picture = fitted[slot];
    // An indexed picture's colours are whatever its palette holds now.
    if (picture && this.pages[0].format === PixelFormat.indexed4) picture.palette = surfaceOf(this.picture).palette;
    return picture;
  }

  private cut(frame: number, flip: Flip): CutFrame {
    const { width, height, columns, rows, margin, spacing } = this;
    const left = margin + (frame % columns) * (width + spacing);
    const top = margin + (Math.floor(frame / columns) % rows) * (height + spacing);
    return cutFrame(this.pages[Math.floor(frame / (columns * rows))], left, top, width, height, flip);
  }
}
