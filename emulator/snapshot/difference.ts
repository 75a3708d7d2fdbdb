import { blueOf, greenOf, redOf, rgb565 } from "../../core/pixels/color.ts";
import type { Point } from "../../core/tiles/camera.ts";
import { counted } from "../board/wording.ts";
import { type Picture, paintMasks } from "./picture.ts";
import type { Region } from "./scenario.ts";

const CHANGED = rgb565(255, 0, 96);
const MASKED = rgb565(40, 72, 152);

export interface Difference {
  count: number;
  /** The smallest rectangle that holds every changed pixel. */
  box: Region;
  /** The first changed pixel, in reading order. */
  first: Point;
  /** Changed pixels in red and masks in blue, over a dim grey copy of the actual picture. */
  picture: Picture;
  masks: readonly Region[];
}

/** Compares two pictures of one size, exactly, outside the masks. */
export function findDifference(
  expected: Picture,
  actual: Picture,
  masks: readonly Region[] = [],
): Difference | undefined {
  const [before, after] = [expected, actual].map((picture) => withoutMasked(picture, masks));
  let first = 0;
  while (first < after.length && before[first] === after[first]) first++;
  if (first === after.length) return undefined;

  const { width } = actual;
  const picture = { ...actual, pixels: after.map(dim) };
  paintMasks(picture, masks, MASKED);
  let [count, left, right, last] = [0, width, 0, first];
  for (let i = first; i < after.length; i++) {
    if (before[i] === after[i]) continue;
    picture.pixels[i] = CHANGED;
    left = Math.min(left, i % width);
    right = Math.max(right, i % width);
    last = i;
    count++;
  }
  const top = Math.floor(first / width);
  const box = { x: left, y: top, width: right - left + 1, height: Math.floor(last / width) - top + 1 };
  return { count, box, first: { x: first % width, y: top }, picture, masks };
}

/** Such as "12 pixels differ, in the 4x3 box from (10, 20) to (13, 22)". */
export function describeDifference({ count, box: { x, y, width, height } }: Difference): string {
  if (count === 1) return `1 pixel differs, at (${x}, ${y})`;
  const corners = `from (${x}, ${y}) to (${x + width - 1}, ${y + height - 1})`;
  return `${counted(count, "pixel")} differ, in the ${width}x${height} box ${corners}`;
}

function withoutMasked(picture: Picture, masks: readonly Region[]): Uint16Array {
  if (masks.length === 0) return picture.pixels;
  const pixels = picture.pixels.slice();
  paintMasks({ ...picture, pixels }, masks, 0);
  return pixels;
}

function dim(color: number): number {
  const grey = 16 + ((redOf(color) * 2 + greenOf(color) * 5 + blueOf(color)) >> 3) / 3;
  return rgb565(grey, grey & 0xf8, grey);
}
