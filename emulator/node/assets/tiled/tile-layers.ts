import { Flip } from "../../../../core/sprites/sprite-frame.ts";
import type { Box } from "../../../../core/tiles/tile-collision.ts";
import { TileGrid } from "../../../../core/tiles/tile-grid.ts";
import { TileLayer } from "../../../../core/tiles/tile-layer.ts";
import { FLIP_KINDS, flipOf, typeOf } from "./global-ids.ts";
import { decodeLayerData } from "./layer-data.ts";
import { type FlatLayer, optionsOf } from "./layers.ts";
import type { TiledMap } from "./schema.ts";
import type { MapTiles } from "./tile-sets.ts";

/** Counted over all tile layers. */
const MAX_CELLS = 2 * 4096 * 4096;

/** A rectangle of a layer's cells. An infinite map is saved as many; any other layer is one. */
interface Chunk extends Box {
  ids: Uint32Array;
}

/** A map's tile layers, decoded. */
export class MapCells {
  /** The world, in Tiled's columns and rows. An infinite map's takes in the origin and every tile. */
  readonly bounds: Box;
  private readonly chunks = new Map<FlatLayer, Chunk[]>();

  constructor({ infinite, width, height }: TiledMap, layers: FlatLayer[]) {
    const whole = { x: 0, y: 0, width, height };
    const savedChunks = layers.map((layer) => (infinite ? layer.chunks : [{ ...whole, data: layer.data }]));
    checkCellCount(savedChunks.flat().reduce((sum, chunk) => sum + chunk.width * chunk.height, 0));
    for (const [place, layer] of layers.entries()) {
      const chunks = savedChunks[place].map(({ data, ...box }) => ({
        ...box,
        ids: decodeLayerData(layer, data, box.width * box.height),
      }));
      this.chunks.set(layer, chunks);
    }
    this.bounds = infinite ? boundsOf([...this.chunks.values()].flat()) : whole;
    checkCellCount(this.bounds.width * this.bounds.height * layers.length);
  }

  toTileLayer(layer: FlatLayer, tiles: MapTiles): TileLayer {
    const { x: left, y: top, width: columns, height: rows } = this.bounds;
    const grid = new TileGrid({ columns, rows, kinds: tiles.kinds });
    let flips: TileGrid | undefined;
    visitTiles(this.chunks.get(layer) ?? [], (id, column, row) => {
      if (typeOf(id) >= tiles.kinds || !tiles.sheetOf(typeOf(id))) {
        const tile = `tile ${typeOf(id)} at column ${column}, row ${row}`;
        throw new Error(`layer "${layer.name}" has ${tile}, ${tiles.explainMissing(typeOf(id))}`);
      }
      grid.setTypeAt(column - left, row - top, typeOf(id));
      if (flipOf(id) === Flip.none) return;
      flips ??= new TileGrid({ columns, rows, kinds: FLIP_KINDS });
      flips.setTypeAt(column - left, row - top, flipOf(id));
    });
    return new TileLayer(grid, { ...optionsOf(layer), flips });
  }
}

function checkCellCount(count: number): void {
  if (count > MAX_CELLS) throw new Error(`its layers' ${count} cells are over the limit of two layers of 4096x4096`);
}

function boundsOf(chunks: Chunk[]): Box {
  let [left, top, right, bottom] = [0, 0, 1, 1];
  visitTiles(chunks, (_, column, row) => {
    left = Math.min(left, column);
    top = Math.min(top, row);
    right = Math.max(right, column + 1);
    bottom = Math.max(bottom, row + 1);
  });
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** Skips empty cells. */
function visitTiles(chunks: Chunk[], visit: (globalId: number, column: number, row: number) => void): void {
  for (const { x, y, width, height, ids } of chunks) {
    for (let row = y, cell = 0; row < y + height; row++) {
      for (let column = x; column < x + width; column++, cell++)
        if (typeOf(ids[cell]) !== 0) visit(ids[cell], column, row);
    }
  }
}
