import type { Blend } from "../blit/blend.ts";
import { blit } from "../blit/blit.ts";
import { PaletteCopy } from "../pixels/palette.ts";
import { type Picture, pagesOf, surfaceOf } from "../pixels/picture.ts";
import { PixelFormat, type Surface } from "../pixels/surface.ts";
import type { Size } from "../tiles/camera.ts";
import { Animation } from "./animation.ts";
import { type NamedAnimations, readAtlas, type SheetAtlas, type SheetCell } from "./atlas.ts";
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
  animations?: NamedAnimations;
}

/** Where the frames lie in a picture. */
interface Cutting extends Size {
  count: number;
  cellAt(frame: number): SheetCell;
  animations?: NamedAnimations;
}

/**
 * A copy of a picture, cut into frames that are numbered row by row or as an atlas lists them, and on through an `Image`'s own frames.
 * A frame is flipped and converted to its target's format when it is first drawn, and kept that way.
 */
export class SpriteSheet {
  readonly width: number;
  readonly height: number;
  readonly frameCount: number;
  readonly animations: Readonly<Record<string, Animation>>;
  private readonly pages: readonly Surface[];
  private readonly cutting: Cutting;
  /** For each target format, by frame and flip. */
  private readonly fitted: (Surface | null)[][] = [[], [], []];
  /** The palette that the indexed frames were matched to. */
  private readonly matched = new PaletteCopy();

  constructor(
    private readonly picture: Picture,
    layout: SheetLayout | SheetAtlas = {},
  ) {
    const original = surfaceOf(picture);
    this.cutting = isAtlas(layout) ? cutByAtlas(original, layout) : cutByGrid(original, layout);
    const { width, height, count, animations = {} } = this.cutting;
    this.width = width;
    this.height = height;
    this.pages = pagesOf(picture).map((page) => page.copy());
    this.frameCount = this.pages.length * count;
    this.animations = Object.fromEntries(
      Object.entries(animations).map(([name, steps]) => [name, new Animation(steps)]),
    );
  }

  /** One of `animations`. A name that the sheet lacks is an error. */
  animation(name: string): Animation {
    if (Object.hasOwn(this.animations, name)) return this.animations[name];
    const names = Object.keys(this.animations).join(", ") || "none";
    throw new RangeError(`This sheet has no animation ${JSON.stringify(name)}. It has: ${names}.`);
  }

  /** Draws the frame that an animation shows `elapsedMs` after its start. */
  play(target: Picture, x: number, y: number, name: string, elapsedMs: number, flip?: Flip, blend?: Blend): void {
    this.draw(target, x, y, this.animation(name).frameAt(elapsedMs), flip, blend);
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
    const { count, cellAt } = this.cutting;
    return cutFrame(this.pages[Math.floor(frame / count)], cellAt(frame % count), this, flip);
  }
}

function isAtlas(layout: SheetLayout | SheetAtlas): layout is SheetAtlas {
  return "frames" in layout && typeof layout.frames === "object";
}

function cutByAtlas(picture: Size, atlas: SheetAtlas): Cutting {
  const { cells, ...rest } = readAtlas(atlas, picture);
  return { ...rest, count: cells.length, cellAt: (frame) => cells[frame] };
}

function cutByGrid(picture: Size, layout: SheetLayout): Cutting {
  const { width = picture.width, height = picture.height, margin = 0, spacing = 0, animations } = layout;
  const columns = Math.floor((picture.width - margin + spacing) / (width + spacing));
  const rows = Math.floor((picture.height - margin + spacing) / (height + spacing));
  if (![width - 1, height - 1, margin, spacing, columns - 1, rows - 1].every((size) => size === size >>> 0)) {
    throw new RangeError(
      `A ${picture.width}x${picture.height} picture cannot be cut into frames of ${width}x${height} ` +
        `with a margin of ${margin} and a spacing of ${spacing}.`,
    );
  }
  const cellAt = (frame: number): SheetCell => ({
    x: margin + (frame % columns) * (width + spacing),
    y: margin + Math.floor(frame / columns) * (height + spacing),
    width,
    height,
    left: 0,
    top: 0,
  });
  return { width, height, count: columns * rows, cellAt, animations };
}
