import { dirname, resolve } from "node:path";
import type { Surface } from "../../../../core/pixels/surface.ts";
import type { AnimationSteps } from "../../../../core/sprites/animation.ts";
import { type SheetLayout, SpriteSheet } from "../../../../core/sprites/sprite-sheet.ts";
import type { Properties } from "../../../../core/tiles/tile-layer.ts";
import { cutFrames } from "../frames.ts";
import { readImage } from "../read-image.ts";
import { MAX_IMAGE_PIXELS } from "../rgba-image.ts";
import { blaming, check, readDocument } from "./document.ts";
import { TILE_SET, type TiledMap, type TiledTileSet } from "./schema.ts";

const MAX_TYPE = 0xffff;
const MAX_TILE_SETS = 256;

/** All the tile sets of one map. A tile's type is its global id in Tiled, and 0 is an empty cell. */
export class MapTiles {
  readonly sheets: { surface: Surface; layout: SheetLayout; firstType: number }[] = [];
  readonly animations = new Map<number, AnimationSteps>();
  /** For the tiles that their author gave a class or properties. */
  readonly details: Record<number, { type: string; properties: Properties } | undefined> = {};
  /** 1 for each type that a cell may have. */
  readonly known = new Uint8Array(MAX_TYPE + 1).fill(1, 0, 1);
  /** One more than the highest type. */
  kinds = 1;
  private pixelCount = 0;

  constructor(private readonly sources: Set<string>) {}

  async read(mapPath: string, references: TiledMap["tilesets"]): Promise<void> {
    if (references.length > MAX_TILE_SETS) throw new Error(`it has more than the limit of ${MAX_TILE_SETS} tile sets`);
    for (const reference of references.toSorted((a, b) => a.firstgid - b.firstgid)) {
      const path = reference.source ? this.follow(mapPath, reference.source) : mapPath;
      await blaming(path, () => {
        const tileSet = check(TILE_SET, reference.source ? readDocument(path) : reference, "a tile set");
        return this.add(tileSet, path, reference.firstgid);
      });
    }
  }

  private async add(tileSet: TiledTileSet, path: string, firstType: number): Promise<void> {
    checkSupported(tileSet);
    const { image, tilewidth: width, tileheight: height, margin, spacing, transparentcolor } = tileSet;
    if (image) {
      await this.addSheet(this.follow(path, image), firstType, { width, height, margin, spacing }, transparentcolor);
    }
    for (const { id, image, animation, properties, ...tile } of tileSet.tiles) {
      if (image) await this.addSheet(this.follow(path, image), firstType + id, {});
      const type = tile.type || tile.class;
      if (type || Object.keys(properties).length > 0) this.details[firstType + id] = { type, properties };
      const shown = animation.filter(({ duration }) => duration > 0);
      if (shown.length === 0) continue;
      const frames = shown.map(({ tileid }) => firstType + tileid);
      this.animations.set(firstType + id, { frames, frameMs: shown.map(({ duration }) => duration) });
    }
  }

  private async addSheet(path: string, firstType: number, layout: SheetLayout, transparent?: string): Promise<void> {
    const image = await readImage(path);
    this.pixelCount += image.width * image.height;
    if (this.pixelCount > MAX_IMAGE_PIXELS) {
      throw new Error("its tile sets are over the limit of 4096x4096 pixels in all");
    }
    const { surface } = cutFrames(image, { transparent });
    const endType = firstType + new SpriteSheet(surface, layout).frameCount;
    if (endType > MAX_TYPE + 1) throw new Error(`its tiles' numbers go past the limit of ${MAX_TYPE}`);
    this.known.fill(1, firstType, endType);
    this.kinds = Math.max(this.kinds, endType);
    this.sheets.push({ surface, layout, firstType });
  }

  /** The file that another refers to. */
  private follow(from: string, reference: string): string {
    const path = resolve(dirname(from), reference.trim().replaceAll("\\", "/"));
    this.sources.add(path);
    return path;
  }
}

function checkSupported({ name, image, tiles, tileoffset, tilerendersize }: TiledTileSet): void {
  const refuse = (problem: string): never => {
    throw new Error(`tile set "${name}" ${problem}`);
  };
  if (!image && !tiles.some((tile) => tile.image)) refuse("names no image file. Give it a PNG or a BMP");
  if (tileoffset.x || tileoffset.y) refuse("has a drawing offset, which is not supported. Offset the layer instead");
  if (tilerendersize === "grid") refuse("scales its tiles, which is not supported. Set Tile Render Size to Tile Size");
  if (tiles.some(({ x }) => x !== undefined))
    refuse("uses part of an image as a tile, which is not supported. Crop it");
}
