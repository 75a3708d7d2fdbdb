// A screen of a 4096x4096 map beside a screen of a 32x32 one, while the camera travels across each.
import { pathToFileURL } from "node:url";
import type * as Core from "../../core/index.ts";
import { distPath } from "../../emulator/node/installation/package-paths.ts";
import { median, printFigure, printHeading } from "./report.ts";

const TILE_SIZE = 16;
const ROUNDS = 300;
const DRAWS_PER_ROUND = 50;

export async function bench(): Promise<void> {
  const core: typeof Core = await import(pathToFileURL(distPath("index.js")).href);
  printHeading("Tile maps: 160x128 pixels of 16x16 tiles");
  for (const kinds of [16, 256]) {
    const maps = [32, 4096].map((size) => randomMap(core, size, kinds));
    for (const format of [core.PixelFormat.rgb565, core.PixelFormat.indexed4]) {
      const screen = new core.Surface(format, core.SCREEN_WIDTH, core.SCREEN_HEIGHT);
      // The two take turns, so that noise hits them alike.
      const rounds = Array.from({ length: ROUNDS }, (_, round) =>
        maps.map((map) => microsecondsPerDraw(map, screen, round)),
      );
      const [baseline, value] = maps.map((_, index) => median(rounds.map((round) => round[index])));
      const name = `4096x4096 map, ${kinds} kinds, ${core.PixelFormat[format]}`;
      printFigure({ name, value, unit: "µs", baseline, baselineName: "32x32 map", target: 0.95 });
    }
  }
}

function randomMap(core: typeof Core, size: number, kinds: number): Core.TileMap {
  const random = new core.Random(1);
  const art = new core.Surface(core.PixelFormat.rgb565, TILE_SIZE, TILE_SIZE * kinds);
  art.pixels.set(art.pixels.map(() => random.uint32()));
  const grid = new core.TileGrid({ columns: size, rows: size, kinds });
  grid.data.set(grid.data.map(() => random.uint32()));
  const tileSet = new core.TileSet(new core.SpriteSheet(art, { height: TILE_SIZE }));
  return new core.TileMap({ tileWidth: TILE_SIZE, tileSet, layers: [grid] });
}

function microsecondsPerDraw(map: Core.TileMap, screen: Core.Surface, round: number): number {
  const startMs = performance.now();
  for (let draw = round * DRAWS_PER_ROUND; draw < (round + 1) * DRAWS_PER_ROUND; draw++) {
    map.draw(screen, { x: (draw * 61) % (map.width - screen.width), y: (draw * 59) % (map.height - screen.height) });
  }
  return ((performance.now() - startMs) * 1000) / DRAWS_PER_ROUND;
}
