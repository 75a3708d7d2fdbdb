import { wrap } from "../arithmetic.ts";
import { blit } from "../blit/blit.ts";
import type { Rgb565 } from "../pixels/color.ts";
import { type Picture, surfaceOf } from "../pixels/picture.ts";
import type { Surface } from "../pixels/surface.ts";
import { Flip } from "../sprites/sprite-frame.ts";
import { ORIGIN, type Point } from "./camera.ts";
import { fade, type Properties } from "./layer.ts";
import type { MapObject, ObjectLayer } from "./object-layer.ts";
import { type Box, type Cell, CellAxis, TileCollider, type TileTest } from "./tile-collision.ts";
import { TileGrid } from "./tile-grid.ts";
import { TileLayer } from "./tile-layer.ts";
import { TileSet } from "./tile-set.ts";

/** The way that cells are drawn along a row, and then the way that rows are. Where tiles overlap, the later is in front. */
export type RenderOrder = "right-down" | "right-up" | "left-down" | "left-up";

export interface TileMapParts {
  tileWidth: number;
  /** `tileWidth` by default. */
  tileHeight?: number;
  tileSet?: TileSet;
  /** From the back to the front. A bare grid becomes a plain layer. */
  layers: readonly (TileLayer | TileGrid)[];
  /** The world's size in tiles. By default it is that of the largest layer. */
  columns?: number;
  rows?: number;
  objects?: readonly MapObject[];
  /** From the back to the front. */
  objectLayers?: readonly ObjectLayer[];
  renderOrder?: RenderOrder;
  backgroundColor?: Rgb565;
  properties?: Properties;
}

/** A layer's name, or its place counting from the back. */
export type LayerId = string | number;

/** A world made of layers of tiles. Drawing it visits only the cells in view. */
export class TileMap {
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** The world's size in pixels. */
  readonly width: number;
  readonly height: number;
  readonly layers: readonly TileLayer[];
  readonly objects: readonly MapObject[];
  readonly objectLayers: readonly ObjectLayer[];
  readonly renderOrder: RenderOrder;
  /** For the game to clear the screen with. */
  readonly backgroundColor: Rgb565 | undefined;
  readonly properties: Properties;
  /** Assign another to give the same types other pictures. */
  tileSet: TileSet;

  constructor({ tileWidth, tileHeight = tileWidth, tileSet, layers, columns, rows, ...extras }: TileMapParts) {
    if (![tileWidth, tileHeight].every((size) => Number.isInteger(size) && size > 0)) {
      throw new RangeError(`A tile's size must be whole numbers from 1, not ${tileWidth}x${tileHeight}.`);
    }
    this.tileWidth = tileWidth;
    this.tileHeight = tileHeight;
    this.tileSet = tileSet ?? new TileSet();
    this.layers = layers.map((layer) => (layer instanceof TileGrid ? new TileLayer(layer) : layer));
    this.width = tileWidth * (columns ?? Math.max(0, ...this.layers.map(({ grid }) => grid.columns)));
    this.height = tileHeight * (rows ?? Math.max(0, ...this.layers.map(({ grid }) => grid.rows)));
    this.objects = extras.objects ?? [];
    this.objectLayers = extras.objectLayers ?? [];
    this.renderOrder = extras.renderOrder ?? "right-down";
    this.backgroundColor = extras.backgroundColor;
    this.properties = extras.properties ?? {};
  }

  /** By default, the first that is not a backdrop. */
  layer(
    id: LayerId = Math.max(
      this.layers.findIndex(({ backdrop }) => !backdrop),
      0,
    ),
  ): TileLayer {
    const layer = typeof id === "number" ? this.layers[id] : this.layers.find(({ name }) => name === id);
    if (layer) return layer;
    const names = this.layers.map(({ name }, place) => (name ? `"${name}"` : place));
    throw new RangeError(`This map has no tile layer ${JSON.stringify(id)}. It has: ${names.join(", ")}.`);
  }

  objectLayer(name: string): ObjectLayer {
    const layer = this.objectLayers.find((one) => one.name === name);
    if (layer) return layer;
    const names = this.objectLayers.map((one) => `"${one.name}"`).join(", ") || "none";
    throw new RangeError(`This map has no object layer ${JSON.stringify(name)}. It has: ${names}.`);
  }

  /** Draws the visible layers. `timeMs` moves animated tiles. Pixels that no tile covers are left alone. */
  draw(target: Picture, camera: Readonly<Point> = ORIGIN, timeMs: number = 0): void {
    const { layers, objectLayers, tileSet } = this;
    const surface = surfaceOf(target);
    for (let place = 0; place <= layers.length; place++) {
      for (const objects of objectLayers) {
        if (objects.visible && Math.min(objects.place, layers.length) === place)
          objects.paint(surface, tileSet, camera, timeMs);
      }
      if (layers[place]?.visible) this.paint(surface, layers[place], camera, timeMs);
    }
  }

  /** Draws one layer of tiles or of objects, visible or not, so that sprites can go between two. */
  drawLayer(target: Picture, id: LayerId, camera: Readonly<Point> = ORIGIN, timeMs: number = 0): void {
    const isNamed = ({ name }: { name: string }): boolean => name === id;
    const objects = this.layers.some(isNamed) ? undefined : this.objectLayers.find(isNamed);
    if (objects) objects.paint(surfaceOf(target), this.tileSet, camera, timeMs);
    else this.paint(surfaceOf(target), this.layer(id), camera, timeMs);
  }

  /** The type at a world pixel, or `NO_TILE`. */
  typeAt(x: number, y: number, id?: LayerId): number {
    const { grid, offsetX, offsetY } = this.layer(id);
    return grid.typeAt((x - offsetX) / this.tileWidth, (y - offsetY) / this.tileHeight);
  }

  /** The first cell under `box`, row by row, whose type passes `test`. */
  findTile(box: Readonly<Box>, test: TileTest, id?: LayerId): Cell | undefined {
    return this.collider(id).find(box, test);
  }

  collides(box: Readonly<Box>, isSolid: TileTest, id?: LayerId): boolean {
    return this.findTile(box, isSolid, id) !== undefined;
  }

  /** Moves `box` by `dx` and then by `dy`, stopping flush with solid tiles at any speed. Tells which axes stopped. */
  move(box: Box, dx: number, dy: number, isSolid: TileTest, id?: LayerId): { blockedX: boolean; blockedY: boolean } {
    return this.collider(id).move(box, dx, dy, isSolid);
  }

  private collider(id: LayerId | undefined): TileCollider {
    const { grid, offsetX, offsetY } = this.layer(id);
    const across = new CellAxis(offsetX, this.tileWidth, grid.columns);
    return new TileCollider(grid, across, new CellAxis(offsetY, this.tileHeight, grid.rows));
  }

  // A tile stands on its cell's bottom left corner, so a large one shows from cells left of the view and below it.
  private paint(target: Surface, layer: TileLayer, camera: Readonly<Point>, timeMs: number): void {
    const { tileWidth, tileHeight, tileSet } = this;
    const { grid, flips, repeat } = layer;
    const scrollX = Math.floor(camera.x * layer.parallaxX - layer.offsetX) | 0;
    const scrollY = Math.floor(camera.y * layer.parallaxY - layer.offsetY) | 0;
    const { longestSide, longestOffset } = tileSet;
    const left = Math.floor((scrollX - longestSide - longestOffset) / tileWidth) + 1;
    const right = Math.ceil((scrollX + target.width + longestOffset) / tileWidth);
    const top = Math.floor((scrollY + target.top - longestOffset) / tileHeight);
    const bottom = Math.ceil((scrollY + target.top + target.height + longestSide + longestOffset) / tileHeight) - 1;
    const [repeatsX, repeatsY] = [repeat && repeat !== "y", repeat && repeat !== "x"];
    const [goesLeft, goesUp] = [this.renderOrder.startsWith("left"), this.renderOrder.endsWith("up")];
    const blend = fade(layer.blend, layer.opacity);
    let picture: Surface | null = null;
    let offset = ORIGIN;
    let pictured = -1;
    for (let down = top; down < bottom; down++) {
      const row = goesUp ? top + bottom - 1 - down : down;
      const gridRow = repeatsY ? wrap(row, grid.rows) : row;
      for (let across = left; across < right; across++) {
        const column = goesLeft ? left + right - 1 - across : across;
        const gridColumn = repeatsX ? wrap(column, grid.columns) : column;
        const type = grid.typeAt(gridColumn, gridRow);
        if (type < 0) continue;
        const flip = flips ? Math.max(flips.typeAt(gridColumn, gridRow), Flip.none) : Flip.none;
        const look = (flip << 16) | type;
        if (look !== pictured) {
          const tile = tileSet.tileAt(type, timeMs);
          picture = tile ? tile.sheet.frameFor(target, tile.frame, flip) : null;
          offset = tile ? tile.offset : ORIGIN;
          pictured = look;
        }
        if (!picture) continue;
        const { width, height } = picture;
        const y = (row + 1) * tileHeight - height - scrollY + offset.y;
        blit(target, column * tileWidth - scrollX + offset.x, y, picture, 0, 0, width, height, blend);
      }
    }
  }
}
