import type { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import type { AssetCode } from "../asset-code.ts";
import type { AssetImport } from "../asset-plugin.ts";
import { blaming, check, readDocument } from "./document.ts";
import { flattenLayers, toObjects, toTileLayer } from "./layers.ts";
import { MAP, type TiledMap } from "./schema.ts";
import { MapTiles } from "./tile-sets.ts";

/** Counted over all tile layers. */
const MAX_CELLS = 2 * 4096 * 4096;

/** The expressions for a Tiled map's `TileMap`, and for what its tile sets say of their tiles. */
export function importMap({ path, code, sources }: AssetImport): Promise<{ default: string; tiles: string }> {
  return blaming(path, async () => {
    const map = check(MAP, readDocument(path), "the map");
    const layers = flattenLayers(map.layers);
    const tileLayers = layers.filter(({ type }) => type === "tilelayer");
    checkSupported(map, tileLayers.length);
    const tiles = new MapTiles(sources);
    await tiles.read(path, map.tilesets);
    const { tilewidth: tileWidth, tileheight: tileHeight, width: columns, height: rows, properties } = map;
    const objects = layers.flatMap((layer) => toObjects(layer, tiles));
    const parts = [
      `...${JSON.stringify({ tileWidth, tileHeight, columns, rows, objects, properties })}`,
      `tileSet: ${tileSetCode(tiles, code)}`,
      `layers: [${tileLayers.map((layer) => layerCode(toTileLayer(layer, map, tiles), code)).join(", ")}]`,
    ];
    return { default: `new gbmeta.TileMap({ ${parts.join(", ")} })`, tiles: JSON.stringify(tiles.details) };
  });
}

function checkSupported({ orientation, infinite, width, height }: TiledMap, layerCount: number): void {
  if (orientation !== "orthogonal") throw new Error(`it is ${orientation}, and only orthogonal maps are supported`);
  if (infinite) throw new Error("it is infinite, which is not supported. Untick Infinite in Map Properties");
  if (width * height * layerCount > MAX_CELLS) {
    throw new Error(`${layerCount} layer(s) of ${width}x${height} tiles are over the limit of two of 4096x4096`);
  }
}

function tileSetCode({ sheets, animations }: MapTiles, code: AssetCode): string {
  const additions = sheets.map(
    ({ surface, layout, firstType }) =>
      `set.add(new gbmeta.SpriteSheet(${code.surface(surface)}, ${JSON.stringify(layout)}), ${firstType});`,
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
