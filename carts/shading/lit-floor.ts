import { Halo, type Renderable, SCREEN_HEIGHT, SCREEN_WIDTH } from "gbmeta";
import { floorGrey, greyPixel, PATTERN_SIZE, type Scroll } from "../tiling/floor.ts";

const LEVELS = 32;
const RADIUS_SQUARED = 2048;

/** The floor under a halo around the middle of the screen, and black beyond it. */
export function createLitFloor(scroll: Scroll): Renderable {
  const pattern = new Uint8Array(PATTERN_SIZE * PATTERN_SIZE).map((_, i) =>
    floorGrey(i % PATTERN_SIZE, Math.floor(i / PATTERN_SIZE)),
  );
  const greys = [...new Set(pattern)];
  const shades = new Uint16Array(greys.length * LEVELS).map((_, i) => {
    const light = LEVELS - (i % LEVELS);
    return greyPixel(Math.round((greys[Math.floor(i / LEVELS)] * light) / LEVELS));
  });
  const halo = new Halo(
    { centerX: SCREEN_WIDTH / 2, centerY: SCREEN_HEIGHT / 2, radiusSquared: RADIUS_SQUARED, levels: LEVELS },
    { size: PATTERN_SIZE, texels: pattern.map((grey) => greys.indexOf(grey)), shades },
  );
  return {
    draw(sliceY: number, sliceHeight: number, buffer: Uint16Array): void {
      halo.draw(sliceY, sliceHeight, buffer, scroll.x, scroll.y);
    },
  };
}
