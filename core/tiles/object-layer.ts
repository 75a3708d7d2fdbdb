import { blitTurned } from "../blit/blit-turned.ts";
import type { Surface } from "../pixels/surface.ts";
import { Flip } from "../sprites/sprite-frame.ts";
import type { Point, Size } from "./camera.ts";
import { fade, Layer, type Properties } from "./layer.ts";
import type { Box } from "./tile-collision.ts";
import type { TileSet } from "./tile-set.ts";

export type ObjectShape = "rectangle" | "ellipse" | "capsule" | "point" | "polygon" | "polyline" | "text" | "tile";

/** Something placed on a map, such as a start point or an enemy. */
export interface MapObject extends Box {
  /** Its number in Tiled, by which properties refer to it. */
  id?: number;
  name: string;
  type: string;
  /** The name of the layer that it came from. */
  layer: string;
  shape?: ObjectShape;
  visible?: boolean;
  /** From 0 to 1. */
  opacity?: number;
  /** In degrees, clockwise: about the middle of a tile object's box, and about any other's x and y. */
  rotation?: number;
  /** Its tile type, if it has a picture. That fills the box. */
  tile?: number;
  flip?: Flip;
  /** The size of a rotated tile's picture, whose box is the smallest that holds it. */
  size?: Size;
  /** A polygon's or polyline's corners, counted from x and y. */
  points?: readonly Point[];
  text?: string;
  /** What the author set of a text's look, under Tiled's names, such as `color` and `halign`. */
  textStyle?: Properties;
  properties: Properties;
}

/** Objects, of which those with a tile are drawn, wherever they are now. */
export class ObjectLayer extends Layer {
  /** How many of the map's tile layers lie behind it. By default, all. */
  readonly place: number = Number.POSITIVE_INFINITY;

  /** `objects` go from the back to the front. */
  constructor(
    public objects: MapObject[],
    options: Partial<Omit<ObjectLayer, "objects" | "paint">> = {},
  ) {
    super();
    this.configure(options);
  }

  /** The map calls this to draw the layer. */
  paint(target: Surface, tileSet: TileSet, camera: Readonly<Point>, timeMs: number): void {
    const [scrollX, scrollY] = [Math.floor(camera.x * this.parallaxX), Math.floor(camera.y * this.parallaxY)];
    for (const object of this.objects) {
      if (object.tile === undefined || object.visible === false) continue;
      const { width, height, size = object, flip = Flip.none, rotation = 0, opacity = 1 } = object;
      const x = object.x + width / 2 - scrollX;
      const y = object.y + height / 2 - scrollY;
      // No corner is further from the middle than this, however the picture is turned.
      const reach = (size.width + size.height) / 2;
      if (x < -reach || x > target.width + reach || y < target.top - reach || y > target.top + target.height + reach)
        continue;
      const tile = tileSet.tileAt(object.tile, timeMs);
      const picture = tile?.sheet.frameFor(target, tile.frame, flip);
      if (picture) blitTurned(target, { x, y }, picture, size, rotation, fade(this.blend, this.opacity * opacity));
    }
  }
}
