import { cos, sin } from "../math/trigonometry.ts";
import { Surface } from "../pixels/surface.ts";
import type { Point, Size } from "../tiles/camera.ts";
import type { Blend } from "./blend.ts";
import { blit } from "./blit.ts";

/** A pixel's centre that lies on an edge, but for rounding, belongs to the dot before it. */
const EDGE_SLACK = 1e-6;

/** Draws `source` at `size`, turned clockwise about its middle, which lies at `center`. Nothing is smoothed. */
export function blitTurned(
  target: Surface,
  center: Point,
  source: Surface,
  size: Size,
  degrees: number,
  blend?: Blend,
): void {
  const { width, height } = size;
  if (degrees === 0 && width === source.width && height === source.height) {
    blit(
      target,
      Math.round(center.x - width / 2),
      Math.round(center.y - height / 2),
      source,
      0,
      0,
      width,
      height,
      blend,
    );
    return;
  }
  const turn = turnOf(degrees);
  const reach = turnedSize(size, turn);
  const left = Math.max(Math.floor(center.x - reach.width / 2), 0);
  const right = Math.min(Math.ceil(center.x + reach.width / 2), target.width);
  const top = Math.max(Math.floor(center.y - reach.height / 2), target.top);
  const bottom = Math.min(Math.ceil(center.y + reach.height / 2), target.top + target.height);
  if (!(left < right && top < bottom)) return;
  // Each row is sampled into a line, which is then blitted like any other picture.
  const line = new Surface(source.format, right - left, 1);
  Object.assign(line, { key: source.key, palette: source.palette, alpha: source.alpha && new Uint8Array(line.stride) });
  const [scaleX, scaleY] = [source.width / width, source.height / height];
  for (let y = top; y < bottom; y++) {
    const down = y + 0.5 - center.y;
    let [start, count] = [left, 0];
    for (let x = left; x < right; x++) {
      const across = x + 0.5 - center.x;
      const column = Math.floor((across * turn.x + down * turn.y + width / 2) * scaleX - EDGE_SLACK);
      const row = Math.floor((down * turn.x - across * turn.y + height / 2) * scaleY - EDGE_SLACK);
      if (!(column >= 0 && column < source.width && row >= 0 && row < source.height)) continue;
      if (count === 0) start = x;
      if (line.alpha && source.alpha) line.alpha[count] = source.alpha[row * source.stride + column];
      line.write(count++, source.read(row * source.stride + column));
    }
    blit(target, start, y, line, 0, 0, count, 1, blend);
  }
}

/** Where a turn takes the point (1, 0). Quarter turns are exact. */
export function turnOf(degrees: number): Point {
  const [x, y] = [cos((degrees * Math.PI) / 180), sin((degrees * Math.PI) / 180)];
  return degrees % 90 === 0 ? { x: Math.round(x), y: Math.round(y) } : { x, y };
}

/** The size of the upright box that holds a turned one. */
export function turnedSize({ width, height }: Size, turn: Point): Size {
  const [along, across] = [Math.abs(turn.x), Math.abs(turn.y)];
  return { width: width * along + height * across, height: width * across + height * along };
}
