import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { decodeBmp } from "../../../../emulator/node/assets/pictures/bmp.ts";
import { cutFrames } from "../../../../emulator/node/assets/pictures/frames.ts";
import { readImage } from "../../../../emulator/node/assets/pictures/read-image.ts";
import { bmp, png, refusal } from "../../../helpers/assets.ts";
import { assertSamePixels } from "../../../helpers/pixels.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

const [RED, GREEN, BLUE, BLACK] = [0xff0000ff, 0x00ff00ff, 0x0000ffff, 0x000000ff];
const PALETTE = [0x000000, 0xff0000, 0x00ff00, 0x0000ff];

function colorsOf({ rgba }: { rgba: Uint8Array }) {
  return Array.from({ length: rgba.length / 4 }, (_, i) => Buffer.from(rgba).readUInt32BE(i * 4));
}

const SAMPLES = [
  ["2 bits", bmp({ width: 3, height: 1, depth: 2, table: PALETTE }, "6c000000"), [RED, GREEN, BLUE]],
  ["24 bits, bottom row first", bmp({ width: 1, height: 2, depth: 24 }, "0000ff00 ff000000"), [BLUE, RED]],
  ["24 bits, top row first", bmp({ width: 1, height: -2, depth: 24 }, "0000ff00 ff0000"), [RED, BLUE]],
  ["16 bits as 5-5-5", bmp({ width: 2, height: 1, depth: 16 }, "007c 1000"), [RED, 0x000084ff]],
  ["32 bits whose fourth byte is padding", bmp({ width: 2, height: 1, depth: 32 }, "0000ff00 00000000"), [RED, BLACK]],
  ["32 bits whose fourth byte is alpha", bmp({ width: 2, height: 1, depth: 32 }, "0000ff80 00000000"), [0xff000080, 0]],
  [
    "an alpha field that is zero throughout",
    bmp({ width: 1, height: 1, depth: 32, compression: 6, table: [0xff0000, 0xff00, 0xff, 0xff000000] }, "0000ff00"),
    [RED],
  ],
  [
    "10-bit fields",
    bmp({ width: 1, height: 1, depth: 32, compression: 3, table: [0x3ff, 0xffc00, 0x3ff00000] }, "ff030020"),
    [0xff0080ff],
  ],
  [
    "4-bit runs, literal and repeated",
    bmp({ width: 3, height: 2, depth: 4, compression: 2, table: PALETTE }, "0003 1230 0000 0331 0001"),
    [BLUE, RED, BLUE, RED, GREEN, BLUE],
  ],
  [
    "8-bit runs with a jump and a run past the edge",
    bmp({ width: 2, height: 2, depth: 8, compression: 1, table: PALETTE }, "0101 0002 0001 0902 0001"),
    [BLACK, GREEN, RED, BLACK],
  ],
] as const;

for (const [name, file, expected] of SAMPLES) {
  test(`a BMP of ${name} is decoded`, () => assert.equal(colorsOf(decodeBmp(file)), expected));
}

/** Has ImageMagick write the picture that `source` makes in several ways, all in one run. */
function saveAs(source: string, ways: string[]) {
  const folder = scratch();
  const writes = ways.flatMap((way, i) => [
    "(",
    "+clone",
    ...way.replace(/(\S+)$/, `-write $1:${i}.img`).split(" "),
    "+delete",
    ")",
  ]);
  execFileSync("convert", [...source.split(" "), ...writes, "-depth", "8", "rgba:source.rgba"], { cwd: folder });
  return {
    folder,
    paths: ways.map((_, i) => join(folder, `${i}.img`)),
    source: readFileSync(join(folder, "source.rgba")),
  };
}

testWith("convert")("BMPs of every kind that ImageMagick writes give the pixels that it reads back", async () => {
  const { folder, paths } = saveAs("-seed 1 -size 13x7 plasma: -depth 8", [
    "-monochrome BMP3",
    "-colors 16 -compress none BMP3",
    "-colors 16 BMP2",
    "-colors 80 -compress none BMP3",
    "-colors 80 -compress RLE BMP3",
    "BMP2",
    "BMP3",
    "-define bmp:subtype=RGB565 BMP",
    "-define bmp:subtype=RGB555 BMP",
    "-alpha set -channel A -fx i/w BMP",
  ]);
  const depths = new Set(paths.map((path) => readFileSync(path)).map((file) => file[file[14] === 12 ? 24 : 28]));
  assert.equal(
    [...depths].sort((a, b) => a - b),
    [1, 4, 8, 16, 24, 32],
  );
  const expected = execFileSync("convert", [...paths.map((_, i) => `${i}.img`), "-depth", "8", "rgba:-"], {
    cwd: folder,
  });
  const images = await Promise.all(paths.map(readImage));
  assertSamePixels(Buffer.concat(images.map(({ rgba }) => rgba)), expected, 13 * 7 * 4);
});

testWith("convert")(
  "a PNG gives the same pixels with a palette, in grey, at 16 bits, interlaced or with a gamma",
  async () => {
    const type = (color: number, bits: number) => `-define png:color-type=${color} -define png:bit-depth=${bits}`;
    const { paths, source } = saveAs("-size 16x16 xc: -fx (i+16*j)/255 -depth 8", [
      ...[0, 2, 4, 6].flatMap((color) => [`${type(color, 8)} PNG`, `${type(color, 16)} PNG`]),
      `${type(3, 8)} PNG`,
      "-interlace PNG PNG24",
      "-set gamma 1.0 PNG24",
    ]);
    for (const path of paths) assertSamePixels((await readImage(path)).rgba, source, 64);
  },
);

test("a damaged BMP is decoded or refused in our own words", () => {
  const damage = fc.array(fc.tuple(fc.nat(90), fc.constantFrom(0, 1, 2, 3, 4, 8, 12, 16, 32, 127, 255)), {
    maxLength: 3,
  });
  const property = fc.property(fc.constantFrom(...SAMPLES), damage, fc.nat(200), ([, sample], changes, length) => {
    const file = Buffer.from(sample.subarray(0, length));
    for (const [at, byte] of changes) file[at] = byte;
    try {
      const { width, height, rgba } = decodeBmp(file);
      return rgba.length === width * height * 4;
    } catch (error) {
      return error.constructor === Error;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1500 });
});

test("a file that is no picture, is cut short or would unpack past the limit is refused by name", async () => {
  const small = await png(8, 8, () => RED);
  const bomb = Buffer.from(small);
  bomb.writeUInt32BE(30_000, 16);
  bomb.writeUInt32BE(30_000, 20);
  bomb.writeUInt32BE(crc32(bomb.subarray(12, 29)), 29);
  for (const [file, message] of [
    ["GIF89a", /a\.png: the GIF is damaged/],
    ["", /not a PNG, a BMP/],
    [small.subarray(0, small.length - 20), /PNG is damaged/],
    [bomb, /30000x30000 pixels are over the limit/],
    [bmp({ width: 30_000, height: 30_000, depth: 8, compression: 1, table: PALETTE }, "0001"), /over the limit/],
    [bmp({ width: 9, height: 9, depth: 24 }, "00"), /cut short/],
    [bmp({ width: 1, height: 1, depth: 0, compression: 4 }, "00"), /compression 4 .* not supported/],
  ] as const) {
    assert.match(await refusal(readImage(join(scratch({ "a.png": file }), "a.png"))), message);
  }
});

function imageOf(width: number, colors: number[]) {
  const rgba = Buffer.alloc(colors.length * 4);
  for (const [i, color] of colors.entries()) rgba.writeUInt32BE(color, i * 4);
  return { image: { width, height: colors.length / width, rgba }, count: 1 };
}

test("a sheet's frames are taken row by row", () => {
  const blues = Array.from({ length: 16 }, (_, i) => (i << 11) | 0xff);
  const { surface, count } = cutFrames(imageOf(4, blues), { frame: " 2X2 " });
  assert.equal([count, ...surface.pixels], [4, 0, 1, 4, 5, 2, 3, 6, 7, 8, 9, 12, 13, 10, 11, 14, 15]);
  assert.throws(() => cutFrames(imageOf(4, blues), { frame: "3x2" }), /4x4 pixels do not divide into frames of 3x2/);
});

test("transparent pixels get a key that no visible pixel has, so black and magenta stay opaque", () => {
  const { surface } = cutFrames(imageOf(4, [BLACK, 0xff00ffff, 0, 0x12345600]), {});
  assert.equal([...surface.pixels], [0, 0xf81f, surface.key, surface.key]);
  assert.not([0, 0xf81f, -1].includes(surface.key));
  assert.is(surface.alpha, undefined);
});

test("a partly transparent picture keeps its alpha", () => {
  assert.equal([...cutFrames(imageOf(2, [RED, 0xff000040]), {}).surface.alpha], [255, 64]);
});

test("a transparent colour is matched exactly, in 24 bits or in RGB565", () => {
  const clearedBy = (transparent: string) => {
    const { surface } = cutFrames(imageOf(3, [BLACK, 0x010101ff, RED]), { transparent });
    return [...surface.pixels].map((pixel) => pixel === surface.key);
  };
  assert.equal(clearedBy("#000000"), [true, false, false]);
  assert.equal(clearedBy("0x0000"), [true, true, false]);
  assert.throws(() => clearedBy("pink"), /written like #ff00ff/);
});

test.run();
