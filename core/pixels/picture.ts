import { Surface } from "./surface.ts";

/** A surface, or something that holds one, such as an `Image` or `gb.display`. */
export type Picture = Surface | SurfaceHolder;

interface SurfaceHolder {
  /** The frame that shows. */
  readonly surface: Surface;
  readonly frames?: number;
  frameSurface?(frame: number): Surface;
}

export function surfaceOf(picture: Picture): Surface {
  const surface = picture instanceof Surface ? picture : picture?.surface;
  if (!surface) throw new TypeError("This needs an Image, gb.display or a Surface. In a slice, use sliceSurface.");
  return surface;
}

/** Every frame of a picture. */
export function pagesOf(picture: Picture): Surface[] {
  const shown = surfaceOf(picture);
  if (picture instanceof Surface) return [shown];
  return Array.from({ length: picture.frames ?? 1 }, (_, frame) => picture.frameSurface?.(frame) ?? shown);
}
