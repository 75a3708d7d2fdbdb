// One image drawn on another as the library does it, bugs included. Arguments are already 16-bit.
import type { Blend } from "../../../core/blit/blend.ts";
import { blit, blitScaled } from "../../../core/blit/blit.ts";
import { PALETTE_SIZE } from "../../../core/pixels/palette.ts";
import { NO_KEY, PixelFormat, type Surface } from "../../../core/pixels/surface.ts";
import type { DrawingState } from "./drawing-state.ts";
import { createBlend, isBlending } from "./library-blend.ts";

/** The library's stand-in for "no key" on an indexed image, which is also a very dark blue. */
const UNKEYED_COLOR = 1;

/** What `drawImage` needs of an Image. */
export interface Drawable {
  readonly surface: Surface;
  /** From a file or a Surface, and so not bound by the library's rules on where it can be drawn. */
  readonly imported: boolean;
  nextFrame(): void;
}

export function stillPicture(surface: Surface): Drawable {
  return { surface, imported: false, nextFrame(): void {} };
}

/** The part of a picture to draw. */
export interface Crop {
  x: number;
  y: number;
  width: number;
  height: number;
}

export function paste(
  state: DrawingState,
  target: Surface,
  x: number,
  y: number,
  picture: Drawable,
  crop?: Crop,
): void {
  const { surface: source } = picture;
  const { key } = source;
  if (!canShow(target, picture)) return;
  // Quirk unblended-index: a whole indexed image with no key is never blended.
  const plain = !crop && source.format === PixelFormat.indexed4 && key === NO_KEY;
  const blend = plain ? undefined : prepareBlend(state, target, picture);
  blit(target, x, y, source, crop?.x, crop?.y, crop?.width, crop?.height, blend);
  source.key = key;
}

/** Quirk scaled-overrun: a picture that starts left of the target is not clipped on the right, and spills downward. */
export function pasteScaled(
  state: DrawingState,
  target: Surface,
  x: number,
  y: number,
  picture: Drawable,
  width: number,
  height: number,
): void {
  const { surface: source, imported } = picture;
  const { key } = source;
  if (!canShow(target, picture)) return;
  const blend = prepareBlend(state, target, picture);
  const laps = !imported && x < 0 && target.width > 0 ? Math.ceil((x + Math.abs(width)) / target.width) : 1;
  for (let lap = Math.min(laps, target.height) - 1; lap >= 0; lap--) {
    const below = lap === 0 ? target : target.rows(lap, target.height - lap);
    blitScaled(below, x - lap * target.width, y, source, width, height, blend);
  }
  source.key = key;
}

/** The library draws nothing of an RGB565 image on an indexed one. */
function canShow(target: Surface, picture: Drawable): boolean {
  return target.format !== PixelFormat.indexed4 || picture.imported || picture.surface.format === PixelFormat.indexed4;
}

/** The blend that the state and the source's key call for. It may take over the key, which the caller restores. */
function prepareBlend(
  state: DrawingState,
  target: Surface,
  { surface: source, imported }: Drawable,
): Blend | undefined {
  if (target.format === PixelFormat.indexed4) return undefined;
  const blend = isBlending(state) ? createBlend(state) : undefined;
  if (imported || source.format !== PixelFormat.indexed4 || (!blend && keysOnlyItself(source))) return blend;
  // Quirk key-by-colour. The library's two paths also disagree on which colour means "no key".
  const keyColor =
    source.key === NO_KEY ? UNKEYED_COLOR : source.key < PALETTE_SIZE ? source.decode(source.key) : NO_KEY;
  source.key = NO_KEY;
  if (keyColor === (blend ? 0 : UNKEYED_COLOR)) return blend;
  return (under, over, alpha) => (over === keyColor ? under : blend ? blend(under, over, alpha) : over);
}

function keysOnlyItself({ key, palette }: Surface): boolean {
  if (key === NO_KEY || key >= PALETTE_SIZE) return true;
  const keyColor = palette[key] & 0xffff;
  for (let index = 0; index < PALETTE_SIZE; index++) {
    if (index !== key && (palette[index] & 0xffff) === keyColor) return false;
  }
  return keyColor !== UNKEYED_COLOR;
}
