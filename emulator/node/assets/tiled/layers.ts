import type { LayerOptions } from "../../../../core/tiles/tile-layer.ts";
import { check } from "./document.ts";
import { LAYER, type TiledLayer } from "./schema.ts";

const MAX_GROUP_DEPTH = 32;

/** The layers from back to front, each with what its groups add to it. */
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
  if (type !== "objectgroup" && !/^#?f+$/i.test(tintcolor)) {
    throw new Error(`layer "${name}" has a tint colour, which is not supported. Reset it`);
  }
}

export function optionsOf(layer: TiledLayer): LayerOptions {
  const { name, visible, opacity, offsetx, offsety, parallaxx, parallaxy, properties } = layer;
  const placing = { offsetX: offsetx, offsetY: offsety, parallaxX: parallaxx, parallaxY: parallaxy };
  return { name, visible, opacity, ...placing, properties };
}
