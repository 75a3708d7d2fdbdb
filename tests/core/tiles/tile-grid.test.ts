import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { NO_TILE, TileGrid } from "../../../core/tiles/tile-grid.ts";

const SIX = { columns: 3, rows: 2 };

test("up to 16 kinds, two tiles share a byte, and odd rows are not padded", () => {
  assert.equal([...TileGrid.fromTypes(SIX, [1, 2, 3, 4, 15, 0]).data], [0x12, 0x34, 0xf0]);
});

for (const [kinds, bytes] of [
  [undefined, 128],
  [16, 128],
  [17, 256],
  [256, 256],
  [257, 512],
]) {
  test(`a 16x16 world of ${kinds ?? "the default number of"} kinds takes ${bytes} bytes`, () => {
    assert.is(new TileGrid({ columns: 16, rows: 16, kinds }).data.byteLength, bytes);
  });
}

test("changing a tile leaves its byte-mate and the source alone", () => {
  const source = Uint8Array.of(0x12, 0x34, 0xf0);
  const grid = new TileGrid(SIX, source);
  const copy = grid.copy();
  grid.updateTileType(3, 9);
  assert.equal([...grid.data], [0x12, 0x39, 0xf0]);
  grid.updateTileType(4, 7);
  assert.equal([...grid.data], [0x12, 0x39, 0x70]);
  assert.equal([...source], [0x12, 0x34, 0xf0]);
  assert.equal([...copy.data], [0x12, 0x34, 0xf0]);
});

test("every encoding behaves as a plain list", () => {
  const edits = fc.array(fc.tuple(fc.nat(6), fc.nat(4), fc.nat()));
  fc.assert(
    fc.property(fc.constantFrom(2, 16, 17, 256, 257, 65_536), edits, (kinds, changes) => {
      const grid = new TileGrid({ columns: 7, rows: 5, kinds });
      const list = new Array(35).fill(0);
      for (const [column, row, type] of changes) {
        grid.setTypeAt(column, row, type % kinds);
        list[row * 7 + column] = type % kinds;
      }
      return list.every((type, i) => grid.getTileType(i) === type && grid.typeAt(i % 7, Math.floor(i / 7)) === type);
    }),
    { seed: 1 },
  );
});

test("text is read through its legend", () => {
  assert.equal([...TileGrid.fromText(".#🌲", ["#.🌲", "..#"]).data], [0x10, 0x20, 0x01]);
});

test("there is no tile outside the grid", () => {
  const grid = new TileGrid(SIX);
  for (const column of [-1, -0.5, 3, 2 ** 32, Number.NaN]) assert.is(grid.typeAt(column, 0), NO_TILE);
  assert.is(grid.typeAt(0, 2), NO_TILE);
});

for (const [name, attempt, message] of [
  ["an index past the end", () => new TileGrid(SIX).updateTileType(6, 0), /0 to 5, not 6/],
  ["a negative index", () => new TileGrid(SIX).getTileType(-1), /0 to 5, not -1/],
  ["a fractional index", () => new TileGrid(SIX).getTileType(0.5), /not 0.5/],
  ["a type past the kinds", () => new TileGrid(SIX).updateTileType(0, 16), /0 to 15, not 16/],
  ["a cell past the row's end", () => new TileGrid(SIX).setTypeAt(3, 0, 1), /outside/],
  ["a plain list given as packed data", () => new TileGrid(SIX, [1, 2, 3, 4, 5, 6]), /fromTypes/],
  ["data with a type past the kinds", () => new TileGrid({ ...SIX, kinds: 20 }, [0, 0, 300, 0, 0, 0]), /300/],
  ["too short a list", () => TileGrid.fromTypes(SIX, [1]), /cannot hold 1/],
  ["no columns", () => new TileGrid({ columns: 0, rows: 2 }), /0 by 2/],
  ["too many cells", () => new TileGrid({ columns: 10_000, rows: 10_000 }), /10000 by 10000/],
  ["too many kinds", () => new TileGrid({ ...SIX, kinds: 65_537 }), /65537/],
  ["ragged text", () => TileGrid.fromText(".", ["..", "."]), /Row 1 has 1 tiles, not 2/],
  ["a character that the legend lacks", () => TileGrid.fromText(".", [".x"]), /"x"/],
] as const) {
  test(`${name} is an error`, () => assert.throws(attempt, message));
}

test.run();
