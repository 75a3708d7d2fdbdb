import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  Animation,
  blendGamma,
  blit,
  Camera,
  Flip,
  NO_TILE,
  PixelFormat,
  Random,
  SpriteSheet,
  Surface,
  sliceSurface,
  TileGrid,
  TileLayer,
  TileMap,
  TileSet,
} from "../../../core/index.ts";
import { Image } from "../../../emulator/cart/index.ts";
import { startCart } from "../../helpers/carts.ts";
import { assertSamePixels } from "../../helpers/pixels.ts";

const FORMATS = [PixelFormat.rgb565, PixelFormat.rgb565Swapped, PixelFormat.indexed4];
const anyNumber = fc.oneof(fc.double(), fc.integer(), fc.integer({ min: -40, max: 40 }));

const picture = (width, pixels) =>
  new Surface(PixelFormat.rgb565, width, pixels.length / width, Uint16Array.from(pixels));

/** A picture of noise, in colours of the default palette, so that every format can hold it. */
function noise(format, width, height, seed) {
  const random = new Random(seed);
  const surface = new Surface(format, width, height);
  for (let i = 0; i < width * height; i++) {
    surface.plot(i % width, i / width, surface.encode(surface.palette[random.below(16)]));
  }
  return surface;
}

function colorsOf(surface) {
  const { width, height, top } = surface;
  return Array.from({ length: width * height }, (_, i) => surface.decode(surface.getPixel(i % width, top + i / width)));
}

function drawn(width, height, draw) {
  const target = new Surface(PixelFormat.rgb565, width, height);
  draw(target);
  return [...target.pixels];
}

for (const [player, expected] of [
  [
    [16, 16],
    [0, 0],
  ],
  [
    [80, 64],
    [0, 0],
  ],
  [
    [81, 65],
    [1, 1],
  ],
  [
    [117, 150],
    [37, 86],
  ],
  [
    [176, 192],
    [96, 128],
  ],
  [
    [240, 240],
    [96, 128],
  ],
  [
    [Number.NaN, 70.9],
    [0, 6],
  ],
]) {
  test(`the camera is at ${expected} for a target at ${player}`, () => {
    const camera = new Camera();
    camera.follow({ x: player[0], y: player[1] }, { width: 256, height: 256 });
    assert.equal([camera.x, camera.y], expected);
  });
}

test("the camera stays at 0 on an axis where the world is smaller than its view", () => {
  const camera = new Camera({ width: 80, height: 64 });
  camera.follow({ x: 50, y: 50 }, { width: 56, height: 400 });
  assert.equal([camera.x, camera.y], [0, 18]);
});

test("an animation follows time, round and round or once", () => {
  const steps = { frames: [7, 3, 5], frameMs: [100, 50, 10] };
  const times = [-1, 0, 99, 100, 149, 150, 160, 260, Number.NaN];
  const [looped, once] = [new Animation(steps), new Animation({ ...steps, loop: false })];
  assert.equal(
    times.map((ms) => looped.frameAt(ms)),
    [7, 7, 7, 3, 3, 5, 7, 3, 7],
  );
  assert.equal(
    times.map((ms) => once.frameAt(ms)),
    [7, 7, 7, 3, 3, 5, 5, 5, 7],
  );
  assert.equal([once.isOver(159), once.isOver(160), looped.isOver(160)], [false, true, false]);
  assert.throws(() => new Animation({ frames: [], frameMs: 1 }), /at least one frame/);
  assert.throws(() => new Animation({ frames: [1], frameMs: 0 }), /above 0/);
});

for (const [name, width, expected] of [
  ["none", 3, [1, 2, 3, 4, 5, 6]],
  ["horizontal", 3, [3, 2, 1, 6, 5, 4]],
  ["vertical", 3, [4, 5, 6, 1, 2, 3]],
  ["halfTurn", 3, [6, 5, 4, 3, 2, 1]],
  ["diagonal", 2, [1, 4, 2, 5, 3, 6]],
  ["quarterTurn", 2, [4, 1, 5, 2, 6, 3]],
  ["threeQuarterTurn", 2, [3, 6, 2, 5, 1, 4]],
] as const) {
  test(`a frame is drawn with Flip.${name}`, () => {
    const sheet = new SpriteSheet(picture(3, [1, 2, 3, 4, 5, 6]));
    assert.equal(
      drawn(width, 6 / width, (target) => sheet.draw(target, 0, 0, 0, Flip[name])),
      expected,
    );
  });
}

test("frames are counted row by row, past the margin and the spacing", () => {
  const sheet = new SpriteSheet(picture(5, [...Array(25).keys()]), { width: 1, height: 1, margin: 1, spacing: 1 });
  const frames = [-1, 0, 1, 2, 3, 4].map((frame) => drawn(1, 1, (target) => sheet.draw(target, 0, 0, frame))[0]);
  assert.equal(frames, [0, 6, 8, 16, 18, 0]);
  assert.throws(() => new SpriteSheet(picture(2, [1, 2]), { width: 3 }), /2x1 picture cannot be cut/);
  assert.throws(() => sheet.draw(new Uint16Array(160), 0, 0), /sliceSurface/);
});

test("a sheet draws what blit would, for any formats and any kind of transparency", () => {
  const format = fc.constantFrom(...FORMATS);
  const clearness = fc.constantFrom("none", "key", [0, 255], [0, 90, 255], [0]);
  fc.assert(
    fc.property(format, format, clearness, fc.integer({ min: 1, max: 13 }), fc.nat(), (from, to, clear, size, seed) => {
      const source = noise(from, 2 * size, size, seed);
      if (clear === "key") source.key = source.read(0);
      if (Array.isArray(clear) && from !== PixelFormat.indexed4) {
        source.alpha = new Uint8Array(2 * size * size).map((_, i) => clear[(i + seed) % clear.length]);
      }
      const [actual, expected] = [noise(to, 15, 15, 1), noise(to, 15, 15, 1)];
      new SpriteSheet(source, { width: size }).draw(actual, 3, -1, 1);
      blit(expected, 3, -1, source, size, 0, size, size);
      assertSamePixels(colorsOf(actual), colorsOf(expected), 15);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test("a sheet runs on through an Image's frames, and follows the console's palette", () => {
  let sheet: SpriteSheet;
  const machine = startCart({
    setup() {
      sheet = new SpriteSheet(new Image(Uint8Array.of(2, 1, 2, 0, 0, 0xff, 1, 0x12, 0x34)), { width: 1 });
    },
    loop(gb) {
      gb.display.setPalette(Array.from({ length: 16 }, (_, index) => 0x100 * gb.frameCount + index));
      for (const frame of [0, 1, 2, 3]) sheet.draw(gb.display, frame, 0, frame);
    },
  });
  machine.step(0);
  machine.step(0);
  assert.equal(
    [0, 2, 4, 6].map((x) => machine.readScreen()[x]),
    [0x201, 0x202, 0x203, 0x204],
  );
});

test("a sheet follows a change of its target's palette", () => {
  const sheet = new SpriteSheet(picture(1, [0xf800]));
  const target = new Surface(PixelFormat.indexed4, 2, 1);
  target.palette = new Uint16Array(16);
  for (const index of [3, 9]) {
    target.palette.fill(0)[index] = 0xf800;
    sheet.draw(target, 0, 0);
    sheet.draw(target, 1, 0, 0, Flip.none, blendGamma);
    assert.equal([target.getPixel(0, 0), target.getPixel(1, 0)], [index, index]);
  }
});

test("a 7x5 map of 8-pixel tiles matches a per-pixel version in every encoding and format, whole or in slices", () => {
  const art = noise(PixelFormat.rgb565, 8 * 16, 8, 2);
  const tileSet = new TileSet(new SpriteSheet(art, { width: 8 }));
  const types = Array.from({ length: 35 }, (_, i) => (i * i) % 16);
  const near = fc.integer({ min: -170, max: 70 });
  fc.assert(
    fc.property(fc.constantFrom(16, 17, 300), near, near, fc.boolean(), (kinds, x, y, repeat) => {
      const grid = TileGrid.fromTypes({ columns: 7, rows: 5, kinds }, types);
      const map = new TileMap({ tileWidth: 8, tileSet, layers: [new TileLayer(grid, { repeat })] });
      const expected = Array.from({ length: 160 * 128 }, (_, i) => {
        let [u, v] = [x + (i % 160), y + Math.floor(i / 160)];
        if (repeat) [u, v] = [(u + 560) % 56, (v + 400) % 40];
        return u < 0 || u >= 56 || v < 0 || v >= 40
          ? 0
          : art.getPixel(types[(v >> 3) * 7 + (u >> 3)] * 8 + (u & 7), v & 7);
      });
      const slices = [...Array(32).keys()].map((slice) => [sliceSurface(new Uint16Array(160 * 4), slice * 4)]);
      for (const parts of [...FORMATS.map((format) => [new Surface(format, 160, 128)]), slices.flat()]) {
        for (const part of parts) map.draw(part, { x, y });
        assertSamePixels(parts.flatMap(colorsOf), expected);
      }
    }),
    { seed: 1, numRuns: 16 },
  );
});

/** A row of one-pixel tiles, where type n has colour 10 + n and type 0 is empty. */
function strip(...layers) {
  const tileSet = new TileSet().add(new SpriteSheet(picture(3, [11, 12, 13]), { width: 1 }), 1);
  const parts = layers.map(([text, options]) => new TileLayer(TileGrid.fromText("0123", [text]), options));
  return new TileMap({ tileWidth: 1, tileSet, layers: parts });
}

for (const [name, options, expected] of [
  ["shows the one behind through its empty cells", {}, [12, 11, 13]],
  ["can be hidden", { visible: false }, [11, 11, 11]],
  ["can be offset", { offsetX: 1 }, [11, 12, 11]],
  ["can ignore the camera", { parallaxX: 0 }, [11, 12, 11]],
  ["can be faded", { opacity: 0.4 }, [11, 11, 12]],
] as const) {
  test(`a layer ${name}`, () => {
    assert.equal(
      drawn(3, 1, (target) => strip(["1111"], ["0203", options]).draw(target, { x: 1, y: 0 })),
      expected,
    );
  });
}

test("a layer is found by its name, and a wrong name lists the right ones", () => {
  const map = strip(["11"], ["02", { name: "roof", visible: false }]);
  assert.equal(
    drawn(2, 1, (target) => map.drawLayer(target, "roof")),
    [0, 12],
  );
  assert.equal([map.typeAt(1.5, 0), map.typeAt(1, 0, "roof"), map.typeAt(2, 0)], [1, 2, NO_TILE]);
  assert.throws(() => map.layer("Roof"), /no tile layer "Roof". It has: 0, "roof"/);
});

test("a changed tile, an animated tile and another tile set show at once", () => {
  const map = strip(["123"]);
  const show = (timeMs) => drawn(3, 1, (target) => map.draw(target, undefined, timeMs));
  map.layer().grid.setTypeAt(1, 0, 1);
  map.tileSet.animate(3, new Animation({ frames: [3, 2], frameMs: 100 }));
  assert.equal(
    [show(0), show(100)],
    [
      [11, 11, 13],
      [11, 11, 12],
    ],
  );
  map.tileSet = new TileSet(new SpriteSheet(picture(4, [20, 21, 22, 23]), { width: 1 }));
  assert.equal(show(0), [21, 21, 23]);
});

test("each cell has its own flip", () => {
  const tileSet = new TileSet(new SpriteSheet(picture(2, [1, 2, 3, 4])));
  const flips = TileGrid.fromTypes({ columns: 2, rows: 1 }, [Flip.none, Flip.quarterTurn]);
  const map = new TileMap({ tileWidth: 2, tileSet, layers: [new TileLayer(new TileGrid(flips), { flips })] });
  assert.equal(
    drawn(4, 2, (target) => map.draw(target)),
    [1, 2, 3, 1, 3, 4, 4, 2],
  );
});

test("a large tile stands on its cell, and shows while the cell is out of view", () => {
  const map = strip(["1"]);
  map.tileSet.add(new SpriteSheet(picture(2, [1, 2, 3, 4])), 1);
  assert.equal(
    drawn(1, 1, (target) => map.draw(target, { x: 1, y: -1 })),
    [2],
  );
});

test("drawing looks at as many cells of a huge map as of a small one", () => {
  const counts = [32, 4096].map((size) => {
    const grid = new TileGrid({ columns: size, rows: size });
    let count = 0;
    grid.typeAt = () => count++ & 0;
    const tileSet = new TileSet(new SpriteSheet(new Surface(PixelFormat.rgb565, 16, 16)));
    drawn(160, 128, (target) => new TileMap({ tileWidth: 16, tileSet, layers: [grid] }).draw(target, { x: 37, y: 86 }));
    return count;
  });
  assert.equal(counts, [11 * 9, 11 * 9]);
});

const ROOM = new TileMap({
  tileWidth: 8,
  tileHeight: 4,
  layers: [TileGrid.fromText(".#", ["......", "...#..", "......", "#....#", "......"])],
});
const isSolid = (type) => type !== 0;

test("a box that touches a tile does not collide with it", () => {
  const box = (x) => ({ x, y: 4, width: 5, height: 3 });
  assert.is(ROOM.collides(box(19), isSolid), false);
  assert.equal(ROOM.findTile(box(19.5), isSolid), { column: 3, row: 1 });
  assert.is(ROOM.collides(box(32), isSolid), false);
  assert.is(
    ROOM.collides(box(44), (type) => type === NO_TILE),
    true,
  );
});

test("moving a box at any speed ends where single steps would", () => {
  const distance = fc.integer({ min: -60, max: 60 });
  const start = fc.record({
    x: fc.nat(47),
    y: fc.nat(19),
    width: fc.integer({ min: 1, max: 18 }),
    height: fc.integer({ min: 1, max: 9 }),
  });
  const isClear = ({ x, y, width, height }) =>
    Array.from({ length: width * height }).every(
      (_, i) => ROOM.typeAt(x + (i % width), y + Math.floor(i / width)) === 0,
    );
  fc.assert(
    fc.property(start.filter(isClear), distance, distance, (from, dx, dy) => {
      const [box, expected] = [{ ...from }, { ...from }];
      for (const [axis, length] of [
        ["x", dx],
        ["y", dy],
      ]) {
        for (let step = 0; step < Math.abs(length); step++) {
          if (isClear({ ...expected, [axis]: expected[axis] + Math.sign(length) })) expected[axis] += Math.sign(length);
        }
      }
      const blocked = ROOM.move(box, dx, dy, isSolid);
      assert.equal(box, expected);
      assert.equal(blocked, { blockedX: box.x !== from.x + dx, blockedY: box.y !== from.y + dy });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a box that falls by fractions lands on the tile below and stays there", () => {
  fc.assert(
    fc.property(
      fc.double({ min: 0.1, max: 3.9, noNaN: true }),
      fc.double({ min: 0.3, max: 9, noNaN: true }),
      (height, speed) => {
        const box = { x: 1, y: 0, width: 5, height };
        for (let frame = 0; frame < 50; frame++) ROOM.move(box, 0, speed, isSolid);
        return Math.abs(box.y + height - 12) < 1e-9 && !ROOM.collides(box, isSolid);
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("rounding does not let a box through a floor that lies above the world's origin", () => {
  const map = new TileMap({ tileWidth: 8, layers: [new TileLayer(TileGrid.fromText(".#", ["#"]), { offsetY: -8 })] });
  for (let height = 8.1; height < 30; height += 0.1) {
    const box = { x: 0, y: -50, width: 8, height };
    const landings = [1, 2].map(() => map.move(box, 0, 50, (type) => type > 0).blockedY);
    assert.equal(landings, [true, true]);
  }
});

test("wild coordinates never hang, throw or write outside the target", () => {
  const map = strip(["123", { repeat: true }], ["321"]);
  const sheet = new SpriteSheet(picture(2, [1, 2, 3, 4]));
  fc.assert(
    fc.property(anyNumber, anyNumber, anyNumber, anyNumber, (x, y, width, height) => {
      const memory = new Uint16Array(48);
      const target = new Surface(PixelFormat.rgb565, 4, 4, memory.subarray(16, 32));
      map.draw(target, { x, y }, width);
      sheet.draw(target, x, y, width, height);
      ROOM.collides({ x, y, width, height }, () => false);
      ROOM.move({ x, y, width, height }, height, width, () => false);
      return memory.every((pixel, i) => pixel === 0 || (i >= 16 && i < 32));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.run();
