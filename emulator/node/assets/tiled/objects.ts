import { turnedSize, turnOf } from "../../../../core/blit/blit-turned.ts";
import type { Point } from "../../../../core/tiles/camera.ts";
import type { MapObject } from "../../../../core/tiles/object-layer.ts";
import { blaming, follow } from "../asset-file.ts";
import type { MapClasses } from "./classes.ts";
import { check, readDocument } from "./document.ts";
import { flipOf, typeOf } from "./global-ids.ts";
import type { FlatLayer } from "./layers.ts";
import { OBJECT, TEMPLATE, type TiledObject } from "./schema.ts";
import { toMapObject } from "./shapes.ts";
import type { MapTiles, SheetPlan } from "./tile-sets.ts";

/** Reads the objects of one map. */
export class MapObjects {
  readonly list: MapObject[] = [];
  private readonly templates = new Map<string, Promise<TiledObject>>();

  constructor(
    private readonly mapPath: string,
    private readonly tiles: MapTiles,
    private readonly classes: MapClasses,
    private readonly sources: Set<string>,
  ) {}

  /** Lists a layer's objects, and returns their places in the list in the order that Tiled draws them. */
  async add(layer: FlatLayer): Promise<number[]> {
    const order: { place: number; y: number }[] = [];
    for (const entry of layer.objects) {
      const own = check(OBJECT, entry, `an object of layer "${layer.name}"`);
      const object = own.template ? inherit(own, await this.template(own.template)) : own;
      order.push({ place: this.list.length, y: object.y });
      this.list.push(this.place({ ...object, x: object.x + layer.offsetx, y: object.y + layer.offsety }, layer.name));
    }
    return (layer.draworder === "index" ? order : order.sort((a, b) => a.y - b.y)).map(({ place }) => place);
  }

  private place(object: TiledObject, layer: string): MapObject {
    if (!object.gid) return toMapObject(object, layer, this.classes);
    const tile = typeOf(object.gid);
    const placed = toMapObject(inherit(object, this.tiles.savedOf(tile)), layer, this.classes);
    return {
      ...placed,
      ...pictureBox(placed, this.tiles.sheetOf(tile)),
      shape: "tile",
      tile,
      flip: flipOf(object.gid),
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

/** An object with whatever it leaves to its template or its tile. */
function inherit(
  object: TiledObject,
  base: Pick<TiledObject, "type" | "class" | "properties"> | undefined,
): TiledObject {
  if (!base) return object;
  const overrides = Object.entries(object).filter(([, value]) => value !== undefined);
  return {
    ...object,
    ...base,
    ...Object.fromEntries(overrides),
    type: object.type || object.class || base.type || base.class,
    properties: [...base.properties, ...object.properties],
  };
}

/** The box that a tile object's picture covers. Tiled places it, and turns it, by an anchor. */
function pictureBox(
  object: MapObject,
  sheet: SheetPlan | undefined,
): Pick<MapObject, "x" | "y" | "width" | "height" | "size"> {
  const { layout: tile, offset = { x: 0, y: 0 }, alignment, keepsAspect } = sheet ?? { layout: object };
  const [width, height] = [object.width || tile.width, object.height || tile.height];
  const fit = Math.min(width / tile.width, height / tile.height);
  const size = keepsAspect ? { width: tile.width * fit, height: tile.height * fit } : { width, height };
  const anchor = anchorOf(alignment);
  // From the anchor to the picture's top left corner. The tile set's offset is scaled with the picture.
  const left = (width - size.width) / 2 - anchor.x * width + (offset.x && (offset.x * size.width) / tile.width);
  const top = (height - size.height) / 2 - anchor.y * height + (offset.y && (offset.y * size.height) / tile.height);
  if (!object.rotation) return { x: object.x + left, y: object.y + top, ...size };
  const turn = turnOf(object.rotation);
  const box = turnedSize(size, turn);
  const [across, down] = [left + size.width / 2, top + size.height / 2];
  return {
    x: object.x + across * turn.x - down * turn.y - box.width / 2,
    y: object.y + across * turn.y + down * turn.x - box.height / 2,
    ...box,
    size,
  };
}

/** The point of its box that Tiled places a tile object by, from 0 to 1 on each axis. */
function anchorOf(alignment: string = ""): Point {
  if (alignment === "" || alignment === "unspecified") return { x: 0, y: 1 };
  const along = (start: string, end: string): number =>
    alignment.includes(start) ? 0 : alignment.includes(end) ? 1 : 0.5;
  return { x: along("left", "right"), y: along("top", "bottom") };
}
