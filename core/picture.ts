import { Surface } from "./surface.ts";

/** A surface, or something that holds one, such as an `Image` or `gb.display`. */
export type Picture = Surface | { readonly surface: Surface };

export function surfaceOf(picture: Picture): Surface {
  const surface = picture instanceof Surface ? picture : picture?.surface;
  if (!surface) throw new TypeError("This needs an Image, gb.display or a Surface. In a slice, use sliceSurface.");
  return surface;
}
