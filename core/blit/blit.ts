import { NO_KEY, PixelFormat, Surface } from "../pixels/surface.ts";
import type { Blend } from "./blend.ts";
import {
  type BlitLoop,
  copyColors,
  copyIndices,
  copyPixels,
  copyUnchanged,
  expandIndices,
  expandPairs,
  STRIP_WIDTH,
} from "./copy-loops.ts";
import { matchColors, mixColors, mixIndices } from "./mix-loops.ts";

/**
 * Draws a rectangle of `source` with its top left corner at (x, y), clipped to both surfaces. The source's key is left
 * out and its alpha is mixed in by `blend`. Colours become an indexed target's nearest; indices are copied as they are.
 */
export function blit(
  target: Surface,
  x: number,
  y: number,
  source: Surface,
  sourceX: number = 0,
  sourceY: number = 0,
  width: number = source.width,
  height: number = source.height,
  blend?: Blend,
): void {
  const column = x | 0;
  const row = (y | 0) - target.top;
  const sourceColumn = sourceX | 0;
  const sourceRow = sourceY | 0;
  const left = Math.max(0, 0 - column, 0 - sourceColumn);
  const top = Math.max(0, 0 - row, 0 - sourceRow);
  const columns = Math.min(width | 0, target.width - column, source.width - sourceColumn) - left;
  const rows = Math.min(height | 0, target.height - row, source.height - sourceRow) - top;
  if (columns <= 0 || rows <= 0) return;
  const to = (row + top) * target.stride + column + left;
  const from = (sourceRow + top) * source.stride + sourceColumn + left;
  const loop = chooseLoop(target, source, columns, ((to | from | columns) & 1) === 0, blend);
  loop(target, to, source === target ? source.copy() : source, from, columns, rows, blend);
}

function chooseLoop(target: Surface, source: Surface, width: number, even: boolean, blend?: Blend): BlitLoop {
  const ontoIndices = target.format === PixelFormat.indexed4;
  const fromIndices = source.format === PixelFormat.indexed4;
  const sameFormat = target.format === source.format;
  const narrow = width < STRIP_WIDTH;
  if (blend || source.alpha || (!sameFormat && (ontoIndices || narrow))) {
    return fromIndices ? mixIndices : ontoIndices ? matchColors : mixColors;
  }
  if (narrow) return copyPixels;
  if (sameFormat && source.key === NO_KEY && (!ontoIndices || (even && width >= 2 * STRIP_WIDTH))) return copyUnchanged;
  if (fromIndices && source.key === NO_KEY && even && target.pairs) return expandPairs;
  return ontoIndices ? copyIndices : fromIndices ? expandIndices : copyColors;
}

/** A scaled picture is sampled a square patch at a time, which is then blitted like any other. */
const PATCH_SIZE = 64;
const patches: Surface[] = [];
const patchAlpha = new Uint8Array(PATCH_SIZE * PATCH_SIZE);
const sourceColumns = new Int32Array(PATCH_SIZE);

/** Draws all of `source` at another size, without smoothing. A negative size mirrors it in place. */
export function blitScaled(
  target: Surface,
  x: number,
  y: number,
  source: Surface,
  width: number,
  height: number,
  blend?: Blend,
): void {
  if (source.pixels.length === 0) return;
  if (width === source.width && height === source.height) {
    blit(target, x, y, source, 0, 0, width, height, blend);
    return;
  }
  const input = source === target ? source.copy() : source;
  const right = Math.min((x | 0) + Math.abs(width | 0), target.width);
  const bottom = Math.min((y | 0) + Math.abs(height | 0), target.top + target.height);
  const patch = patchFor(source);
  for (let left = Math.max(x | 0, 0); left < right; left += PATCH_SIZE) {
    const columns = Math.min(right - left, PATCH_SIZE);
    for (let i = 0; i < columns; i++) sourceColumns[i] = sample(left + i - (x | 0), width | 0, source.width);
    for (let top = Math.max(y | 0, target.top); top < bottom; top += PATCH_SIZE) {
      const rows = Math.min(bottom - top, PATCH_SIZE);
      for (let row = 0; row < rows; row++) {
        const sourceRow = sample(top + row - (y | 0), height | 0, source.height);
        sampleRow(patch, row * PATCH_SIZE, input, sourceRow * source.stride, columns);
      }
      blit(target, left, top, patch, 0, 0, columns, rows, blend);
    }
  }
}

/** The source coordinate that shows at `position` of a picture drawn `size` long. */
function sample(position: number, size: number, sourceSize: number): number {
  const forward = ((position * sourceSize) / Math.abs(size)) | 0;
  return size < 0 ? sourceSize - 1 - forward : forward;
}

function patchFor(source: Surface): Surface {
  patches[source.format] ??= new Surface(source.format, PATCH_SIZE, PATCH_SIZE);
  const patch = patches[source.format];
  patch.key = source.key;
  patch.palette = source.palette;
  patch.alpha = source.alpha && patchAlpha;
  return patch;
}

function sampleRow(patch: Surface, to: number, source: Surface, from: number, width: number): void {
  const { view: output } = patch;
  const { view: input, alpha } = source;
  const columns = sourceColumns;
  if (source.format === PixelFormat.indexed4) {
    for (let i = 0, pair = 0; i < width; i++) {
      const read = (from + columns[i]) | 0;
      const index = (input.getUint8(read >> 1) >> ((~read & 1) << 2)) & 15;
      pair = i & 1 ? pair | index : index << 4;
      output.setUint8((to + i) >> 1, pair);
    }
  } else {
    for (let i = 0; i < width; i++)
      output.setInt16((to + i) << 1, input.getInt16((from + columns[i]) << 1, true), true);
  }
  if (alpha) for (let i = 0; i < width; i++) patchAlpha[to + i] = alpha[from + columns[i]];
}
