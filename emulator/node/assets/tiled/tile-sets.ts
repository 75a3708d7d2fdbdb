import type { Surface } from "../../../../core/pixels/surface.ts";
import type { AnimationSteps } from "../../../../core/sprites/animation.ts";
import { type SheetLayout, SpriteSheet } from "../../../../core/sprites/sprite-sheet.ts";
import type { Point, Size } from "../../../../core/tiles/camera.ts";
import type { TileDetails, TileSetDetails } from "../../../../core/tiles/map-details.ts";
import { blaming, follow } from "../asset-file.ts";
import { cutFrames } from "../pictures/frames.ts";
import { readImage } from "../pictures/read-image.ts";
import { cropImage, MAX_IMAGE_PIXELS, type RgbaImage } from "../pictures/rgba-image.ts";
import type { MapClasses } from "./classes.ts";
import { check, readDocument } from "./document.ts";
import { TILE_SET, type TiledMap, type TiledTileSet } from "./schema.ts";
import { toMapObject } from "./shapes.ts";

const MAX_TYPE = 0xffff;
const MAX_TILE_SETS = 256;

/** How a picture's tiles are cut, numbered and placed. */
export interface SheetPlan {
  layout: SheetLayout & Size;
  firstType: number;
  offset?: Point;
  /** The point that Tiled places an object with one of these tiles by. */
  alignment?: string;
  /** Whether such an object fits its picture in, rather than stretching it. */
  keepsAspect?: boolean;
}

type SavedTile = TiledTileSet["tiles"][number];

/** All the tile sets of one map. A tile's type is its global id in Tiled, and 0 is an empty cell. */
export class MapTiles {
  readonly sheets: (SheetPlan & { surface: Surface })[] = [];
  /** For each tile set that is a file of its own, by its path. */
  readonly firstTypes = new Map<string, number>();
  readonly animations = new Map<number, AnimationSteps>();
  /** For the tiles that their author said anything of. */
  readonly details: Record<number, TileDetails | undefined> = {};
  readonly setDetails: TileSetDetails[] = [];
  /** One more than the highest type in the tile sets. */
  kinds = 1;
  private readonly sheetsByType: SheetPlan[] = [];
  private readonly saved = new Map<number, SavedTile>();
  private pixelCount = 0;
  private lastImage: { path: string; image: RgbaImage } | undefined;

  constructor(
    private readonly classes: MapClasses,
    private readonly sources: Set<string>,
  ) {}

  async read(mapPath: string, references: TiledMap["tilesets"]): Promise<void> {
    if (references.length > MAX_TILE_SETS) throw new Error(`it has more than the limit of ${MAX_TILE_SETS} tile sets`);
    for (const reference of references.toSorted((a, b) => a.firstgid - b.firstgid)) {
      const path = reference.source ? follow(mapPath, reference.source, this.sources) : mapPath;
      if (reference.source) this.firstTypes.set(path, reference.firstgid);
      await blaming(path, () => {
        const tileSet = check(TILE_SET, reference.source ? readDocument(path) : reference, "a tile set");
        return this.add(tileSet, path, reference.firstgid);
      });
    }
    this.kinds = Math.max(this.sheetsByType.length, 1);
  }

  sheetOf(type: number): SheetPlan | undefined {
    return this.sheetsByType[type];
  }

  /** What an object with this tile inherits. */
  savedOf(type: number): Pick<SavedTile, "type" | "class" | "properties"> | undefined {
    const tile = this.saved.get(type);
    return tile && { type: tile.type, class: tile.class, properties: tile.properties };
  }

  /** Why a type has no picture. */
  explainMissing(type: number): string {
    const set = this.setDetails.findLast(({ firstType }) => firstType <= type);
    const isEmpty = set && !this.sheets.some(({ firstType }) => firstType >= set.firstType && firstType <= type);
    return isEmpty ? `whose tile set "${set.name}" names no image file for it` : "which is in none of the tile sets";
  }

  /** Gives a picture's tiles the next free types, and returns the first. */
  append(image: RgbaImage, layout: Size, transparent?: string): number {
    const firstType = Math.max(this.sheetsByType.length, 1);
    this.addSheet(image, { layout, firstType }, transparent);
    return firstType;
  }

  private async add(tileSet: TiledTileSet, path: string, firstType: number): Promise<void> {
    checkSupported(tileSet);
    const { tilewidth, tileheight, margin, spacing, transparentcolor } = tileSet;
    const placing = {
      offset: tileSet.tileoffset,
      alignment: tileSet.objectalignment,
      keepsAspect: tileSet.fillmode === "preserve-aspect-fit",
    };
    this.describeSet(tileSet, firstType);
    if (tileSet.image) {
      const layout = { width: tilewidth, height: tileheight, margin, spacing };
      this.addSheet(await this.readImage(path, tileSet.image), { layout, firstType, ...placing }, transparentcolor);
    }
    for (const tile of tileSet.tiles) {
      this.describe(tile, firstType);
      if (!tile.image) continue;
      const image = await this.readImage(path, tile.image);
      const layout = { width: tile.width || image.width, height: tile.height || image.height };
      const part = cropImage(image, { x: tile.x, y: tile.y, ...layout });
      this.addSheet(part, { layout, firstType: firstType + tile.id, ...placing });
    }
  }

  /** The tiles of a collection may be parts of one picture, so the last one is kept. */
  private async readImage(from: string, reference: string): Promise<RgbaImage> {
    const path = follow(from, reference, this.sources);
    if (this.lastImage?.path !== path) this.lastImage = { path, image: await readImage(path) };
    return this.lastImage.image;
  }

  private describeSet({ name, wangsets, ...tileSet }: TiledTileSet, firstType: number): void {
    const { classes } = this;
    const terrainSets = wangsets.map((set) => ({
      name: set.name,
      ...classes.describe(set),
      terrains: set.colors.map((color) => ({ name: color.name, ...classes.describe(color) })),
      tiles: Object.fromEntries(set.wangtiles.map(({ tileid, wangid }) => [firstType + tileid, wangid])),
    }));
    this.setDetails.push({ name, firstType, ...classes.describe(tileSet), terrainSets });
  }

  private describe(tile: SavedTile, firstType: number): void {
    const { id, animation, probability, objectgroup } = tile;
    this.saved.set(firstType + id, tile);
    const shapes = objectgroup?.objects.map((shape) => toMapObject(shape, "", this.classes));
    const details = { ...this.classes.describe(tile), shapes: shapes?.length ? shapes : undefined, probability };
    if (details.type || tile.properties.length > 0 || details.shapes || probability !== undefined) {
      this.details[firstType + id] = details;
    }
    const shown = animation.filter(({ duration }) => duration > 0);
    if (shown.length === 0) return;
    const frames = shown.map(({ tileid }) => firstType + tileid);
    this.animations.set(firstType + id, { frames, frameMs: shown.map(({ duration }) => duration) });
  }

  private addSheet(image: RgbaImage, plan: SheetPlan, transparent?: string): void {
    this.pixelCount += image.width * image.height;
    if (this.pixelCount > MAX_IMAGE_PIXELS) {
      throw new Error("its pictures are over the limit of 4096x4096 pixels in all");
    }
    // A copy, since cutting uses the picture up.
    const { surface } = cutFrames({ image: { ...image, rgba: new Uint8Array(image.rgba) }, count: 1 }, { transparent });
    const endType = plan.firstType + new SpriteSheet(surface, plan.layout).frameCount;
    if (endType > MAX_TYPE + 1) throw new Error(`its tiles' numbers go past the limit of ${MAX_TYPE}`);
    for (let type = plan.firstType; type < endType; type++) this.sheetsByType[type] = plan;
    this.sheets.push({ ...plan, surface });
  }
}

function checkSupported({ name, tilerendersize }: TiledTileSet): void {
  if (tilerendersize === "grid") {
    throw new Error(`tile set "${name}" scales its tiles, which is not supported. Set Tile Render Size to Tile Size`);
  }
}
