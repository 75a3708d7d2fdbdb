import { constrain } from "../arithmetic.ts";
import type { TileGrid } from "./tile-grid.ts";

/** A rectangle in world pixels. It holds its left and top edges, but not the other two. */
export interface Box {
  x: number;
  y: number;
  readonly width: number;
  readonly height: number;
}

/** Picks out tile types. Beyond the map's edges the type is `NO_TILE`. */
export type TileTest = (type: number) => boolean;

export interface Cell {
  column: number;
  row: number;
}

/** Of a cell. A box of fractional size that is flush with a tile can seem, by rounding, to reach this far into it. */
const ROUNDING_SLACK = 1e-9;

/** A grid's cells along x or y. Cells -1 and `count` stand for all that lies beyond, so no search is longer. */
export class CellAxis {
  constructor(
    private readonly origin: number,
    private readonly cellSize: number,
    private readonly count: number,
  ) {}

  /** The cell that a span from `position` begins in. */
  first(position: number): number {
    return this.limit(Math.floor((position - this.origin) / this.cellSize));
  }

  /** The cell that a span up to `position` ends in. */
  last(position: number): number {
    return this.limit(Math.ceil((position - this.origin) / this.cellSize - ROUNDING_SLACK) - 1);
  }

  /** Where a span that starts at `position` comes to rest, going `distance` or up to the first blocked cell. */
  slide(position: number, length: number, distance: number, isBlocked: (cell: number) => boolean): number {
    if (distance > 0) {
      for (let cell = this.last(position + length) + 1; cell <= this.last(position + length + distance); cell++) {
        if (isBlocked(cell)) return this.origin + cell * this.cellSize - length;
      }
    } else {
      for (let cell = this.first(position) - 1; cell >= this.first(position + distance); cell--) {
        if (isBlocked(cell)) return this.origin + (cell + 1) * this.cellSize;
      }
    }
    return position + (distance || 0);
  }

  private limit(cell: number): number {
    return constrain(cell, -1, this.count);
  }
}

/** Boxes against one layer's tiles. */
export class TileCollider {
  constructor(
    private readonly grid: TileGrid,
    private readonly across: CellAxis,
    private readonly down: CellAxis,
  ) {}

  find({ x, y, width, height }: Readonly<Box>, test: TileTest): Cell | undefined {
    const { across, down } = this;
    if (!(width > 0 && height > 0)) return undefined;
    return this.search(across.first(x), across.last(x + width), down.first(y), down.last(y + height), test);
  }

  move(box: Box, dx: number, dy: number, isSolid: TileTest): { blockedX: boolean; blockedY: boolean } {
    const { across, down } = this;
    const { x, y, width, height } = box;
    const blocksX = (column: number): boolean =>
      this.search(column, column, down.first(y), down.last(y + height), isSolid) !== undefined;
    box.x = across.slide(x, width, dx, blocksX);
    const blocksY = (row: number): boolean =>
      this.search(across.first(box.x), across.last(box.x + width), row, row, isSolid) !== undefined;
    box.y = down.slide(y, height, dy, blocksY);
    return { blockedX: box.x !== x + (dx || 0), blockedY: box.y !== y + (dy || 0) };
  }

  private search(left: number, right: number, top: number, bottom: number, test: TileTest): Cell | undefined {
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        if (test(this.grid.typeAt(column, row))) return { column, row };
      }
    }
    return undefined;
  }
}
