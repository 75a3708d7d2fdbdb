import { SCREEN_HEIGHT, SCREEN_PIXELS, SCREEN_WIDTH } from "../../core/screen.ts";
import type { Region } from "./scenario.ts";

/** RGB565 pixels, row by row. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint16Array;
}

export function screenPicture(pixels: Uint16Array): Picture {
  return { width: SCREEN_WIDTH, height: SCREEN_HEIGHT, pixels };
}

export function sizeOf({ width, height }: Pick<Picture, "width" | "height">): string {
  return `${width}x${height}`;
}

/** Paints the masks over the picture, each cut to its edges. */
export function paintMasks({ width, height, pixels }: Picture, masks: readonly Region[], color: number): void {
  for (const mask of masks) {
    const left = Math.max(mask.x, 0);
    const right = Math.min(mask.x + mask.width, width);
    const bottom = Math.min(mask.y + mask.height, height);
    if (left >= right) continue;
    for (let y = Math.max(mask.y, 0); y < bottom; y++) pixels.fill(color, y * width + left, y * width + right);
  }
}

export function hidesWholeScreen(masks: readonly Region[] = []): boolean {
  if (masks.length === 0) return false;
  const hidden = screenPicture(new Uint16Array(SCREEN_PIXELS));
  paintMasks(hidden, masks, 1);
  return !hidden.pixels.includes(0);
}
