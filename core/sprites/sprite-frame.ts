// How one frame of a sheet becomes a small picture that blits by the quickest loop.
import { blit } from "../blit/blit.ts";
import { PALETTE_SIZE } from "../pixels/palette.ts";
import { PixelFormat, Surface } from "../pixels/surface.ts";
import type { Size } from "../tiles/camera.ts";
import type { SheetCell } from "./atlas.ts";

/** Bits that turn a picture over. As in Tiled, `diagonal` swaps x and y, and comes first. */
export enum Flip {
  none = 0,
  horizontal = 1,
  vertical = 2,
  diagonal = 4,
  quarterTurn = diagonal | horizontal,
  halfTurn = horizontal | vertical,
  threeQuarterTurn = diagonal | vertical,
}

export type CutFrame = Surface & { alpha: Uint8Array };

/** A flipped copy of a frame whose pixels are a cell of `source`, with `alpha` in place of any key. */
export function cutFrame(source: Surface, cell: SheetCell, { width, height }: Size, flip: Flip): CutFrame {
  const turned = (flip & Flip.diagonal) !== 0;
  const frame = new Surface(source.format, turned ? height : width, turned ? width : height);
  const alpha = new Uint8Array(frame.stride * frame.height);
  for (let y = 0; y < frame.height; y++) {
    const v = flip & Flip.vertical ? frame.height - 1 - y : y;
    for (let x = 0, to = y * frame.stride; x < frame.width; x++, to++) {
      const u = flip & Flip.horizontal ? frame.width - 1 - x : x;
      const column = (turned ? v : u) - cell.left;
      const row = (turned ? u : v) - cell.top;
      if (column < 0 || column >= cell.width || row < 0 || row >= cell.height) continue;
      const from = (cell.y + row) * source.stride + cell.x + column;
      const pixel = source.read(from);
      frame.write(to, pixel);
      if (pixel !== source.key) alpha[to] = source.alpha ? source.alpha[from] : 255;
    }
  }
  return Object.assign(frame, { alpha });
}

/** A picture that draws on `target` just as `frame` would, but faster; null if it would draw nothing. */
export function fitFrame(frame: CutFrame, target: Surface): Surface | null {
  const { width, height, alpha } = frame;
  let solid = 0;
  for (let i = 0; i < alpha.length; i++) {
    if (alpha[i] === 255) solid++;
    else if (alpha[i] > 0) return frame;
  }
  if (solid === 0) return null;
  const fitted: Surface = frame.format === PixelFormat.indexed4 ? frame : recode(frame, target);
  fitted.alpha = undefined;
  return solid === width * height || keyOut(fitted, frame.stride, alpha) ? fitted : frame;
}

function recode(frame: Surface, { format, palette }: Surface): Surface {
  const copy = new Surface(format, frame.width, frame.height);
  copy.palette = palette;
  blit(copy, 0, 0, frame);
  return copy;
}

/** Gives the clear pixels a value that no other has, as the key. Fails if the picture uses every value. */
function keyOut(picture: Surface, alphaStride: number, alpha: Uint8Array): boolean {
  const used = new Set<number>();
  const clear: number[] = [];
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0, offset = y * picture.stride; x < picture.width; x++, offset++) {
      if (alpha[y * alphaStride + x] > 0) used.add(picture.read(offset));
      else clear.push(offset);
    }
  }
  if (used.size === (picture.format === PixelFormat.indexed4 ? PALETTE_SIZE : 0x10000)) return false;
  picture.key = 0;
  while (used.has(picture.key)) picture.key++;
  for (const offset of clear) picture.write(offset, picture.key);
  return true;
}
