import { type BlendModeName, CHANNEL_BLENDS, multiply } from "../../../../core/blit/blend-modes.ts";
import type { Layer, Properties } from "../../../../core/tiles/layer.ts";
import type { LayerDetails } from "../../../../core/tiles/map-details.ts";
import type { LayerOptions } from "../../../../core/tiles/tile-layer.ts";
import type { MapClasses } from "./classes.ts";
import { check } from "./document.ts";
import { LAYER, type TiledLayer } from "./schema.ts";

const MAX_GROUP_DEPTH = 32;
const NO_TINT = 0xffffff;

/** A layer with what its groups add to it. */
export interface FlatLayer extends Omit<TiledLayer, "properties"> {
  properties: Properties;
  /** As 0xRRGGBB. Its alpha is in `opacity`. */
  tint: number;
  /** What the layer says of itself. */
  details: LayerDetails;
}

/** The layers from back to front. A group comes before its members. */
export function flattenLayers(
  entries: unknown[],
  classes: MapClasses,
  group?: FlatLayer,
  depth: number = 0,
): FlatLayer[] {
  if (depth > MAX_GROUP_DEPTH) throw new Error(`its groups are nested more than ${MAX_GROUP_DEPTH} deep`);
  return entries.flatMap((entry) => {
    const own = readLayer(check(LAYER, entry, "a layer"), classes, group?.name);
    const layer = group ? withinGroup(own, group) : own;
    return layer.type === "group" ? [layer, ...flattenLayers(layer.layers, classes, layer, depth + 1)] : [layer];
  });
}

function readLayer(layer: TiledLayer, classes: MapClasses, group: string | undefined): FlatLayer {
  const { id, name, type: kind, visible, image, mode, tintcolor } = layer;
  if (!Object.hasOwn(CHANNEL_BLENDS, mode)) throw new Error(`layer "${name}" has the unknown blend mode "${mode}"`);
  const { type, properties } = classes.describe({ class: layer.class, properties: layer.properties });
  // Before Tiled 0.15, an image layer had a position in place of an offset.
  const { x, y } =
    kind === "imagelayer" && !layer.offsetx && !layer.offsety ? layer : { x: layer.offsetx, y: layer.offsety };
  return {
    ...layer,
    offsetx: x,
    offsety: y,
    opacity: layer.opacity * ((tintcolor >>> 24) / 0xff),
    tint: tintcolor & NO_TINT,
    properties,
    details: { id, name, kind, type, group, visible, image: image || undefined, properties },
  };
}

function withinGroup(layer: FlatLayer, group: FlatLayer): FlatLayer {
  const channel = (shift: number): number =>
    multiply((layer.tint >> shift) & 0xff, (group.tint >> shift) & 0xff) << shift;
  return {
    ...layer,
    visible: layer.visible && group.visible,
    opacity: layer.opacity * group.opacity,
    tint: channel(16) | channel(8) | channel(0),
    offsetx: layer.offsetx + group.offsetx,
    offsety: layer.offsety + group.offsety,
    parallaxx: layer.parallaxx * group.parallaxx,
    parallaxy: layer.parallaxy * group.parallaxy,
    properties: { ...group.properties, ...layer.properties },
  };
}

export function lookOf({ name, visible, opacity, parallaxx, parallaxy, properties }: FlatLayer): Partial<Layer> {
  return { name, visible, opacity, parallaxX: parallaxx, parallaxY: parallaxy, properties };
}

export function optionsOf(layer: FlatLayer): LayerOptions {
  return { ...lookOf(layer), offsetX: layer.offsetx, offsetY: layer.offsety };
}

/** The expression for a layer's `blend`. */
export function blendCode({ mode, tint }: FlatLayer): string {
  const isPlain = (mode as BlendModeName) === "normal" && tint === NO_TINT;
  return isPlain ? "undefined" : `gbmeta.layerBlend(${JSON.stringify(mode)}, ${tint})`;
}
