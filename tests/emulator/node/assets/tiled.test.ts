import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PixelFormat, Surface } from "../../../../core/index.ts";
import { InputError } from "../../../../emulator/board/errors.ts";
import { AssetCode } from "../../../../emulator/node/assets/asset-code.ts";
import { importMap } from "../../../../emulator/node/assets/tiled/import-map.ts";
import { bmp, png, refusal } from "../../../helpers/assets.ts";
import { scratch } from "../../../helpers/scratch.ts";
import {
  base64,
  chunk,
  csv,
  D,
  draw,
  H,
  IDS,
  infinite,
  load,
  PACKED,
  PICTURE,
  TILE_SET,
  TILES,
  tmj,
  tmx,
  V,
} from "../../../helpers/tiled.ts";

for (const [how, name, text] of [
  ["CSV", "map.tmx", tmx(csv(IDS))],
  ["base64", "map.tmx", tmx(base64(PACKED))],
  ["zlib", "map.tmx", tmx(base64(deflateSync(PACKED), "zlib"))],
  ["gzip", "map.tmx", tmx(base64(gzipSync(PACKED), "gzip"))],
  ["Zstandard", "map.tmx", tmx(base64(Buffer.from("KLUv/QRYYQAAAgAAAAAAAAABAACANpRNvA==", "base64"), "zstd"))],
  ["XML tiles", "map.tmx", tmx(`<layer><data><tile gid="2"/><tile/><tile gid="${1 + H}"/></data></layer>`)],
  ["chunks", "map.tmx", infinite(chunk(0, 0, 2, IDS.slice(0, 2)) + chunk(2, 0, 3, [IDS[2], 0, 0]))],
  [
    "chunks in JSON",
    "map.tmj",
    tmj({ encoding: "base64", chunks: [{ x: 0, y: 0, width: 3, height: 1, data: PACKED.toString("base64") }] }).replace(
      "{",
      '{"infinite":true,',
    ),
  ],
  ["a JSON list", "map.tmj", tmj({ data: IDS })],
  [
    "zlib in JSON",
    "map.tmj",
    tmj({ data: deflateSync(PACKED).toString("base64"), encoding: "base64", compression: "zlib" }),
  ],
  [
    "CSV with spaces, CRLF, a byte-order mark and capitals",
    "MAP.TMX",
    `\ufeff\n${tmx(csv([IDS.join(" , ")]))}`.replaceAll("\n", "\r\n"),
  ],
  ["JSON with a byte-order mark", "MAP.TMJ", `\ufeff${tmj({ data: IDS })}`],
]) {
  test(`a layer saved as ${how} draws its tiles`, async () => assert.equal(draw(await load(text, {}, name)), PICTURE));
}

test("tiles are flipped as Tiled flips them: diagonally first", async () => {
  const map = await load(tmx(csv([1 + V, 1 + D, 1 + D + H])));
  assert.equal(draw(map), [3, 4, 1, 3, 3, 1, 1, 2, 2, 4, 4, 2]);
});

test("a build that fails still lists the tile sets and images that it read", async () => {
  const framed = await png(5, 4, (x, y) => (x >= 1 && x <= 2 && y >= 1 && y <= 2 ? 0x000048ff : 0xffffffff));
  const map = await load(
    tmx(csv([1, 2, 4]), '<tileset firstgid="1" source="sets/a.tsx"/><tileset firstgid="3" source="sets/b.tsj"/>'),
    {
      "sets/a.tsx": '<tileset tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="art.png"/></tileset>',
      "sets/b.tsj": JSON.stringify({ tilewidth: 2, tileheight: 2, image: "../tiles.bmp", transparentcolor: "#000029" }),
      "sets/art.png": framed,
    },
  ).catch((error) => error);
  assert.match(map.message, /tile 2 at column 1, row 0, which is in none of the tile sets/);
  assert.equal(map.sources.map((path) => basename(path)).sort(), [
    "a.tsx",
    "art.png",
    "b.tsj",
    "cart.ts",
    "map.tmx",
    "tiles.bmp",
  ]);
});

test("several tile sets, with margins, spacing and a transparent colour, share one map", async () => {
  const isTile = (at: number) => at % 3 > 0;
  const map = await load(
    tmx(csv([1, 2, 4]), '<tileset firstgid="1" source="sets/a.tsx"/><tileset firstgid="3" source="sets/b.tsj"/>'),
    {
      "sets/a.tsx": '<tileset tilewidth="2" tileheight="2" margin="1" spacing="1"><image source="art.png"/></tileset>',
      "sets/b.tsj": JSON.stringify({ tilewidth: 2, tileheight: 2, image: "../tiles.bmp", transparentcolor: "#000029" }),
      "sets/art.png": await png(7, 4, (x, y) => (isTile(x) && isTile(y) ? ((10 + x) << 11) | 0xff : 0xffffffff)),
    },
  );
  assert.equal(draw(map), [11, 12, 14, 15, 0, 6, 11, 12, 14, 15, 7, 8]);
  assert.is(map.sources.length, 6);
});

test("a collection of images, animations and tile properties come along", async () => {
  const tileSets = `<tileset firstgid="1" tilewidth="2" tileheight="2"><image source="tiles.bmp"/>
    <tile id="0" type="water"><properties><property name="solid" type="bool" value="false"/></properties>
      <animation><frame tileid="0" duration="100"/><frame tileid="1" duration="50"/></animation></tile></tileset>
    <tileset firstgid="3" tilewidth="4" tileheight="2"><tile id="5"><image source="tiles.bmp"/></tile></tileset>`;
  const map = await load(tmx(csv([1, 8, 0]), tileSets));
  assert.equal(draw(map, 99), [1, 2, 1, 2, 5, 6, 3, 4, 3, 4, 7, 8]);
  assert.is(draw(map, 100)[0], 5);
  assert.equal(map.tiles, { 1: { type: "water", properties: { solid: false } } });
});

test("groups pass their offset, opacity and visibility to their layers and objects", async () => {
  const objects = `<objectgroup name="things" offsety="1">
    <object id="7" name="door" class="exit" x="4" y="6.5" width="2" height="3"><properties>
      <property name="to" type="int" value="2"/><property name="note">"*/\n\${x}</property></properties></object>
    <object gid="${2 + H}" x="0" y="2" width="2" height="2"/><object><polyline points="0,0 3,-1"/></object></objectgroup>`;
  const inner = `<group visible="0" opacity="0.5">${csv(IDS, 'name="hidden" offsetx="1" opacity="0.5"')}<imagelayer/></group>`;
  const { default: map } = await load(tmx(`<group offsetx="10">${inner}${objects}</group>`));
  const { visible, opacity, offsetX } = map.layer("hidden");
  assert.equal([visible, opacity, offsetX], [false, 0.25, 11]);
  const [door, sprite, path] = map.objects;
  assert.equal(door, {
    id: 7,
    name: "door",
    type: "exit",
    layer: "things",
    shape: "rectangle",
    visible: true,
    x: 14,
    y: 7.5,
    width: 2,
    height: 3,
    properties: { to: 2, note: '"*/\n$' + "{x}" },
  });
  assert.equal([sprite.y, sprite.tile, sprite.flip], [1, 2, 1]);
  assert.equal(path.points, [
    { x: 0, y: 0 },
    { x: 3, y: -1 },
  ]);
});

test("an infinite map's tiles before the origin move to 0, and its objects with them", async () => {
  const map = await load(
    infinite(chunk(-3, -1, 3, [0, 0, 2]) + chunk(0, 0, 1, [1]), '<objectgroup><object x="1" y="0"/></objectgroup>'),
  );
  assert.equal(draw(map), [5, 6, 0, 0, 7, 8, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4]);
  const [{ x, y }] = map.default.objects;
  assert.equal([x, y], [3, 2]);
});

test("an image layer is drawn in its place, and is not the layer that collides", async () => {
  const sky = '<imagelayer name="sky" offsetx="1"><image source="sky.bmp"/></imagelayer>';
  const files = { "sky.bmp": bmp({ width: 3, height: 1, depth: 16 }, "0b00 0c00 0d00 0000") };
  const map = await load(tmx(sky + csv([1, 0, 0])), files);
  assert.equal(draw(map), [1, 2, 12, 13, 0, 0, 3, 4, 0, 0, 0, 0]);
  assert.equal([map.default.typeAt(0, 0), map.default.typeAt(2, 0)], [1, 0]);

  const repeated = async (axes: string) => draw(await load(tmx(sky.replace("name", `${axes} name`)), files));
  const row = [13, 11, 12, 13, 11, 12];
  assert.equal(await repeated('repeatx="1"'), [...row, 0, 0, 0, 0, 0, 0]);
  assert.equal(await repeated('repeaty="1"'), [0, 11, 12, 13, 0, 0, 0, 11, 12, 13, 0, 0]);
  assert.equal(await repeated('repeatx="1" repeaty="1"'), [...row, ...row]);
});

test("a tile set's drawing offset moves its tiles, even from cells out of view", async () => {
  const shifted = (x: number, y: number) => TILE_SET.replace("<image", `<tileoffset x="${x}" y="${y}"/><image`);
  assert.equal(draw(await load(tmx(csv([1, 0, 0]), shifted(1, 1)))), [0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0]);
  const { default: map } = await load(tmx(csv([0, 0, 2]), shifted(-4, -3)));
  const view = new Surface(PixelFormat.rgb565, 2, 2);
  map.draw(view, { x: 0, y: -3 });
  assert.equal([...view.pixels], [5, 6, 7, 8]);
});

test("a tile of a collection may be part of an image", async () => {
  const tile = '<tile id="0" x="1" y="0" width="2" height="2"><image source="tiles.bmp" width="4" height="2"/></tile>';
  const map = await load(tmx(csv([1, 0, 0]), `<tileset firstgid="1" tilewidth="2" tileheight="2">${tile}</tileset>`));
  assert.equal(draw(map), [2, 5, 0, 0, 0, 0, 4, 7, 0, 0, 0, 0]);
});

test("objects take what they leave out from their template, in either syntax", async () => {
  const objects = `<objectgroup><object id="1" template="t/bat.tx" x="4" y="6" name="boss">
    <properties><property name="health" type="int" value="9"/></properties></object>
    <object id="2" template="t/door.tj" x="1" y="1" height="5"/></objectgroup>`;
  const { default: map } = await load(tmx(objects, `${TILE_SET}<tileset firstgid="3" source="b.tsx"/>`), {
    "b.tsx": TILE_SET,
    "t/bat.tx": `<template><tileset firstgid="1" source="../b.tsx"/>
      <object name="bat" type="enemy" gid="${2 + H}" width="2" height="2"><properties>
      <property name="health" type="int" value="1"/><property name="flies" type="bool" value="true"/>
      </properties></object></template>`,
    "t/door.tj": JSON.stringify({ type: "template", object: { name: "door", width: 3, height: 4 } }),
  });
  const [bat, door] = map.objects;
  assert.equal([bat.name, bat.type, bat.x, bat.y, bat.tile, bat.flip], ["boss", "enemy", 4, 4, 4, 1]);
  assert.equal(bat.properties, { health: 9, flies: true });
  assert.equal([door.id, door.name, door.y, door.width, door.height], [2, "door", 1, 3, 5]);
});

for (const [alignment, corner] of [
  ["topleft", [10, 10]],
  ["center", [9, 9]],
  ["bottom", [9, 8]],
  ["right", [8, 9]],
] as const) {
  test(`a tile object aligned by its ${alignment} is given by its top left corner`, async () => {
    const tileSet = TILE_SET.replace("name", `objectalignment="${alignment}" name`);
    const { default: map } = await load(tmx('<objectgroup><object gid="1" x="10" y="10"/></objectgroup>', tileSet));
    assert.equal([map.objects[0].x, map.objects[0].y], corner);
  });
}

const folder = scratch({ "tiles.bmp": TILES, "bad.tsx": "<tileset" });

function read(text: string) {
  const path = join(folder, "map.tmx");
  writeFileSync(path, text);
  return importMap({ path, attributes: {}, code: new AssetCode(), sources: new Set() });
}

for (const [what, text, message] of [
  ["an isometric map", tmx("", "", 'orientation="isometric" width="1" height="1"'), /map\.tmx: it is isometric/],
  ["a huge chunk", infinite(chunk(0, 0, 1e9, [1])), /over the limit/],
  ["chunks that lie far apart", infinite(chunk(-1e9, 0, 1, [1])), /over the limit/],
  [
    "a missing template",
    tmx('<objectgroup><object template="gone.tx"/></objectgroup>'),
    /map\.tmx: it uses .*gone\.tx/,
  ],
  ["a map with no width", tmx("", "", 'height="1"'), /no usable "width"/],
  ["a huge map", tmx(csv([1]), "", 'width="99999" height="99999"'), /over the limit/],
  ["damaged Zstandard", tmx(base64(PACKED, "zstd")), /has damaged data/],
  // A frame of one block that repeats a byte 131,072 times.
  ["a Zstandard bomb", tmx(base64(Buffer.from("28b52ffd005803001000", "hex"), "zstd")), /unpacks to more tiles/],
  ["an unknown compression", tmx(base64(PACKED, "lzma")), /uses lzma compression/],
  ["a decompression bomb", tmx(base64(deflateSync(Buffer.alloc(1 << 22)), "zlib")), /unpacks to more tiles/],
  ["a short layer", tmx(csv([1, 1])), /layer "ground" has 2 tiles, but the map has 3 cells/],
  ["a negative tile", tmx(csv([1, -1, 1])), /has "-" at tile 2/],
  ["an unknown blend mode", tmx(csv(IDS, 'name="sky" mode="glow"')), /"sky" has the unknown blend mode "glow"/],
  [
    "a tile of an empty tile set",
    tmx(csv(IDS), '<tileset firstgid="1" name="bare" tilewidth="2" tileheight="2"/>'),
    /tile set "bare" names no image/,
  ],
  [
    "a missing image",
    tmx("", TILE_SET.replace("tiles.bmp", "gone.bmp")),
    /map\.tmx: it uses .*gone\.bmp, which does not exist/,
  ],
  ["a broken tile set", tmx("", '<tileset firstgid="1" source="bad.tsx"/>'), /bad\.tsx: it is not valid XML/],
  ["deep groups", tmx("<group>".repeat(40) + "</group>".repeat(40)), /nested more than 32 deep/],
  ["deep XML", "<a>".repeat(50_000), /nested too deeply/],
  ["endless JSON", "[".repeat(600_000), /limit of 500000 elements/],
] as const) {
  test(`${what} is refused with the reason`, async () => assert.match(await refusal(read(text)), message));
}

test("a damaged map is read or refused in our own words", async () => {
  const samples = [
    tmx(`<group>${csv(IDS)}<objectgroup><object gid="1"><polygon points="1,2"/></object></objectgroup></group>`),
    tmj({ data: IDS }),
    infinite(chunk(-1, 0, 3, IDS), '<imagelayer repeatx="1"><image source="tiles.bmp"/></imagelayer>'),
  ];
  const words = fc.constantFrom(
    "",
    "0",
    "-1",
    "1e9",
    "null",
    "[]",
    "{}",
    "layer",
    "data",
    "tile",
    "tileset",
    "source",
    "type",
    "properties",
  );
  const property = fc.asyncProperty(fc.constantFrom(...samples), fc.nat(70), words, async (sample, place, word) => {
    let count = 0;
    await read(sample.replace(/\w+/g, (old) => (count++ === place ? word : old))).catch((error) => {
      assert.instance(error, InputError);
      assert.not.match(error.message, /Cannot read properties|is not a function|is not iterable/);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.run();
