import { TileGrid } from "../../../../core/tiles/tile-grid.ts";
import { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import { cropImage, type RgbaImage, repeatImage } from "../pictures/rgba-image.ts";
import { type FlatLayer, optionsOf } from "./layers.ts";
import type { TiledMap } from "./schema.ts";
import type { MapTiles } from "./tile-sets.ts";

/** Cuts an image layer's picture into tiles of the map's size, which take types after those of the tile sets. */
export function toBackdrop(layer: FlatLayer, image: RgbaImage, map: TiledMap, tiles: MapTiles): TileLayer {
  const { tilewidth: width, tileheight: height } = map;
  const { repeatx, repeaty } = layer;
  const across = repeatx ? copiesToFillTiles(image.width, width) : 1;
  const down = repeaty ? copiesToFillTiles(image.height, height) : 1;
  const picture = repeatImage(image, across, down);
  const [columns, rows] = [Math.ceil(picture.width / width), Math.ceil(picture.height / height)];
  const padded = cropImage(picture, { x: 0, y: 0, width: columns * width, height: rows * height });
  const firstType = tiles.append(padded, { width, height }, layer.transparentcolor);
  const types = Array.from({ length: columns * rows }, (_, cell) => firstType + cell);
  const grid = TileGrid.fromTypes({ columns, rows, kinds: firstType + types.length }, types);
  const repeat = repeatx === repeaty ? repeatx : repeatx ? "x" : "y";
  return new TileLayer(grid, { ...optionsOf(layer), repeat, backdrop: true });
}

/** A layer repeats by whole tiles, so it needs enough copies of its picture to end on a tile's edge. */
function copiesToFillTiles(pictureSize: number, tileSize: number): number {
  return tileSize / greatestCommonDivisor(pictureSize, tileSize);
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
