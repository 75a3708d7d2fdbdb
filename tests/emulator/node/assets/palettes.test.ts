import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ColorMode, Image } from "../../../../emulator/cart/index.ts";
import { indexFrames } from "../../../../emulator/node/assets/palettes/indexed-frames.ts";
import * as ase from "../../../helpers/aseprite.ts";
import { bmp, converted, importAsset, png, refusal } from "../../../helpers/assets.ts";
import { openPath } from "../../../helpers/carts.ts";
import { scratch } from "../../../helpers/scratch.ts";

const [RED, GREEN, BLUE] = [0xf800, 0x07e0, 0x001f];
const strip = (colors: number[]) => png(colors.length, 1, (x) => colors[x]);
const GREENS = await strip([0x0f380fff, 0x306230ff, 0x8bac0fff, 0x9bbc0fff]);
const GREENS_565 = [0x09c1, 0x3306, 0x8d61, 0x9de1];
const SEVENTEEN = await strip(Array.from({ length: 17 }, (_, i) => ((i * 15) << 24) | 0xff));

const indicesOf = (image: Image) => Array.from({ length: image.width() }, (_, x) => image.getPixelIndex(x, 0));
const colorsOf = (palette: number[], count: number) => [...Uint16Array.from(palette).subarray(0, count)];

/** One row of 8-bit indices. The first entry is transparent. */
function indexedPng(table: number[], indices: number[]) {
  const chunk = (name: string, contents: ArrayLike<number>) => {
    const body = Buffer.concat([Buffer.from(name), Uint8Array.from(contents)]);
    const word = (value: number) => Buffer.from(Uint32Array.of(value).buffer).reverse();
    return Buffer.concat([word(contents.length), body, word(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", [0, 0, 0, indices.length, 0, 0, 0, 1, 8, 3, 0, 0, 0]),
    chunk(
      "PLTE",
      table.flatMap((color) => [color >> 16, color >> 8, color]),
    ),
    chunk("tRNS", [0]),
    chunk("IDAT", deflateSync(Uint8Array.of(0, ...indices))),
    chunk("IEND", []),
  ]);
}

const TABLE = [0x123456, 0xff0000, 0x00ff00, 0xff0000];
for (const [name, file] of Object.entries({
  "a.png": indexedPng(TABLE, [3, 2, 1]),
  "a.bmp": bmp({ width: 3, height: 1, depth: 4, table: TABLE }, "32 10 00 00"),
  "a.ase": ase.aseprite({ width: 3, height: 1 }, [[1, ase.palette(TABLE), ase.layer(""), ase.cel(0, 3, 1, [3, 2, 1])]]),
})) {
  test(`${name} keeps its own indices, though two have one colour`, async () => {
    const asset = await importAsset(name, { [name]: file }, 'with { palette: "own" }');
    assert.equal(indicesOf(asset.image ?? asset.default), [3, 2, 1]);
    assert.equal(colorsOf(asset.palette, 4), [0x11aa, RED, GREEN, RED]);
    assert.equal(asset.warnings, []);
  });
}

test("a long table loses only entries that no pixel has, and a transparent index stays", async () => {
  const long = Object.assign(Array(200).fill(0x808080), { 20: 0xff0000, 150: 0x0000ff });
  const compact = await importAsset("a.png", { "a.png": indexedPng(long, [150, 20]) }, 'with { palette: "own" }');
  assert.equal(
    [indicesOf(compact.default), colorsOf(compact.palette, 2)],
    [
      [1, 0],
      [RED, BLUE],
    ],
  );
  const holed = await importAsset("a.png", { "a.png": indexedPng(TABLE, [0, 1]) }, 'with { palette: "own" }');
  assert.equal([holed.default.useTransparentIndex, holed.default.transparentColorIndex], [true, 0]);
});

for (const [name, text] of Object.entries({
  "p.hex": "0000ff\r\n#00FF00 \r\n\r\n0xff0000",
  "p.gpl": "\ufeffGIMP Palette\nName: Three\nColumns: 3\n#\n  0   0 255\tBlue\n0 255 0\n255 0 0 Red 2\n",
  "p.PAL": "JASC-PAL\r\n0100\r\n3\r\n0 0 255\r\n0 255 0\r\n255 0 0\r\n",
  "p.png": await strip([0x0000ffff, 0x00ff00ff, 0xff0000ff]),
})) {
  test(`a picture takes the indices of ${name}, found from the file that imports it`, async () => {
    const files = { "art/a.png": await strip([0xff0000ff, 0x0000ffff, 0]), [name]: text };
    const { default: image, palette, sources } = await importAsset("art/a.png", files, `with { palette: "./${name}" }`);
    assert.equal(indicesOf(image), [2, 0, 15]);
    assert.equal(colorsOf(palette, 3), [BLUE, GREEN, RED]);
    assert.ok(sources.includes(name));
  });
}

test("a palette is imported for setPalette, and a wrong one is refused with its line", async () => {
  const read = (text: string) => importAsset("p.hex", { "p.hex": text });
  assert.equal(colorsOf((await read("ff0000, 00ff00 // two")).default, 3), [RED, GREEN, 0]);
  assert.match(await refusal(read("ff0000\nred")), /p\.hex: line 2 is "red", not a colour such as ff8800/);
  assert.match(await refusal(read("GIMP Palette\n0 0 256")), /line 2 is "0 0 256"/);
  assert.match(await refusal(read("000000\n".repeat(17))), /it has 17 colours/);
  assert.match(
    await refusal(importAsset("a.png", { "a.png": GREENS }, 'with { palette: "pico8" }')),
    /"own", "console", or/,
  );
});

test("changing an entry flashes a sprite with fixed indices, and the sprite keeps its entry", async () => {
  const folder = scratch({
    "red.png": await strip([0xdb1d23ff]),
    "cart.ts": `import { ColorIndex, ColorMode } from "gbmeta";
      import red, { palette } from "./red.png" with { palette: "console" };
      export function loop(gb) {
        gb.display.init(160, 128, ColorMode.index);
        gb.display.setPalette(palette);
        if (gb.frameCount === 2) palette[ColorIndex.red] = 0x1234;
        gb.display.drawImage(0, 0, red);
        console.log(gb.display.getPixelIndex(0, 0));
      }`,
  });
  let printed = "";
  const machine = (await openPath(folder)).start({ onPrint: (text) => (printed += text) });
  const shown = [1, 2].map(() => machine.step(0) && machine.readScreen()[0]);
  assert.equal([shown, printed], [[0xd8e4, 0x1234], "8\n8\n"]);
});

test("on an RGB565 image, an index with the transparent one's colour still shows", async () => {
  const files = { "a.png": await strip([0x000000ff, 0]), "p.hex": "000000\n".repeat(16) };
  const { default: image, palette } = await importAsset("a.png", files, 'with { palette: "./p.hex" }');
  const target = new Image(2, 1, ColorMode.rgb565);
  for (const each of [image, target]) each.setPalette(palette);
  target.fill(RED);
  target.drawImage(0, 0, image);
  assert.equal([...target._buffer], [0, RED]);
});

test("a run warns of lost colours, unless the import says not to", async () => {
  const warningsWith = async (attributes: string) => {
    const cart = `import "./a.png" with { palette: "own"${attributes} }; export function loop() {}`;
    const warnings = [];
    (await openPath(scratch({ "a.png": SEVENTEEN, "cart.ts": cart }))).start({
      onWarning: (text) => warnings.push(text),
    });
    return warnings.join();
  };
  assert.match(await warningsWith(""), /a\.png: It has more colours than the 16 that fit: [12] colours? lost/);
  assert.is(await warningsWith(', warnings: "off"'), "");
});

test("asking a plain import for its palette says how to get one", async () => {
  const folder = scratch({ "a.png": GREENS, "cart.ts": 'import { palette } from "./a.png"; console.log(palette);' });
  assert.match(await refusal(openPath(join(folder, "cart.ts"))), /Import it with \{ palette: "own" \}/);
});

test("convert says when the console's palette loses colours, and keeps them in a picture's own", async () => {
  const lossy = await converted(["g.png", "--for", "index"], { "g.png": GREENS });
  assert.match(lossy.stderr, /g\.png: .*console's palette lacks: 4 colours lost/);
  const { exports, stderr } = await converted(["g.png", "--palette", "own"], { "g.png": GREENS });
  assert.equal([stderr, [...exports.gData.subarray(7)], colorsOf(exports.gPalette, 4)], ["", [0x01, 0x23], GREENS_565]);
  assert.match((await converted(["s.png", "--palette", "own"], { "s.png": SEVENTEEN })).stderr, /colours? lost/);
});

test("any picture of up to 15 colours comes back whole from its own palette", async () => {
  const pictures = fc.tuple(
    fc.array(fc.nat(0xffffff), { minLength: 1, maxLength: 15 }),
    fc.array(fc.nat(15), { minLength: 15, maxLength: 15 }),
  );
  const property = fc.asyncProperty(pictures, async ([colors, picks]) => {
    const pixels = picks.map((pick) => colors[pick]);
    const rgba = Uint8Array.from(
      pixels.flatMap((color) => (color === undefined ? [0, 0, 0, 0] : [color >> 16, color >> 8, color, 255])),
    );
    const context = { sources: new Set<string>(), warn: assert.unreachable };
    const { surface } = await indexFrames(
      { image: { width: 5, height: 3, rgba }, count: 1 },
      { palette: "own", paletteFolder: "." },
      context,
    );
    const found = pixels
      .map((_, i) => surface.getPixel(i % 5, i / 5))
      .map((index) => (index === surface.key ? undefined : surface.decode(index)));
    assert.equal(
      found,
      pixels.map((color) => color && ((color >> 8) & 0xf800) | ((color >> 5) & 0x7e0) | ((color >> 3) & 31)),
    );
  });
  await fc.assert(property, { seed: 1 });
});

test.run();
