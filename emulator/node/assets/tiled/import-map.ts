import type { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import type { MapObject } from "../../../../core/tiles/tile-map.ts";
import type { AssetCode } from "../asset-code.ts";
import { blaming, follow } from "../asset-file.ts";
import type { AssetImport } from "../asset-import.ts";
import { readImage } from "../pictures/read-image.ts";
import { check, readDocument } from "./document.ts";
import { toBackdrop } from "./image-layers.ts";
import { flattenLayers } from "./layers.ts";
import { MapObjects } from "./objects.ts";
import { MAP, type TiledMap } from "./schema.ts";
import { MapCells } from "./tile-layers.ts";
import { MapTiles } from "./tile-sets.ts";

/** The expressions for a Tiled map's `TileMap`, and for what its tile sets say of their tiles. */
export function importMap({ path, code, sources }: AssetImport): Promise<{ default: string; tiles: string }> {
  return blaming(path, async () => {
    const map = check(MAP, readDocument(path), "the map");
    checkSupported(map);
    const tiles = new MapTiles(sources);
    const { layers, ...contents } = await readLayers(map, path, tiles, sources);
    const { tilewidth: tileWidth, tileheight: tileHeight, properties } = map;
    const parts = [
      `...${JSON.stringify({ tileWidth, tileHeight, ...contents, properties })}`,
      `tileSet: ${tileSetCode(tiles, code)}`,
      `layers: [${layers.map((layer) => layerCode(layer, code)).join(", ")}]`,
    ];
    return { default: `new gbmeta.TileMap({ ${parts.join(", ")} })`, tiles: JSON.stringify(tiles.details) };
  });
}

function checkSupported({ orientation, infinite, width, height }: TiledMap): void {
  if (orientation !== "orthogonal") throw new Error(`it is ${orientation}, and only orthogonal maps are supported`);
  if (!infinite && width * height === 0) throw new Error(`its size is given as ${width}x${height} tiles`);
}

async function readLayers(
  map: TiledMap,
  path: string,
  tiles: MapTiles,
  sources: Set<string>,
): Promise<{ columns: number; rows: number; layers: TileLayer[]; objects: MapObject[] }> {
  const saved = flattenLayers(map.layers);
  const cells = new MapCells(
    map,
    saved.filter(({ type }) => type === "tilelayer"),
  );
  const { x: left, y: top, width: columns, height: rows } = cells.bounds;
  await tiles.read(path, map.tilesets);
  const objects = new MapObjects(path, tiles, sources);
  const layers: TileLayer[] = [];
  for (const layer of saved) {
    // The world starts at 0, so whatever is not on the grid moves with the tiles that lay before the origin.
    const moved = {
      ...layer,
      offsetx: layer.offsetx - left * map.tilewidth,
      offsety: layer.offsety - top * map.tileheight,
    };
    if (layer.type === "tilelayer") layers.push(cells.toTileLayer(layer, tiles));
    else if (layer.type === "objectgroup") await objects.add(moved);
    else if (layer.visible && layer.image) {
      layers.push(toBackdrop(moved, await readImage(follow(path, layer.image, sources)), map, tiles));
    }
  }
  return { columns, rows, layers, objects: objects.list };
}

function tileSetCode({ sheets, animations }: MapTiles, code: AssetCode): string {
  const additions = sheets.map(
    ({ surface, layout, firstType, offset }) =>
      `set.add(new gbmeta.SpriteSheet(${code.surface(surface)}, ${JSON.stringify(layout)}), ${firstType}, ${JSON.stringify(offset)});`,
  );
  const motions = [...animations].map(
    ([type, steps]) => `set.animate(${type}, new gbmeta.Animation(${JSON.stringify(steps)}));`,
  );
  return `((set) => { ${[...additions, ...motions].join("\n")} return set; })(new gbmeta.TileSet())`;
}

function layerCode({ grid, flips, ...options }: TileLayer, code: AssetCode): string {
  const optionsCode = `{ ...${JSON.stringify(options)}, flips: ${flips && code.grid(flips)} }`;
  return `new gbmeta.TileLayer(${code.grid(grid)}, ${optionsCode})`;
}
