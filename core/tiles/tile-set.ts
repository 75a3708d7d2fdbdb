import type { Surface } from "../pixels/surface.ts";
import type { Animation } from "../sprites/animation.ts";
import type { Flip } from "../sprites/sprite-frame.ts";
import type { SpriteSheet } from "../sprites/sprite-sheet.ts";

/** The picture for each tile type. A type without one is an empty cell. */
export class TileSet {
  /** The longest side of any tile, which bounds how far one reaches out of its cell. */
  longestSide = 0;
  private readonly tiles: ({ sheet: SpriteSheet; frame: number } | undefined)[] = [];
  private readonly animations: (Animation | undefined)[] = [];

  /** Frame n of `sheet` is the picture of type n. */
  constructor(sheet?: SpriteSheet) {
    if (sheet) this.add(sheet, 0);
  }

  /** Gives a sheet's frames to the types from `firstType` on, in place of any that they had. */
  add(sheet: SpriteSheet, firstType: number): this {
    for (let frame = 0; frame < sheet.frameCount; frame++) this.tiles[firstType + frame] = { sheet, frame };
    this.longestSide = Math.max(this.longestSide, sheet.width, sheet.height);
    return this;
  }

  /** Makes a type show in turn the pictures of the types that are `animation`'s frames. */
  animate(type: number, animation: Animation): this {
    this.animations[type] = animation;
    return this;
  }

  /** What a type looks like at a time, ready to blit on `target`; null if there is nothing to draw. */
  pictureFor(target: Surface, type: number, flip: Flip, timeMs: number): Surface | null {
    const tile = this.tiles[this.animations[type]?.frameAt(timeMs) ?? type];
    return tile ? tile.sheet.frameFor(target, tile.frame, flip) : null;
  }
}
