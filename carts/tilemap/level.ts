import { NO_TILE, TileGrid, TileMap } from "gbmeta";
import { LEGEND, TILE_SIZE, Tile } from "./tiles.ts";
import type { World } from "./worlds.ts";

/** A tile set has sixteen banks and sixteen verges, one for each choice of sides; the first of each is blank. */
const FIRST_BANK = 32;
const FIRST_VERGE = 48;
const EDGE_KINDS = 64;

const PATHS = new Set([Tile.floor, Tile.key, Tile.beacon]);
const WET = new Set([Tile.water, Tile.bridge, NO_TILE]);
const GRASSY = new Set([Tile.lawn, Tile.flowers, Tile.tree, Tile.roughGrass, Tile.rock, Tile.statue]);

/** A fresh map of a world. Its first layer is the ground; the second only rounds off ponds and paths. */
export function createLevel({ kinds = 16, plan }: World): TileMap {
  const ground = TileGrid.fromText(LEGEND.slice(0, kinds), plan);
  const edges = new TileGrid({ columns: ground.columns, rows: ground.rows, kinds: EDGE_KINDS });
  for (let row = 0; row < ground.rows; row++) {
    for (let column = 0; column < ground.columns; column++) edges.setTypeAt(column, row, edgeAt(ground, column, row));
  }
  return new TileMap({ tileWidth: TILE_SIZE, layers: [ground, edges] });
}

function edgeAt(ground: TileGrid, column: number, row: number): number {
  const tile = ground.typeAt(column, row);
  if (tile === Tile.water) return FIRST_BANK + sidesWhere(ground, column, row, (next) => !WET.has(next));
  if (PATHS.has(tile)) return FIRST_VERGE + sidesWhere(ground, column, row, (next) => GRASSY.has(next));
  return FIRST_BANK;
}

/** Bits 0 to 3 for the neighbours to the north, east, south and west that pass `test`. */
function sidesWhere(ground: TileGrid, column: number, row: number, test: (tile: Tile) => boolean): number {
  return (
    (test(ground.typeAt(column, row - 1)) ? 1 : 0) |
    (test(ground.typeAt(column + 1, row)) ? 2 : 0) |
    (test(ground.typeAt(column, row + 1)) ? 4 : 0) |
    (test(ground.typeAt(column - 1, row)) ? 8 : 0)
  );
}
