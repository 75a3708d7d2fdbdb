import type { Animation } from "../sprites/animation.ts";
import type { SpriteSheet } from "../sprites/sprite-sheet.ts";
import { ORIGIN, type Point } from "./camera.ts";

export interface Tile {
  sheet: SpriteSheet;
  frame: number;
  /** How far from its place the tile is drawn. */
  offset: Readonly<Point>;
}

/** The picture for each tile type. A type without one is an empty cell. */
export class TileSet {
  /** The longest side of any tile, which bounds how far one reaches out of its cell. */
  longestSide = 0;
  /** The furthest that an offset moves any tile along an axis. */
  longestOffset = 0;
  private readonly tiles: (Tile | undefined)[] = [];
  private readonly animations: (Animation | undefined)[] = [];

  /** Frame n of `sheet` is the picture of type n. */
  constructor(sheet?: SpriteSheet) {
    if (sheet) this.add(sheet, 0);
  }

  /** Gives a sheet's frames to the types from `firstType` on, in place of any that they had. */
  add(sheet: SpriteSheet, firstType: number, offset: Readonly<Point> = ORIGIN): this {
    for (let frame = 0; frame < sheet.frameCount; frame++) this.tiles[firstType + frame] = { sheet, frame, offset };
    this.longestSide = Math.max(this.longestSide, sheet.width, sheet.height);
    this.longestOffset = Math.max(this.longestOffset, Math.abs(offset.x), Math.abs(offset.y));
    return this;
  }

  /** Makes a type show in turn the pictures of the types that are `animation`'s frames. */
  animate(type: number, animation: Animation): this {
    this.animations[type] = animation;
    return this;
  }

  /** What a type shows at a time. */
  tileAt(type: number, timeMs: number = 0): Tile | undefined {
    return this.tiles[this.animations[type]?.frameAt(timeMs) ?? type];
  }
}
