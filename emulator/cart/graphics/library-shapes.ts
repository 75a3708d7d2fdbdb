// Lines and rectangles as the library draws them, bugs included. Arguments are already 16-bit.

import type { Canvas, Pixel } from "../../../core/pixels/surface.ts";
import { BOTTOM_LEFT, BOTTOM_RIGHT, drawArcs, TOP_LEFT, TOP_RIGHT, walkArc } from "../../../core/shapes.ts";

const RIGHT_HALF = 1;
const LEFT_HALF = 2;

/** A negative height ends at y. Quirk zero-size: a height of 0 paints two rows. */
export function fillRect(canvas: Canvas, x: number, y: number, width: number, height: number, pixel: Pixel): void {
  if (height === 0) canvas.fillRect(x, y - 1, width, 2, pixel);
  else canvas.fillRect(x, height < 0 ? y + height + 1 : y, width, Math.abs(height), pixel);
}

/** Quirks zero-size and hline-negative: what a width below 1 paints depends on the mode. */
export function drawHorizontal(
  canvas: Canvas,
  indexed: boolean,
  x: number,
  y: number,
  width: number,
  pixel: Pixel,
): void {
  if (x + width <= 0 || x >= canvas.width) return;
  if (width > 0) canvas.fillRect(x, y, width, 1, pixel);
  else if (indexed) canvas.fillRect(x + width - 1, y, 2 - width, 1, pixel);
  else if (width < 0) canvas.fillRect(x + width + 1, y, -width, 1, pixel);
  else canvas.fillRect(x - 1, y, 1 + (x & 1), 1, pixel);
}

/** A plain rectangle has a radius of 0. Quirks rect-negative and radius-unclamped: sizes are used as they come. */
export function drawRoundRect(
  canvas: Canvas,
  indexed: boolean,
  x: number,
  y: number,
  width: number,
  height: number,
  radius: number,
  pixel: Pixel,
): void {
  const right = x + width - 1;
  const bottom = y + height - 1;
  drawHorizontal(canvas, indexed, x + radius, y, width - 2 * radius, pixel);
  drawHorizontal(canvas, indexed, x + radius, bottom, width - 2 * radius, pixel);
  fillRect(canvas, x, y + radius, 1, height - 2 * radius, pixel);
  fillRect(canvas, right, y + radius, 1, height - 2 * radius, pixel);
  if (radius === 0) return;
  drawArcs(canvas, x + radius, y + radius, radius, TOP_LEFT, pixel);
  drawArcs(canvas, right - radius, y + radius, radius, TOP_RIGHT, pixel);
  drawArcs(canvas, right - radius, bottom - radius, radius, BOTTOM_RIGHT, pixel);
  drawArcs(canvas, x + radius, bottom - radius, radius, BOTTOM_LEFT, pixel);
}

export function fillRoundRect(
  canvas: Canvas,
  x: number,
  y: number,
  width: number,
  height: number,
  radius: number,
  pixel: Pixel,
): void {
  const stretch = height - 2 * radius - 1;
  fillRect(canvas, x + radius, y, width - 2 * radius, height, pixel);
  fillHalves(canvas, x + width - radius - 1, y + radius, radius, RIGHT_HALF, stretch, pixel);
  fillHalves(canvas, x + radius, y + radius, radius, LEFT_HALF, stretch, pixel);
}

/** Halves of a disc without its centre column, made `stretch` rows taller. */
export function fillHalves(
  canvas: Canvas,
  x: number,
  y: number,
  radius: number,
  halves: number,
  stretch: number,
  pixel: Pixel,
): void {
  walkArc(radius, (dx, dy) => {
    if (halves & RIGHT_HALF) fillRect(canvas, x + dx, y - dy, 1, 2 * dy + 1 + stretch, pixel);
    if (halves & LEFT_HALF) fillRect(canvas, x - dx, y - dy, 1, 2 * dy + 1 + stretch, pixel);
  });
}
