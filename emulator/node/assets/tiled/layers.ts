import { Flip } from "../../../../core/sprites/sprite-frame.ts";
import { TileGrid } from "../../../../core/tiles/tile-grid.ts";
import { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import type { MapObject } from "../../../../core/tiles/tile-map.ts";
import { check } from "./document.ts";
import { decodeLayerData } from "./layer-data.ts";
import { LAYER, OBJECT, type TiledLayer, type TiledMap } from "./schema.ts";
import type { MapTiles } from "./tile-sets.ts";

const MAX_GROUP_DEPTH = 32;
/** A global id's top four bits are flags: three flips, and a turn that only hexagonal maps use. */
const TYPE_BITS = 0x0fffffff;
const FLIP_SHIFT = 29;
const FLIP_KINDS = 8;
const { horizontal: H, vertical: V, diagonal: D } = Flip;
const FLIP_BY_FLAGS = [Flip.none, D, V, V | D, H, H | D, H | V, H | V | D];

/** The tile and object layers from back to front, each with what its groups add to it. */
export function flattenLayers(entries: unknown[], group?: TiledLayer, depth: number = 0): TiledLayer[] {
  if (depth > MAX_GROUP_DEPTH) throw new Error(`its groups are nested more than ${MAX_GROUP_DEPTH} deep`);
  return entries.flatMap((entry) => {
    const own = check(LAYER, entry, "a layer");
    const layer = group ? withinGroup(own, group) : own;
    if (layer.visible) checkDrawable(layer);
    return layer.type === "group" ? flattenLayers(layer.layers, layer, depth + 1) : [layer];
  });
}

function withinGroup(layer: TiledLayer, group: TiledLayer): TiledLayer {
  return {
    ...layer,
    visible: layer.visible && group.visible,
    opacity: layer.opacity * group.opacity,
    offsetx: layer.offsetx + group.offsetx,
    offsety: layer.offsety + group.offsety,
    parallaxx: layer.parallaxx * group.parallaxx,
    parallaxy: layer.parallaxy * group.parallaxy,
    properties: { ...group.properties, ...layer.properties },
  };
}

function checkDrawable({ type, name, tintcolor }: TiledLayer): void {
  if (type === "imagelayer") {
    throw new Error(`layer "${name}" is an image layer, which is not supported. Hide it, and import its picture`);
  }
  if (type !== "objectgroup" && !/^#?f+$/i.test(tintcolor)) {
    throw new Error(`layer "${name}" has a tint colour, which is not supported. Reset it`);
  }
}

export function toTileLayer(layer: TiledLayer, { width: columns, height: rows }: TiledMap, tiles: MapTiles): TileLayer {
  const ids = decodeLayerData(layer, columns * rows);
  const grid = new TileGrid({ columns, rows, kinds: tiles.kinds });
  let flips: TileGrid | undefined;
  for (let cell = 0; cell < ids.length; cell++) {
    const type = ids[cell] & TYPE_BITS;
    if (!tiles.known[type]) {
      const place = `column ${cell % columns}, row ${Math.floor(cell / columns)}`;
      throw new Error(`layer "${layer.name}" has tile ${type} at ${place}, which is in none of the tile sets`);
    }
    grid.updateTileType(cell, type);
    if (flipOf(ids[cell]) === Flip.none) continue;
    flips ??= new TileGrid({ columns, rows, kinds: FLIP_KINDS });
    flips.updateTileType(cell, flipOf(ids[cell]));
  }
  const { name, visible, opacity, offsetx, offsety, parallaxx, parallaxy, properties } = layer;
  const placing = { offsetX: offsetx, offsetY: offsety, parallaxX: parallaxx, parallaxY: parallaxy };
  return new TileLayer(grid, { name, flips, visible, opacity, ...placing, properties });
}

export function toObjects(layer: TiledLayer, tiles: MapTiles): MapObject[] {
  return layer.objects.map((entry) => {
    const { name, width, height, gid, ...object } = check(OBJECT, entry, `an object of layer "${layer.name}"`);
    if (object.template) {
      throw new Error(`layer "${layer.name}" has objects from a template, which is not supported. Detach them`);
    }
    const tile = gid ? gid & TYPE_BITS : undefined;
    const inherited = tile ? tiles.details[tile] : undefined;
    return {
      id: object.id,
      name,
      type: object.type || object.class || (inherited?.type ?? ""),
      layer: layer.name,
      x: object.x + layer.offsetx,
      // Tiled places an object that has a picture by its bottom edge.
      y: object.y + layer.offsety - (tile ? height : 0),
      width,
      height,
      tile,
      flip: gid ? flipOf(gid) : undefined,
      points: object.polygon ?? object.polyline,
      properties: {
        ...(object.rotation && { rotation: object.rotation }),
        ...inherited?.properties,
        ...object.properties,
      },
    };
  });
}

function flipOf(globalId: number): Flip {
  return FLIP_BY_FLAGS[globalId >>> FLIP_SHIFT];
}
