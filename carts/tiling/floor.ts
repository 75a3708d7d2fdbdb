import { type Renderable, rgb565, SCREEN_WIDTH, swapBytes } from "gbmeta";

const TILE_SIZE = 16;
/** Two tiles each way, after which the floor repeats. */
export const PATTERN_SIZE: number = 2 * TILE_SIZE;

/** How far the floor has scrolled, in pixels. */
export interface Scroll {
  readonly x: number;
  readonly y: number;
}

/** The floor's grey, 0 to 255, at a point of its pattern: bevelled tiles, light and dark in turn. */
export function floorGrey(x: number, y: number): number {
  const u = x % TILE_SIZE;
  const v = y % TILE_SIZE;
  const last = TILE_SIZE - 1;
  if (u % last === 0 && v % last === 0) return 0;
  if (u === 0 || v === 0) return 204;
  if (u === last || v === last) return 68;
  return (x ^ y) & TILE_SIZE ? 136 : 170;
}

/** A grey as the panel wants it. */
export function greyPixel(grey: number): number {
  return swapBytes(rgb565(grey, grey, grey));
}

/** The evenly lit floor. Each row is one copy out of a strip that is a pattern wider than the screen. */
export function createFloor(scroll: Scroll): Renderable {
  // rows[y][x] is a screen's width of pattern row y, starting at column x.
  const rows = Array.from({ length: PATTERN_SIZE }, (_, y) => {
    const strip = new Uint16Array(SCREEN_WIDTH + PATTERN_SIZE).map((_, x) => greyPixel(floorGrey(x, y)));
    return Array.from({ length: PATTERN_SIZE }, (_, x) => strip.subarray(x, x + SCREEN_WIDTH));
  });
  return {
    draw(sliceY: number, sliceHeight: number, buffer: Uint16Array): void {
      const column = scroll.x & (PATTERN_SIZE - 1);
      for (let row = 0; row < sliceHeight; row++) {
        buffer.set(rows[(sliceY + row + scroll.y) & (PATTERN_SIZE - 1)][column], row * SCREEN_WIDTH);
      }
    },
  };
}
