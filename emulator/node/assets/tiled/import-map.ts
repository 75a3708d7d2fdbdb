import { rgb565 } from "../../../../core/pixels/color.ts";
import type { MapDetails } from "../../../../core/tiles/map-details.ts";
import type { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import type { AssetCode } from "../asset-code.ts";
import { blaming, follow } from "../asset-file.ts";
import type { AssetExports, AssetImport } from "../asset-import.ts";
import { readImage } from "../pictures/read-image.ts";
import { MapClasses } from "./classes.ts";
import { check, readDocument } from "./document.ts";
import { toBackdrop } from "./image-layers.ts";
import { blendCode, type FlatLayer, flattenLayers, lookOf } from "./layers.ts";
import { MapObjects } from "./objects.ts";
import { MAP, type TiledMap } from "./schema.ts";
import { MapCells } from "./tile-layers.ts";
import { MapTiles } from "./tile-sets.ts";

/** A Tiled map's `TileMap`, what its tile sets say of their tiles, and the rest that it holds. */
export function importMap(asset: AssetImport): Promise<AssetExports> {
  const { path, code, sources } = asset;
  return blaming(path, async () => {
    const map = check(MAP, readDocument(path), "the map");
    checkSupported(map);
    const classes = await MapClasses.find(path, sources);
    const layers = flattenLayers(map.layers, classes);
    const tiles = new MapTiles(classes, sources);
    const { type, properties } = classes.describe(map);
    const { tilewidth: tileWidth, tileheight: tileHeight, renderorder: renderOrder, backgroundcolor: color } = map;
    const parts = [
      `...${JSON.stringify({ tileWidth, tileHeight, renderOrder, properties })}`,
      ...(await layersCode(asset, map, layers, tiles, new MapObjects(path, tiles, classes, sources))),
      `tileSet: ${tileSetCode(tiles, code)}`,
      `backgroundColor: ${color === undefined ? color : `gbmeta.asColor(${rgb565(color >> 16, color >> 8, color)})`}`,
    ];
    const details: MapDetails = {
      type,
      parallaxOrigin: { x: map.parallaxoriginx, y: map.parallaxoriginy },
      layers: layers.map((layer) => layer.details),
      tileSets: tiles.setDetails,
    };
    return {
      default: `new gbmeta.TileMap({ ${parts.join(", ")} })`,
      tiles: JSON.stringify(tiles.details),
      details: JSON.stringify(details),
    };
  });
}

function checkSupported({ orientation, infinite, width, height }: TiledMap): void {
  if (orientation !== "orthogonal") throw new Error(`it is ${orientation}, and only orthogonal maps are supported`);
  if (!infinite && width * height === 0) throw new Error(`its size is given as ${width}x${height} tiles`);
}

/** The parts of a `TileMap` that its layers make. */
async function layersCode(
  { path, code, sources }: AssetImport,
  map: TiledMap,
  saved: FlatLayer[],
  tiles: MapTiles,
  objects: MapObjects,
): Promise<string[]> {
  const cells = new MapCells(
    map,
    saved.filter(({ type }) => type === "tilelayer"),
  );
  const { x: left, y: top, width: columns, height: rows } = cells.bounds;
  await tiles.read(path, map.tilesets);
  const layers: string[] = [];
  const objectLayers: { order: number[]; options: string }[] = [];
  for (const layer of saved) {
    // The world starts at 0, so whatever is not on the grid moves with the tiles that lay before the origin.
    const moved = {
      ...layer,
      offsetx: layer.offsetx - left * map.tilewidth,
      offsety: layer.offsety - top * map.tileheight,
    };
    if (layer.type === "tilelayer") layers.push(tileLayerCode(cells.toTileLayer(layer, tiles), layer, code));
    else if (layer.type === "objectgroup") {
      const options = `{ ...${JSON.stringify(lookOf(layer))}, place: ${layers.length}, blend: ${blendCode(layer)} }`;
      objectLayers.push({ order: await objects.add(moved), options });
    } else if (layer.visible && layer.image) {
      const image = await readImage(follow(path, layer.image, sources));
      layers.push(tileLayerCode(toBackdrop(moved, image, map, tiles), layer, code));
    }
  }
  const list = code.constant(JSON.stringify(objects.list));
  const lists = objectLayers.map(
    ({ order, options }) => `new gbmeta.ObjectLayer([${order}].map((place) => ${list}[place]), ${options})`,
  );
  return [
    `columns: ${columns}`,
    `rows: ${rows}`,
    `layers: [${layers}]`,
    `objects: ${list}`,
    `objectLayers: [${lists}]`,
  ];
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

function tileLayerCode({ grid, flips, ...options }: TileLayer, saved: FlatLayer, code: AssetCode): string {
  const optionsCode = `{ ...${JSON.stringify(options)}, flips: ${flips && code.grid(flips)}, blend: ${blendCode(saved)} }`;
  return `new gbmeta.TileLayer(${code.grid(grid)}, ${optionsCode})`;
}
