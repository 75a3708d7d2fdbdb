import type Aseprite from "ase-parser";
import { checkImageSize, type RgbaImage } from "../pictures/rgba-image.ts";

const TILEMAP_CEL = 3;
const BYTES_PER_TILE = 4;

/** A cel's own pixels. Those of an indexed sprite come with their indices. */
export function celImage(sprite: Aseprite, cel: Aseprite.Cel, layer: Aseprite.Layer): RgbaImage {
  const bytesPerPixel = sprite.colorDepth / 8;
  const { width, height, values } =
    cel.celType === TILEMAP_CEL
      ? layTiles(sprite, cel, layer)
      : { width: cel.w, height: cel.h, values: cel.rawCelData };
  if (!(values?.length >= width * height * bytesPerPixel))
    throw new Error(`a cel of layer "${layer.name}" is cut short`);
  if (bytesPerPixel === 4) return { width, height, rgba: values };
  const rgba = new Uint8Array(width * height * 4);
  const transparentIndex = layer.flags.background ? -1 : sprite.paletteIndex;
  for (let pixel = 0, at = 0; pixel < width * height; pixel++, at += 4) {
    if (bytesPerPixel === 2) {
      rgba.fill(values[pixel * 2], at, at + 3)[at + 3] = values[pixel * 2 + 1];
      continue;
    }
    const color = values[pixel] === transparentIndex ? undefined : sprite.palette?.colors[values[pixel]];
    if (color) [rgba[at], rgba[at + 1], rgba[at + 2], rgba[at + 3]] = [color.red, color.green, color.blue, color.alpha];
  }
  return { width, height, rgba, indices: bytesPerPixel === 1 ? values : undefined };
}

/** A tilemap as the pixels that a plain cel would hold. */
function layTiles(
  sprite: Aseprite,
  { w: columns, h: rows, rawCelData, tilemapMetadata: masks }: Aseprite.Cel,
  layer: Aseprite.Layer,
): { width: number; height: number; values: Uint8Array } {
  const tileset = sprite.tilesets.find(({ id }) => id === layer.tilesetIndex);
  if (!tileset?.rawTilesetData || !masks || rawCelData.length < columns * rows * BYTES_PER_TILE) {
    throw new Error(`the tilemap in layer "${layer.name}" is damaged`);
  }
  const { tileWidth, tileHeight, tileCount, rawTilesetData: tiles } = tileset;
  const [width, height, bytesPerPixel] = [columns * tileWidth, rows * tileHeight, sprite.colorDepth / 8];
  checkImageSize(width, height);
  const values = new Uint8Array(width * height * bytesPerPixel).fill(bytesPerPixel === 1 ? sprite.paletteIndex : 0);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += bytesPerPixel) {
      const tile = rawCelData.readUInt32LE(
        (Math.floor(y / tileHeight) * columns + Math.floor(x / tileWidth)) * BYTES_PER_TILE,
      );
      const id = tile & masks.bitmaskForTileId;
      let u = tile & masks.bitmaskForXFlip ? tileWidth - 1 - (x % tileWidth) : x % tileWidth;
      let v = tile & masks.bitmaskForYFlip ? tileHeight - 1 - (y % tileHeight) : y % tileHeight;
      // This mask swaps x and y, whatever ase-parser calls it.
      if (tile & masks.bitmaskFor90CWRotation) [u, v] = [v, u];
      if (id >= tileCount || u >= tileWidth || v >= tileHeight) continue;
      const from = ((id * tileHeight + v) * tileWidth + u) * bytesPerPixel;
      for (let byte = 0; byte < bytesPerPixel; byte++) values[to + byte] = tiles[from + byte];
    }
  }
  return { width, height, values };
}
