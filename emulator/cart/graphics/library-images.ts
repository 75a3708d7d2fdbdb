// One image drawn on another as the library does it, bugs included. Arguments are already 16-bit.
import type { Blend } from "../../../core/blend.ts";
import { blit, blitScaled } from "../../../core/blit.ts";
import { PALETTE_SIZE } from "../../../core/palette.ts";
import { NO_KEY, PixelFormat, type Surface } from "../../../core/surface.ts";
import type { DrawingState } from "./drawing-state.ts";
import { createBlend, isBlending } from "./library-blend.ts";

/** The library's stand-in for "no key" on an indexed image, which is also a very dark blue. */
const UNKEYED_COLOR = 1;

export function pasteRect(
  state: DrawingState,
  target: Surface,
  x: number,
  y: number,
  source: Surface,
  sourceX: number,
  sourceY: number,
  width: number,
  height: number,
): void {
  const { key } = source;
  const whole = sourceX === 0 && sourceY === 0 && width === source.width && height === source.height;
  // Quirk: a whole indexed image with no key is never blended.
  const plain = whole && source.format === PixelFormat.indexed4 && key === NO_KEY;
  blit(target, x, y, source, sourceX, sourceY, width, height, plain ? undefined : prepareBlend(state, target, source));
  source.key = key;
}

/** Quirk scaled-overrun: a picture that starts left of the target is not clipped on the right, and spills downward. */
export function pasteScaled(
  state: DrawingState,
  target: Surface,
  x: number,
  y: number,
  source: Surface,
  width: number,
  height: number,
  spills: boolean,
): void {
  const { key } = source;
  const blend = prepareBlend(state, target, source);
  const laps = spills && x < 0 && target.width > 0 ? Math.ceil((x + Math.abs(width)) / target.width) : 1;
  for (let lap = Math.min(laps, target.height) - 1; lap >= 0; lap--) {
    const below = lap === 0 ? target : target.rows(lap, target.height - lap);
    blitScaled(below, x - lap * target.width, y, source, width, height, blend);
  }
  source.key = key;
}

/** The blend that the state and the source's key call for, if any. It may take over the key, which the caller restores. */
function prepareBlend(state: DrawingState, target: Surface, source: Surface): Blend | undefined {
  if (target.format === PixelFormat.indexed4) return undefined;
  const blend = isBlending(state) ? createBlend(state) : undefined;
  if (source.format !== PixelFormat.indexed4 || (!blend && keysOnlyItself(source))) return blend;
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
