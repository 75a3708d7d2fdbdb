// The parts of Tiled's JSON format that we read. Numbers are coerced, since XML gives them as text.
import { z } from "zod";

const number = z.coerce.number();
const whole = number.int().min(0);
const positive = number.int().min(1);
const flag = z.union([z.boolean(), number.transform(Boolean)]);
const text = z.string().default("");
const list = z.array(z.unknown()).default([]);
const point = z.object({ x: number.default(0), y: number.default(0) });
const properties = z
  .array(z.object({ name: z.string(), value: z.unknown() }))
  .default([])
  .transform((entries) => Object.fromEntries(entries.map(({ name, value }) => [name, value])));
/** Tiled 1.9 alone calls the type `class`. */
const typed = { type: text, class: text, properties };

export const MAP = z.object({
  orientation: z.string().default("orthogonal"),
  infinite: flag.default(false),
  width: positive,
  height: positive,
  tilewidth: positive,
  tileheight: positive,
  tilesets: z.array(z.looseObject({ firstgid: positive, source: z.string().optional() })).default([]),
  layers: z.array(z.unknown()),
  properties,
});

export const TILE_SET = z.object({
  name: text,
  tilewidth: positive,
  tileheight: positive,
  margin: whole.default(0),
  spacing: whole.default(0),
  image: z.string().optional(),
  transparentcolor: z.string().optional(),
  tileoffset: point.default({ x: 0, y: 0 }),
  tilerendersize: text,
  tiles: z
    .array(
      z.object({
        ...typed,
        id: whole,
        image: z.string().optional(),
        x: number.optional(),
        animation: z.array(z.object({ tileid: whole, duration: whole })).default([]),
      }),
    )
    .default([]),
});

export const LAYER = z.object({
  type: z.enum(["tilelayer", "objectgroup", "imagelayer", "group"]),
  name: text,
  visible: flag.default(true),
  opacity: number.default(1),
  offsetx: number.default(0),
  offsety: number.default(0),
  parallaxx: number.default(1),
  parallaxy: number.default(1),
  tintcolor: z.string().default("#ffffff"),
  // Checked as it is decoded: a schema for each of millions of tiles is slow.
  data: z.union([z.string(), z.custom<unknown[]>(Array.isArray)]).default([]),
  encoding: z.string().default("csv"),
  compression: text,
  layers: list,
  objects: list,
  properties,
});

export const OBJECT = z.object({
  ...typed,
  ...point.shape,
  id: whole.optional(),
  name: text,
  width: number.default(0),
  height: number.default(0),
  rotation: number.default(0),
  gid: whole.optional(),
  template: z.string().optional(),
  polygon: z.array(point).optional(),
  polyline: z.array(point).optional(),
});

export type TiledMap = z.infer<typeof MAP>;
export type TiledTileSet = z.infer<typeof TILE_SET>;
export type TiledLayer = z.infer<typeof LAYER>;
