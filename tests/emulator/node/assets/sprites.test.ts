import fc from "fast-check";
import gifenc from "gifenc/dist/gifenc.js";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { animationsOf } from "../../../../core/sprites/atlas.ts";
import { Flip, PixelFormat, SpriteSheet, Surface } from "../../../../emulator/cart/index.ts";
import { decodeAseprite } from "../../../../emulator/node/assets/aseprite/sprite.ts";
import * as ase from "../../../helpers/aseprite.ts";
import { converted, damaged, importAsset, png, refusal } from "../../../helpers/assets.ts";

/** A letter for each colour that these tests draw, and a dot for the background. */
const LETTERS = { 0: "k", 63488: "r", 2016: "g", 31: "b", 4660: "." };
const COLORS = ase.palette([0x000000, 0xff0000, 0x00ff00, 0x0000ff]);

function shown(sheet: SpriteSheet, draw: (target: Surface) => void) {
  const target = new Surface(PixelFormat.rgb565, sheet.width, sheet.height);
  target.fill(0x1234);
  draw(target);
  return Array.from(target.pixels, (color) => LETTERS[color] ?? "?").join("");
}

const framesOf = (sheet: SpriteSheet, flip = Flip.none) =>
  Array.from({ length: sheet.frameCount }, (_, frame) =>
    shown(sheet, (target) => sheet.draw(target, 0, 0, frame, flip)),
  );
const load = (file: Uint8Array, attributes = "") => importAsset("a.aseprite", { "a.aseprite": file }, attributes);

const HERO = ase.aseprite({ width: 3, height: 1 }, [
  [
    100,
    COLORS,
    ase.layer("body"),
    ase.layer("sketches", { flags: 0, type: 1 }),
    ase.layer("old", { level: 1 }),
    ase.layer("hat"),
    ase.tags([
      ["walk", 0, 2, 2],
      ["fall", 1, 2, 1, 1],
    ]),
    ase.slice("feet", 0, 0, 2, 1),
    ase.cel(0, 2, 1, [1, 1]),
    ase.cel(2, 3, 1, [3, 3, 3]),
    ase.cel(3, 2, 1, [0, 2]),
  ],
  [200, ase.linkedCel(0, 0), ase.cel(3, 2, 1, [2, 2], { x: 1, z: -3 })],
  [50, ase.cel(0, 2, 1, [2, 3], { x: -1 })],
]);

test("an Aseprite file is its visible layers, in the order of their z-indices", async () => {
  const { default: sheet, image, slices } = await load(HERO);
  assert.equal(framesOf(sheet), ["rg.", "rrg", "b.."]);
  assert.is(image.frames, 3);
  assert.equal(slices, [{ name: "feet", frame: 0, x: 0, y: 0, width: 2, height: 1 }]);
});

test("its tags are animations, with its frames' times", async () => {
  const { default: sheet } = await load(HERO);
  const at = (name: string, times: number[]) => times.map((ms) => sheet.animation(name).frameAt(ms));
  assert.equal(at("walk", [99, 100, 300, 350, 549, 550]), [0, 1, 2, 1, 1, 0]);
  assert.equal(at("fall", [0, 50, 9999]), [2, 1, 1]);
  assert.is(sheet.animations.all.durationMs, 350);
  assert.is(
    shown(sheet, (target) => sheet.play(target, 0, 0, "walk", 300, Flip.horizontal)),
    "..b",
  );
  assert.throws(() => sheet.animation("toString"), /no animation "toString"\. It has: walk, fall, all\./);
});

for (const [direction, repeat, frames] of [
  ["forward", 2, [0, 1, 2, 0, 1, 2]],
  ["pingpong", 1, [0, 1, 2]],
  ["pingpong", "3", [0, 1, 2, 1, 0, 1, 2]],
  ["pingpong_reverse", 0, [2, 1, 0, 1]],
] as const) {
  test(`a tag that goes ${direction} with a repeat of ${repeat} shows ${frames}`, () => {
    const { a } = animationsOf([1, 1, 1], [{ name: "a", from: 0, to: 2, direction, repeat }]);
    assert.equal([a.frames, a.loop], [frames, repeat === 0]);
  });
}

test("tags of one name are all kept", () => {
  const tag = { name: "a", from: 0, to: 0 };
  assert.equal(Object.keys(animationsOf([1], [tag, tag])), ["a", "a 2", "all"]);
});

const pixelOf = (header: object, ...chunks: Buffer[]) => [
  ...decodeAseprite(ase.aseprite({ width: 1, height: 1, depth: 32, ...header }, [[100, ...chunks]])).image.rgba,
];
const UNDER = [ase.layer("under"), ase.cel(0, 1, 1, [200, 100, 0, 255])];

test("opacity and blend modes follow the W3C's formulas", () => {
  const over = (options: object) =>
    pixelOf({}, ...UNDER, ase.layer("over", options), ase.cel(1, 1, 1, [51, 255, 102, 255]));
  assert.equal(over({ opacity: 51 }), [171, 131, 20, 255]);
  assert.equal(over({ mode: 1 }), [40, 100, 0, 255]);
  assert.equal(over({ mode: 2 }), [211, 255, 102, 255]);
  assert.equal(over({ mode: 10 }), [149, 155, 102, 255]);
  assert.throws(() => over({ mode: 40 }), /layer "over" has the unknown blend mode 40/);
});

test("a file that shows its age is saturated as Aseprite then did, with one of two equal channels left alone", () => {
  const layers = [ase.layer("under"), ase.layer("over", { mode: 13 })];
  const cels = [ase.cel(0, 1, 1, [51, 51, 153, 255]), ase.cel(1, 1, 1, [51, 0, 0, 255])];
  // (0, 0, 0.2) or (0.2, 0, 0.2), raised to a luminosity of 0.244.
  assert.equal(pixelOf({}, ase.oldPalette(), ...layers, ...cels), [56, 56, 107, 255]);
  assert.equal(pixelOf({}, ase.palette([0]), ase.oldPalette(), ...layers, ...cels), [92, 41, 92, 255]);
});

test("a group's opacity counts only in a file that says so", () => {
  const group = [
    ase.layer("group", { type: 1, opacity: 0 }),
    ase.layer("in", { level: 1 }),
    ase.cel(2, 1, 1, [1, 2, 3, 255]),
  ];
  assert.equal(pixelOf({ flags: 1 }, ...UNDER, ...group), [1, 2, 3, 255]);
  assert.equal(pixelOf({ flags: 3 }, ...UNDER, ...group), [200, 100, 0, 255]);
});

test("grey pixels, layers with UUIDs and the old count of chunks are read", () => {
  const grey = [ase.layer("a", { extra: Buffer.alloc(16, 7) }), ase.cel(0, 1, 1, [90, 255])];
  assert.equal(pixelOf({ depth: 16, flags: 5, oldCounts: true }, ...grey), [90, 90, 90, 255]);
});

test("a background layer has no transparent index", () => {
  assert.equal(pixelOf({ depth: 8 }, COLORS, ase.layer("a", { flags: 9 }), ase.cel(0, 1, 1, [0])), [0, 0, 0, 255]);
});

const TILED = ase.aseprite({ width: 4, height: 2 }, [
  [
    100,
    COLORS,
    ase.tileset(2, 2, 2, [0, 0, 0, 0, 1, 2, 3, 0]),
    ase.layer("map", { type: 2, extra: Buffer.alloc(4) }),
    ase.tilemapCel(0, 2, 1, [1, 0x80000001]),
  ],
  [100, ase.linkedCel(0, 0)],
]);

test("a tilemap is laid out, with its flips", async () => {
  assert.equal(framesOf((await load(TILED)).default), ["rggrb..b", "rggrb..b"]);
});

test("what would unpack past the limit, or changes its palette, is refused by name", async () => {
  const huge = ase.aseprite({ width: 4096, height: 4096 }, [[1], [1]]);
  assert.match(await refusal(load(huge)), /a\.aseprite: its 2 frames of 4096x4096 pixels are over the limit/);
  const changing = ase.aseprite({ width: 1, height: 1 }, [
    [1, COLORS],
    [1, COLORS],
  ]);
  assert.match(await refusal(load(changing)), /palette changes in frame 2/);
  assert.match(await refusal(load(HERO.subarray(0, 300))), /damaged or cut short/);
});

test("a damaged Aseprite file is read or refused in our own words", () => {
  const property = fc.property(damaged(HERO, TILED), (file) => {
    try {
      const { image } = decodeAseprite(file);
      return image.rgba.length === image.width * image.height * 4;
    } catch (error) {
      return error.constructor === Error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

function gif(repeat: number) {
  const encoder = gifenc.GIFEncoder();
  const palette = [
    [0, 0, 0],
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
  ];
  const frames = [
    [[1, 0], 50, 1],
    [[0, 2], 0, 2],
    [[0, 3], 300, 1],
  ] as const;
  for (const [place, [indices, delay, dispose]] of frames.entries()) {
    const options = { palette: place === 0 ? palette : undefined, delay, dispose, repeat, transparent: true };
    encoder.writeFrame(Uint8Array.from(indices), 2, 1, options);
  }
  encoder.finish();
  return encoder.bytes();
}

test("a GIF's frames show over what the last one left, for as long as in a browser", async () => {
  const { default: sheet } = await importAsset("a.gif", { "a.gif": gif(0) });
  assert.equal(framesOf(sheet), ["r.", "rg", ".b"]);
  assert.equal(
    [49, 50, 149, 150, 450].map((ms) => sheet.animation("all").frameAt(ms)),
    [0, 1, 1, 2, 0],
  );
  const { default: once } = await importAsset("a.gif", { "a.gif": gif(-1) });
  assert.ok(once.animation("all").isOver(450));
});

const entry = (x: number, w: number, left: number, duration: number) => ({
  frame: { x, y: 0, w, h: 1 },
  spriteSourceSize: { x: left, y: 1 },
  sourceSize: { w: 3, h: 2 },
  duration,
});
const ATLAS = {
  frames: { "hero 0": entry(2, 1, 2, 100), "hero 1": entry(0, 2, 0, 200) },
  meta: { image: "hero.png", frameTags: [{ name: "duck down", from: 0, to: 1, direction: "reverse" }] },
};
const PACKED = await png(3, 1, (x) => [0xff0000ff, 0x00ff00ff, 0x0000ffff][x]);

test("a packed and trimmed export has its frames back in their places", async () => {
  const { default: picture } = await importAsset("hero.png", { "hero.png": PACKED });
  for (const frames of [ATLAS.frames, Object.values(ATLAS.frames)]) {
    const sheet = new SpriteSheet(picture, { ...ATLAS, frames });
    assert.equal(framesOf(sheet), [".....b", "...rg."]);
    assert.equal(framesOf(sheet, Flip.vertical), ["..b...", "rg...."]);
    assert.is(sheet.animation("duck down").frameAt(199), 1);
  }
  assert.throws(
    () => new SpriteSheet(picture, { frames: [entry(3, 1, 0, 1)] }),
    /Frame 0 is no rectangle of whole numbers in this 3x1 picture/,
  );
  assert.throws(
    () => new SpriteSheet(picture, { frames: [{ ...entry(0, 1, 0, 1), rotated: true }] }),
    /without rotation/,
  );
});

test("convert writes an export's frames and animations, which make the same sheet", async () => {
  const { exports } = await converted(["hero.json"], { "hero.json": JSON.stringify(ATLAS), "hero.png": PACKED });
  assert.equal([...exports.heroData.subarray(0, 3)], [3, 2, 2]);
  assert.equal(exports.heroAnimations["duck down"], { frames: [1, 0], frameMs: [200, 100], loop: true });
  const { stdout } = await converted(["a.ase", "--lang", "cpp"], { "a.ase": HERO });
  assert.match(stdout, "aWalkFrames[] = {0, 1, 2, 1};\nconst uint32_t aWalkMs[] = {100, 200, 50, 200};");
  assert.match(stdout, "aFallLoops = false;");
});

test.run();
