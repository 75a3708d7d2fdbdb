// Shapes take 16-bit coordinates, as on the console, which also bounds how long any of them can take.
import { int16 } from "./arithmetic.ts";
import { type Canvas, type Pixel, PixelFormat, Surface } from "./pixels/surface.ts";

/** Bits that choose quarters of a circle. */
export const TOP_LEFT: number = 1;
export const TOP_RIGHT: number = 2;
export const BOTTOM_RIGHT: number = 4;
export const BOTTOM_LEFT: number = 8;

/** Bresenham's line. Both ends are included, and either may come first. */
export function drawLine(canvas: Canvas, x0: number, y0: number, x1: number, y1: number, pixel: Pixel): void {
  const dx = int16(x1) - int16(x0);
  const dy = int16(y1) - int16(y0);
  const steep = Math.abs(dy) > Math.abs(dx);
  const length = Math.abs(steep ? dy : dx);
  const rise = Math.abs(steep ? dx : dy);
  const backward = (steep ? dy : dx) < 0;
  // The walk goes forward on the longer axis, and so backward on the other if their signs differ.
  const sidestep = (dx ^ dy) < 0 ? -1 : 1;
  let x = int16(backward ? x1 : x0);
  let y = int16(backward ? y1 : y0);
  if (canvas instanceof Surface && canvas.contains(int16(x0), int16(y0)) && canvas.contains(int16(x1), int16(y1))) {
    const { stride, top } = canvas;
    const across = steep ? sidestep : sidestep * stride;
    traceInside(canvas, (y - top) * stride + x, steep ? stride : 1, across, length, rise, pixel);
    return;
  }
  const steps = Math.min(length, steep ? canvas.top + canvas.height - y : canvas.width - x);
  for (let step = 0, error = length >> 1; step <= steps; step++) {
    canvas.plot(x, y, pixel);
    error -= rise;
    const aside = error < 0 ? sidestep : 0;
    if (error < 0) error += length;
    x += steep ? aside : 1;
    y += steep ? 1 : aside;
  }
}

/** The same walk for a line that needs no clipping, where a step is a distance in memory. */
function traceInside(
  { view, format }: Surface,
  start: number,
  step: number,
  sidestep: number,
  length: number,
  rise: number,
  pixel: Pixel,
): void {
  const indexed = format === PixelFormat.indexed4;
  const value = indexed ? Math.imul(pixel & 15, 0x11) : pixel | 0;
  for (let steps = length | 0, offset = start | 0, error = length >> 1; steps >= 0; steps--) {
    if (indexed) {
      // Spelled out, since the engine does not always inline writeNibble here.
      const kept = 0x0f << ((offset & 1) << 2);
      view.setInt8(offset >> 1, (view.getInt8(offset >> 1) & kept) | (value & ~kept));
    } else view.setInt16(offset << 1, value, true);
    offset = (offset + step) | 0;
    error = (error - rise) | 0;
    if (error < 0) {
      offset = (offset + sidestep) | 0;
      error = (error + length) | 0;
    }
  }
}

export function drawCircle(canvas: Canvas, x: number, y: number, radius: number, pixel: Pixel): void {
  canvas.plot(int16(x), int16(y) + int16(radius), pixel);
  canvas.plot(int16(x), int16(y) - int16(radius), pixel);
  canvas.plot(int16(x) + int16(radius), int16(y), pixel);
  canvas.plot(int16(x) - int16(radius), int16(y), pixel);
  drawArcs(canvas, x, y, radius, TOP_LEFT | TOP_RIGHT | BOTTOM_RIGHT | BOTTOM_LEFT, pixel);
}

export function fillCircle(canvas: Canvas, x: number, y: number, radius: number, pixel: Pixel): void {
  const centerX = int16(x);
  const centerY = int16(y);
  canvas.fillRect(centerX - int16(radius), centerY, 2 * int16(radius) + 1, 1, pixel);
  walkArc(int16(radius), (dx, dy) => {
    canvas.fillRect(centerX - dx, centerY - dy, 2 * dx + 1, 1, pixel);
    canvas.fillRect(centerX - dx, centerY + dy, 2 * dx + 1, 1, pixel);
  });
}

/** Quarters of a circle, without the four points on its axes. */
export function drawArcs(canvas: Canvas, x: number, y: number, radius: number, quarters: number, pixel: Pixel): void {
  const centerX = int16(x);
  const centerY = int16(y);
  walkArc(int16(radius), (dx, dy) => {
    if (quarters & TOP_LEFT) canvas.plot(centerX - dx, centerY - dy, pixel);
    if (quarters & TOP_RIGHT) canvas.plot(centerX + dx, centerY - dy, pixel);
    if (quarters & BOTTOM_RIGHT) canvas.plot(centerX + dx, centerY + dy, pixel);
    if (quarters & BOTTOM_LEFT) canvas.plot(centerX - dx, centerY + dy, pixel);
  });
}

/** The midpoint algorithm: visits the offsets of a quarter circle, leaving out the two on its axes. */
export function walkArc(radius: number, visit: (dx: number, dy: number) => void): void {
  for (let near = 0, far = radius, error = 1 - radius; near < far; ) {
    if (error >= 0) error -= 2 * --far;
    error += 2 * ++near + 1;
    visit(near, far);
    visit(far, near);
  }
}

interface Point {
  x: number;
  y: number;
}

/** Fills each row between the triangle's edges, ends included. */
export function fillTriangle(
  canvas: Canvas,
  x0: number,
  y0: number,
  x1: number,
  y1: number,
  x2: number,
  y2: number,
  pixel: Pixel,
): void {
  let [upper, middle, lower] = [pointAt(x0, y0), pointAt(x1, y1), pointAt(x2, y2)];
  if (upper.y > middle.y) [upper, middle] = [middle, upper];
  if (middle.y > lower.y) [middle, lower] = [lower, middle];
  if (upper.y > middle.y) [upper, middle] = [middle, upper];
  if (upper.y === lower.y) {
    fillSpan(canvas, Math.min(upper.x, middle.x, lower.x), Math.max(upper.x, middle.x, lower.x), upper.y, pixel);
    return;
  }
  const last = Math.min(lower.y, canvas.top + canvas.height - 1);
  for (let y = Math.max(upper.y, canvas.top); y <= last; y++) {
    const bent = y < middle.y || middle.y === lower.y ? edgeX(upper, middle, y) : edgeX(middle, lower, y);
    fillSpan(canvas, bent, edgeX(upper, lower, y), y, pixel);
  }
}

function pointAt(x: number, y: number): Point {
  return { x: int16(x), y: int16(y) };
}

function edgeX(upper: Point, lower: Point, y: number): number {
  return upper.x + ((((lower.x - upper.x) * (y - upper.y)) / (lower.y - upper.y)) | 0);
}

function fillSpan(canvas: Canvas, x0: number, x1: number, y: number, pixel: Pixel): void {
  canvas.fillRect(Math.min(x0, x1), y, Math.abs(x1 - x0) + 1, 1, pixel);
}
