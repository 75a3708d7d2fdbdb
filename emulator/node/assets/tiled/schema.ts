// The parts of Tiled's JSON format that we read. Numbers are coerced, since XML gives them as text.
import { z } from "zod";

const MAX_TILE_OFFSET = 256;

const number = z.coerce.number();
const whole = number.int().min(0);
const positive = number.int().min(1);
/** A drawing offset makes every draw visit more cells. */
const shift = number.int().min(-MAX_TILE_OFFSET).max(MAX_TILE_OFFSET).default(0);
const flag = z.union([z.boolean(), number.transform(Boolean)]);
const text = z.string().default("");
const list = z.array(z.unknown()).default([]);
const point = z.object({ x: number.default(0), y: number.default(0) });
/** Checked as it is decoded: a schema for each of millions of tiles is slow. */
const tileIds = z.union([z.string(), z.custom<unknown[]>(Array.isArray)]).default([]);
const tileSetReference = z.looseObject({ firstgid: positive, source: z.string().optional() });
const properties = z
  .array(z.object({ name: z.string(), value: z.unknown() }))
  .default([])
  .transform((entries) => Object.fromEntries(entries.map(({ name, value }) => [name, value])));
/** Tiled 1.9 alone calls the type `class`. */
const typed = { type: text, class: text, properties };

export const MAP = z.object({
  orientation: z.string().default("orthogonal"),
  infinite: flag.default(false),
  // An infinite map's may be anything.
  width: whole,
  height: whole,
  tilewidth: positive,
  tileheight: positive,
  tilesets: z.array(tileSetReference).default([]),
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
  tileoffset: z.object({ x: shift, y: shift }).default({ x: 0, y: 0 }),
  objectalignment: text,
  tilerendersize: text,
  tiles: z
    .array(
      z.object({
        ...typed,
        id: whole,
        image: z.string().optional(),
        // The part of the image that the tile is.
        x: whole.default(0),
        y: whole.default(0),
        width: whole.optional(),
        height: whole.optional(),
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
  data: tileIds,
  chunks: z
    .array(
      z.object({
        x: number.pipe(z.int32()),
        y: number.pipe(z.int32()),
        width: positive,
        height: positive,
        data: tileIds,
      }),
    )
    .default([]),
  encoding: z.string().default("csv"),
  compression: text,
  image: text,
  transparentcolor: z.string().optional(),
  repeatx: flag.default(false),
  repeaty: flag.default(false),
  layers: list,
  objects: list,
  properties,
});

/** What an object leaves out comes from its template, so little here has a default. */
export const OBJECT = z.object({
  ...typed,
  ...point.shape,
  id: whole.optional(),
  name: z.string().optional(),
  width: number.optional(),
  height: number.optional(),
  rotation: number.optional(),
  gid: whole.optional(),
  template: z.string().optional(),
  polygon: z.array(point).optional(),
  polyline: z.array(point).optional(),
});

export const TEMPLATE = z.object({ tileset: tileSetReference.optional(), object: OBJECT });

export type TiledObject = z.infer<typeof OBJECT>;
export type TiledMap = z.infer<typeof MAP>;
export type TiledTileSet = z.infer<typeof TILE_SET>;
export type TiledLayer = z.infer<typeof LAYER>;
