import type { Point } from "../../../../core/tiles/camera.ts";
import type { MapObject } from "../../../../core/tiles/tile-map.ts";
import { blaming, follow } from "../asset-file.ts";
import { check, readDocument } from "./document.ts";
import { flipOf, typeOf } from "./global-ids.ts";
import { OBJECT, TEMPLATE, type TiledLayer, type TiledObject } from "./schema.ts";
import type { MapTiles } from "./tile-sets.ts";

/** Each object gets a copy of what its template and its tile give it, so a small file could make a huge cart. */
const MAX_VALUES = 1_000_000;

/** Reads the objects of one map. */
export class MapObjects {
  readonly list: MapObject[] = [];
  private readonly templates = new Map<string, Promise<TiledObject>>();
  private valueCount = 0;

  constructor(
    private readonly mapPath: string,
    private readonly tiles: MapTiles,
    private readonly sources: Set<string>,
  ) {}

  async add(layer: TiledLayer): Promise<void> {
    for (const entry of layer.objects) {
      const own = check(OBJECT, entry, `an object of layer "${layer.name}"`);
      const object = this.place(own.template ? inherit(own, await this.template(own.template)) : own, layer);
      this.valueCount += Object.keys(object.properties).length + (object.points?.length ?? 0);
      if (this.valueCount > MAX_VALUES) {
        throw new Error(`its objects have more than the limit of ${MAX_VALUES} properties and points`);
      }
      this.list.push(object);
    }
  }

  private place({ id, name = "", gid, rotation, ...object }: TiledObject, layer: TiledLayer): MapObject {
    const tile = gid ? typeOf(gid) : undefined;
    const inherited = tile ? this.tiles.details[tile] : undefined;
    const sheet = tile ? this.tiles.sheetOf(tile) : undefined;
    const width = object.width || (sheet?.layout.width ?? 0);
    const height = object.height || (sheet?.layout.height ?? 0);
    const anchor = anchorOf(tile ? sheet?.alignment : "topleft");
    return {
      id,
      name,
      type: object.type || object.class || (inherited?.type ?? ""),
      layer: layer.name,
      x: object.x + layer.offsetx - anchor.x * width,
      y: object.y + layer.offsety - anchor.y * height,
      width,
      height,
      tile,
      flip: gid ? flipOf(gid) : undefined,
      points: object.polygon ?? object.polyline,
      properties: { ...(rotation ? { rotation } : {}), ...inherited?.properties, ...object.properties },
    };
  }

  private template(reference: string): Promise<TiledObject> {
    const path = follow(this.mapPath, reference, this.sources);
    const template = this.templates.get(path) ?? blaming(path, () => this.readTemplate(path));
    this.templates.set(path, template);
    return template;
  }

  /** A template numbers its tile by a list of tile sets of its own. */
  private readTemplate(path: string): TiledObject {
    const { tileset, object } = check(TEMPLATE, readDocument(path), "the template");
    if (!object.gid || !tileset?.source) return object;
    const firstType = this.tiles.firstTypes.get(follow(path, tileset.source, this.sources));
    if (!firstType) throw new Error(`the map lacks its tile set, ${tileset.source}. Save the map again from Tiled`);
    return { ...object, gid: object.gid - tileset.firstgid + firstType };
  }
}

function inherit(object: TiledObject, template: TiledObject): TiledObject {
  const overrides = Object.entries(object).filter(([, value]) => value !== undefined);
  return {
    ...template,
    ...Object.fromEntries(overrides),
    type: object.type || object.class || template.type || template.class,
    properties: { ...template.properties, ...object.properties },
  };
}

/** The point of its box that Tiled places a tile object by, from 0 to 1 on each axis. */
function anchorOf(alignment: string = ""): Point {
  if (alignment === "" || alignment === "unspecified") return { x: 0, y: 1 };
  const along = (start: string, end: string): number =>
    alignment.includes(start) ? 0 : alignment.includes(end) ? 1 : 0.5;
  return { x: along("left", "right"), y: along("top", "bottom") };
}
