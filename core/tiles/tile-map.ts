import { wrap } from "../arithmetic.ts";
import { type Blend, blendLinear } from "../blit/blend.ts";
import { blit } from "../blit/blit.ts";
import { type Picture, surfaceOf } from "../pixels/picture.ts";
import type { Surface } from "../pixels/surface.ts";
import { Flip } from "../sprites/sprite-frame.ts";
import { ORIGIN, type Point } from "./camera.ts";
import { type Box, type Cell, CellAxis, TileCollider, type TileTest } from "./tile-collision.ts";
import { TileGrid } from "./tile-grid.ts";
import { type Properties, TileLayer } from "./tile-layer.ts";
import { TileSet } from "./tile-set.ts";

/** Something placed on a map, such as a start point or an enemy. The map only lists it. */
export interface MapObject extends Box {
  /** Its number in Tiled, by which properties refer to it. */
  id?: number;
  name: string;
  type: string;
  /** The name of the layer that it came from. */
  layer: string;
  /** Its tile type, if it has a picture. */
  tile?: number;
  flip?: Flip;
  /** A polygon's or polyline's corners, counted from x and y. */
  points?: readonly Point[];
  properties: Properties;
}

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

  /** Draws the visible layers. `timeMs` moves animated tiles. Pixels that no tile covers are left alone. */
  draw(target: Picture, camera: Readonly<Point> = ORIGIN, timeMs: number = 0): void {
    for (const layer of this.layers) if (layer.visible) this.paint(surfaceOf(target), layer, camera, timeMs);
  }

  /** Draws one layer, visible or not, so that sprites can go between two. */
  drawLayer(target: Picture, id: LayerId, camera: Readonly<Point> = ORIGIN, timeMs: number = 0): void {
    this.paint(surfaceOf(target), this.layer(id), camera, timeMs);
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
    const blend = layer.opacity < 1 ? fade(layer.opacity) : undefined;
    let picture: Surface | null = null;
    let offset = ORIGIN;
    let pictured = -1;
    for (let row = top; row < bottom; row++) {
      const gridRow = repeatsY ? wrap(row, grid.rows) : row;
      for (let column = left; column < right; column++) {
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

function fade(opacity: number): Blend {
  return (under, over, alpha) => blendLinear(under, over, Math.round(alpha * Math.max(opacity, 0)));
}
