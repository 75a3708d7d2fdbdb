import type { MapObject, ObjectShape } from "../../../../core/tiles/object-layer.ts";
import type { MapClasses } from "./classes.ts";
import type { TiledObject } from "./schema.ts";

const MARKED_SHAPES = ["ellipse", "capsule", "point", "polygon", "polyline", "text"] as const;

/** An object as its file places it, whether on a map or among a tile's collision shapes. */
export function toMapObject(object: TiledObject, layer: string, classes: MapClasses): MapObject {
  const { id, name = "", x, y, width = 0, height = 0, visible = true, opacity, rotation } = object;
  const { type, properties } = classes.describe(object);
  const shape: ObjectShape = MARKED_SHAPES.find((mark) => object[mark]) ?? "rectangle";
  const points = object.polygon ?? object.polyline;
  const { text, ...textStyle } = object.text ?? {};
  classes.spend(points?.length ?? 0);
  return {
    ...{ id, name, type, layer, shape, x, y, width, height, visible, opacity, points },
    ...(object.text && { text, textStyle }),
    ...(rotation ? { rotation, properties: { rotation, ...properties } } : { properties }),
  };
}
