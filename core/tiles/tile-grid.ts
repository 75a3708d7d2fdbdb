/** The type of every cell outside a grid. */
export const NO_TILE: number = -1;

const MAX_KINDS = 65_536;
const MAX_CELLS = 8192 * 8192;

export interface TileGridShape {
  columns: number;
  rows: number;
  /** Types run from 0 to `kinds - 1`. Up to 16, the default, a cell takes half a byte; up to 256, one; then two. */
  kinds?: number;
}

/** The type of each cell of a map. Cells are numbered row by row: `index = row * columns + column`. */
export class TileGrid {
  readonly columns: number;
  readonly rows: number;
  readonly kinds: number;
  /** The encoded cells. Packed, an even index is the high nibble, and rows are not padded. */
  readonly data: Uint8Array | Uint16Array;
  private readonly packed: boolean;

  /** Works on a copy of `data`, which is encoded as `kinds` says. Without it every cell has type 0. */
  constructor({ columns, rows, kinds = 16 }: TileGridShape, data?: ArrayLike<number>) {
    if (!isBelow(columns - 1, MAX_CELLS) || !isBelow(rows - 1, MAX_CELLS) || columns * rows > MAX_CELLS) {
      throw new RangeError(`A tile grid has 1 to ${MAX_CELLS} whole cells, not ${columns} by ${rows}.`);
    }
    if (!isBelow(kinds - 1, MAX_KINDS)) throw new RangeError(`A tile grid has 1 to ${MAX_KINDS} kinds, not ${kinds}.`);
    this.columns = columns;
    this.rows = rows;
    this.kinds = kinds;
    this.packed = kinds <= 16;
    const length = Math.ceil((columns * rows) / (this.packed ? 2 : 1));
    this.data = kinds <= 256 ? new Uint8Array(length) : new Uint16Array(length);
    if (data) this.load(data);
  }

  /** Encodes a list with one type for each cell. */
  static fromTypes(shape: TileGridShape, types: ArrayLike<number>): TileGrid {
    const grid = new TileGrid(shape);
    if (types.length !== grid.columns * grid.rows) {
      throw new RangeError(`${grid.columns} by ${grid.rows} cells cannot hold ${types.length} tiles.`);
    }
    for (let index = 0; index < types.length; index++) grid.updateTileType(index, types[index]);
    return grid;
  }

  /** Reads a map drawn as text. A character's place in `legend` is its type, and the legend's length is `kinds`. */
  static fromText(legend: string, lines: readonly string[]): TileGrid {
    const symbols = [...legend];
    const columns = [...(lines[0] ?? "")].length;
    const grid = new TileGrid({ columns, rows: lines.length, kinds: symbols.length });
    for (const [row, [...line]] of lines.entries()) {
      if (line.length !== columns) throw new RangeError(`Row ${row} has ${line.length} tiles, not ${columns}.`);
      for (let column = 0; column < columns; column++) {
        const type = symbols.indexOf(line[column]);
        if (type < 0) throw new RangeError(`Row ${row} has "${line[column]}", which the legend "${legend}" lacks.`);
        grid.updateTileType(row * columns + column, type);
      }
    }
    return grid;
  }

  /** A cell's type, or `NO_TILE` outside the grid. */
  typeAt(column: number, row: number): number {
    const index = this.indexAt(column, row);
    return index < 0 ? NO_TILE : this.read(index);
  }

  getTileType(index: number): number {
    this.checkIndex(index);
    return this.read(index);
  }

  updateTileType(index: number, type: number): void {
    this.checkIndex(index);
    this.checkType(type);
    const { data } = this;
    if (!this.packed) data[index] = type;
    else if (index & 1) data[index >> 1] = (data[index >> 1] & 0xf0) | type;
    else data[index >> 1] = (data[index >> 1] & 0x0f) | (type << 4);
  }

  /** `updateTileType` by column and row. */
  setTypeAt(column: number, row: number, type: number): void {
    const index = this.indexAt(column, row);
    if (index < 0)
      throw new RangeError(`Cell (${column}, ${row}) is outside a grid of ${this.columns} by ${this.rows}.`);
    this.updateTileType(index, type);
  }

  copy(): TileGrid {
    return new TileGrid(this, this.data);
  }

  private load(data: ArrayLike<number>): void {
    const { columns, rows, kinds, packed } = this;
    if (data.length !== this.data.length) {
      throw new RangeError(
        `${columns} by ${rows} tiles of ${kinds} kinds take ${this.data.length} values, not ${data.length}. ` +
          "For a plain list of types, use TileGrid.fromTypes.",
      );
    }
    for (let i = 0; i < data.length; i++) {
      this.checkType(packed ? Math.max(data[i] >>> 4, data[i] & 0x0f) : data[i]);
    }
    this.data.set(data);
  }

  /** A cell's index, or -1 outside the grid. */
  private indexAt(column: number, row: number): number {
    const inside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
    return inside ? (row | 0) * this.columns + (column | 0) : -1;
  }

  private read(index: number): number {
    return this.packed ? (this.data[index >> 1] >> (index & 1 ? 0 : 4)) & 0x0f : this.data[index];
  }

  private checkType(type: number): void {
    if (!isBelow(type, this.kinds)) {
      throw new RangeError(`This grid's tile types are 0 to ${this.kinds - 1}, not ${type}. Give it more kinds.`);
    }
  }

  private checkIndex(index: number): void {
    const cells = this.columns * this.rows;
    if (!isBelow(index, cells)) throw new RangeError(`This grid's cells are 0 to ${cells - 1}, not ${index}.`);
  }
}

function isBelow(value: number, limit: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < limit;
}
