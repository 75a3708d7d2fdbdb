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
const property = z.object({ name: z.string(), propertytype: z.string().optional(), value: z.unknown() });
const classed = { class: text, properties: z.array(property).default([]) };
const typed = { type: text, ...classed };
/** As 0xAARRGGBB. */
const color = z
  .string()
  .regex(/^#?([\da-f]{2})?[\da-f]{6}$/i, "expected a colour such as #ff8800")
  .transform((digits) => Number.parseInt(digits.replace("#", "").padStart(8, "f"), 16));

/** What an object leaves out comes from its template, so little here has a default. */
export const OBJECT = z.object({
  ...typed,
  ...point.shape,
  id: whole.optional(),
  name: z.string().optional(),
  width: number.optional(),
  height: number.optional(),
  rotation: number.optional(),
  visible: flag.optional(),
  opacity: number.optional(),
  gid: whole.optional(),
  template: z.string().optional(),
  ellipse: flag.optional(),
  capsule: flag.optional(),
  point: flag.optional(),
  polygon: z.array(point).optional(),
  polyline: z.array(point).optional(),
  text: z
    .looseObject({
      text,
      pixelsize: number.optional(),
      ...Object.fromEntries(
        ["wrap", "bold", "italic", "underline", "strikeout", "kerning"].map((name) => [name, flag.optional()]),
      ),
    })
    .optional(),
});

const TERRAIN_SET = z.object({
  ...classed,
  name: text,
  colors: z.array(z.object({ ...classed, name: text })).default([]),
  wangtiles: z.array(z.object({ tileid: whole, wangid: z.array(number) })).default([]),
});

export const PROJECT = z.object({
  propertyTypes: z
    .array(
      z.object({
        name: z.string(),
        members: z.array(property.extend({ propertyType: z.string().optional() })).default([]),
      }),
    )
    .default([]),
});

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
  renderorder: z.enum(["right-down", "right-up", "left-down", "left-up"]).default("right-down"),
  backgroundcolor: color.optional(),
  parallaxoriginx: number.default(0),
  parallaxoriginy: number.default(0),
  ...classed,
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
  fillmode: text,
  wangsets: z.array(TERRAIN_SET).default([]),
  ...classed,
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
        probability: number.optional(),
        objectgroup: z.object({ objects: z.array(OBJECT).default([]) }).optional(),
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
  id: whole.optional(),
  ...point.shape,
  tintcolor: color.default(0xffffffff),
  mode: z.string().default("normal"),
  draworder: text,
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
  ...classed,
});

export const TEMPLATE = z.object({ tileset: tileSetReference.optional(), object: OBJECT });

export type TiledObject = z.infer<typeof OBJECT>;
export type TiledMap = z.infer<typeof MAP>;
export type TiledTileSet = z.infer<typeof TILE_SET>;
export type TiledLayer = z.infer<typeof LAYER>;
export type TiledProperty = z.infer<typeof property>;
