import type { Blend } from "./blend.ts";
import { copyColors, copyIndices, expandIndices, mixColors } from "./blit-loops.ts";
import { PixelFormat, Surface } from "./surface.ts";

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
  const input = source === target ? copyOf(source) : source;
  const ontoIndices = target.format === PixelFormat.indexed4;
  const fromIndices = source.format === PixelFormat.indexed4;
  if (blend || source.alpha || (ontoIndices && !fromIndices)) mixColors(target, to, input, from, columns, rows, blend);
  else if (ontoIndices) copyIndices(target, to, input, from, columns, rows);
  else if (fromIndices) expandIndices(target, to, input, from, columns, rows);
  else copyColors(target, to, input, from, columns, rows);
}

/** A scaled picture is sampled into a strip of this width, which is then blitted like any other. */
const STRIP_WIDTH = 256;
const strips: Surface[] = [];
const stripAlpha = new Uint8Array(STRIP_WIDTH);
const sourceColumns = new Int32Array(STRIP_WIDTH);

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
  const input = source === target ? copyOf(source) : source;
  const right = Math.min((x | 0) + Math.abs(width | 0), target.width);
  const bottom = Math.min((y | 0) + Math.abs(height | 0), target.top + target.height);
  const strip = stripFor(source);
  for (let left = Math.max(x | 0, 0); left < right; left += STRIP_WIDTH) {
    const columns = Math.min(right - left, STRIP_WIDTH);
    for (let i = 0; i < columns; i++) sourceColumns[i] = sample(left + i - (x | 0), width | 0, source.width);
    for (let row = Math.max(y | 0, target.top), sampled = -1; row < bottom; row++) {
      const sourceRow = sample(row - (y | 0), height | 0, source.height);
      if (sourceRow !== sampled) fillStrip(strip, input, sourceRow * source.stride, columns);
      sampled = sourceRow;
      blit(target, left, row, strip, 0, 0, columns, 1, blend);
    }
  }
}

/** The source coordinate that shows at `position` of a picture drawn `size` long. */
function sample(position: number, size: number, sourceSize: number): number {
  const forward = Math.floor((position * sourceSize) / Math.abs(size));
  return size < 0 ? sourceSize - 1 - forward : forward;
}

function stripFor(source: Surface): Surface {
  strips[source.format] ??= new Surface(source.format, STRIP_WIDTH, 1);
  const strip = strips[source.format];
  strip.key = source.key;
  strip.palette = source.palette;
  strip.alpha = source.alpha && stripAlpha;
  return strip;
}

function fillStrip(strip: Surface, source: Surface, rowStart: number, columns: number): void {
  const { alpha } = source;
  for (let i = 0; i < columns; i++) strip.write(i, source.read(rowStart + sourceColumns[i]));
  if (alpha) for (let i = 0; i < columns; i++) stripAlpha[i] = alpha[rowStart + sourceColumns[i]];
}

/** Lets a surface be drawn onto itself, as when it scrolls. */
function copyOf({ format, width, height, pixels, key, alpha, palette }: Surface): Surface {
  return Object.assign(new Surface(format, width, height, pixels.slice()), { key, alpha, palette });
}
