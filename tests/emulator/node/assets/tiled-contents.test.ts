import { test } from "uvu";
import * as assert from "uvu/assert";
import { PixelFormat, Surface, sliceSurface } from "../../../../core/index.ts";
import { importAsset, png, refusal } from "../../../helpers/assets.ts";
import { csv, draw, H, IDS, load, PICTURE, TILE_SET, tmj, tmx } from "../../../helpers/tiled.ts";

const SQUARE = 'width="2" height="2"';
const objects = (list: string, attributes = "") => `<objectgroup name="things" ${attributes}>${list}</objectgroup>`;
const property = (name: string, value: unknown, type = "int") =>
  `<property name="${name}" type="${type}" value="${value}"/>`;
const properties = (...list: string[]) => `<properties>${list.join("")}</properties>`;
/** A picture of 4x4 pixels, as rows of digits. */
const rowsOf = (asset: object) => draw(asset).join("").match(/.{4}/g).join(" ");

// Tiled places a tile object by its bottom left corner, and turns it clockwise about that.
for (const [how, object, picture, box, tileSet = TILE_SET] of [
  ["as it is", 'gid="1" x="1" y="3"', "0000 0120 0340 0000", [1, 1, 2, 2]],
  ["flipped", `gid="${1 + H}" x="1" y="3"`, "0000 0210 0430 0000", [1, 1, 2, 2]],
  ["stretched", 'gid="1" x="0" y="2" width="4" height="2"', "1122 3344 0000 0000", [0, 0, 4, 2]],
  ["turned", 'gid="1" x="1" y="1" rotation="90"', "0000 0310 0420 0000", [1, 1, 2, 2]],
  [
    "stretched and turned",
    'gid="1" x="3" y="4" width="4" height="2" rotation="-90"',
    "0240 0240 0130 0130",
    [1, 0, 2, 4],
  ],
  [
    "offset",
    'gid="1" x="0" y="4"',
    "0000 0012 0034 0000",
    [2, 1, 2, 2],
    TILE_SET.replace("<image", '<tileoffset x="2" y="-1"/><image'),
  ],
  ["hidden", 'gid="1" x="1" y="3" visible="0"', "0000 0000 0000 0000", [1, 1, 2, 2]],
] as const) {
  test(`a tile object is drawn ${how}, in the box that it gives`, async () => {
    const asset = await load(tmx(objects(`<object ${object}/>`), tileSet, SQUARE));
    const [{ x, y, width, height }] = asset.default.objects;
    assert.equal([rowsOf(asset), [x, y, width, height]], [picture, box]);
  });
}

test("objects are drawn from the top down or as listed, among the tile layers", async () => {
  const two = '<object gid="1" x="0" y="3"/><object gid="2" x="1" y="2"/>';
  assert.is(rowsOf(await load(tmx(objects(two), TILE_SET, SQUARE))), "0560 1280 3400 0000");
  assert.is(rowsOf(await load(tmx(objects(two, 'draworder="index"'), TILE_SET, SQUARE))), "0560 1780 3400 0000");
  const between = await load(tmx(csv([2, 0, 0, 0]) + objects(two) + csv([0, 0, 2, 0]), TILE_SET, SQUARE));
  assert.is(rowsOf(between), "5560 1280 5600 7800");
  assert.is(between.default.layers.length, 2);
});

test("an object is drawn where it is now, until it or its layer is hidden", async () => {
  const asset = await load(tmx(objects('<object gid="1" x="0" y="2"/>'), TILE_SET, SQUARE));
  const { default: map } = asset;
  map.objects[0].x = 2;
  assert.is(rowsOf(asset), "0012 0034 0000 0000");
  map.objectLayer("things").visible = false;
  assert.is(rowsOf(asset), "0000 0000 0000 0000");
  const target = new Surface(PixelFormat.rgb565, 2, 1);
  map.drawLayer(target, "things", { x: 2, y: 1 });
  assert.equal([...target.pixels], [3, 4]);
  assert.throws(() => map.objectLayer("other"), /no object layer "other"\. It has: "things"/);
});

test("a turned object is the same in slices as in one piece", async () => {
  const { default: map } = await load(
    tmx(objects('<object gid="1" x="40" y="20" width="60" height="30" rotation="33"/>')),
  );
  const whole = new Uint16Array(160 * 64);
  map.draw(sliceSurface(whole, 0));
  const slices = [0, 16, 32, 48].flatMap((top) => {
    const slice = new Uint16Array(160 * 16);
    map.draw(sliceSurface(slice, top));
    return [...slice];
  });
  assert.ok(slices.every((pixel, i) => pixel === whole[i]));
  assert.ok(Math.abs(slices.filter(Boolean).length - 60 * 30) < 60, "it covers its area, less what is above the top");
});

for (const [order, picture] of Object.entries({ "right-down": "1560", "left-down": "1260" })) {
  test(`tiles that overlap are drawn ${order}`, async () => {
    const text = tmx(csv([1, 2, 0, 0]), TILE_SET, `width="4" height="1" renderorder="${order}"`);
    assert.is(
      draw(await load(text.replace('tilewidth="2"', 'tilewidth="1"')))
        .slice(0, 4)
        .join(""),
      picture,
    );
  });
}

test("tints multiply through groups, and a blend mode mixes a layer with those under it", async () => {
  const files = { "tiles.bmp": await png(4, 2, (x) => (x < 2 ? 0xffffffff : 0x00ff00ff)) };
  const first = async (layers: string) => draw(await load(tmx(layers), files))[0];
  const white = (attributes: string) => csv([1, 1, 1], attributes);
  assert.is(await first(`<group tintcolor="#ffff00">${white('tintcolor="#80ffff"')}</group>`), 0x87e0);
  assert.is(await first(white('tintcolor="#80ff0000"')), 0x8000);
  assert.is(await first(objects('<object gid="1" y="2"/>', 'tintcolor="#0000ff"')), 0x001f);
  assert.is(await first(white('tintcolor="#ff0000"') + csv([2, 2, 2], 'mode="add"')), 0xffe0);
  assert.is(await first(white("") + csv([2, 2, 2], 'mode="difference"')), 0xf81f);
});

test("an empty tile set that nothing uses does no harm", async () => {
  const empty = '<tileset firstgid="3" name="empty" tilewidth="1" tileheight="1" tilecount="0" columns="0"/>';
  assert.equal(draw(await load(tmx(csv(IDS), TILE_SET + empty))), PICTURE);
});

test("objects keep their shape, text and visibility, in either syntax", async () => {
  const xml = `<object><text wrap="1" pixelsize="8">Keep out</text></object><object visible="0"><ellipse/></object>
    <object><point/></object><object><polygon points="0,0"/></object><object><polyline points="0,0"/></object><object/>`;
  const json = [
    { text: { text: "Keep out", wrap: true, pixelsize: 8 } },
    { visible: false, ellipse: true },
    { point: true },
    { polygon: [{}] },
    { polyline: [{}] },
    {},
  ];
  for (const text of [tmx(objects(xml)), tmj({ type: "objectgroup", objects: json })]) {
    const list = (await load(text)).default.objects;
    assert.is(list.map(({ shape }) => shape).join(), "text,ellipse,point,polygon,polyline,rectangle");
    assert.equal([list[0].text, list[0].textStyle], ["Keep out", { wrap: true, pixelsize: 8 }]);
    assert.equal([list[0].visible, list[1].visible], [true, false]);
  }
});

test("what is said of layers, tile sets and tiles is kept", async () => {
  const extras = `${properties(property("season", 3))}
    <tile id="1" probability="0.5"><objectgroup><object x="1" width="1" height="2"/></objectgroup></tile>
    <wangsets><wangset name="land"><wangcolor name="grass"/><wangtile tileid="0" wangid="0,1,0,1,0,0,0,0"/></wangset></wangsets>`;
  const layers = `<group name="all" class="Zone">${objects(properties(property("wave", 2)), 'visible="0"')}
    <imagelayer name="sketch" visible="0"><image source="gone.png"/></imagelayer></group>`;
  const text = tmx(
    layers,
    TILE_SET.replace("</tileset>", `${extras}</tileset>`),
    `${SQUARE} backgroundcolor="#00ff00" parallaxoriginx="5"`,
  );
  const { default: map, tiles, details } = await load(text);
  assert.equal([map.objectLayer("things").properties, map.objectLayer("things").visible], [{ wave: 2 }, false]);
  assert.equal([map.backgroundColor, details.parallaxOrigin], [0x07e0, { x: 5, y: 0 }]);
  assert.equal(
    details.layers.map(({ name, type, group, image }) => [name, type, group, image].join()),
    ["all,Zone,,", "things,,all,", "sketch,,all,gone.png"],
  );
  const [{ properties: own, terrainSets }] = details.tileSets;
  assert.equal(
    [own, terrainSets[0].terrains[0].name, terrainSets[0].tiles],
    [{ season: 3 }, "grass", { 1: [0, 1, 0, 1, 0, 0, 0, 0] }],
  );
  assert.equal(
    [tiles[2].probability, tiles[2].shapes[0].x, tiles[2].shapes[0].height, tiles[1]],
    [0.5, 1, 2, undefined],
  );
});

const project = (...propertyTypes: object[]) => JSON.stringify({ propertyTypes });
const BODY = {
  name: "Body",
  members: [
    { name: "mass", value: 1 },
    { name: "bounce", value: 0 },
  ],
};
const SLIME = {
  name: "Slime",
  members: [
    { name: "speed", value: 2 },
    { name: "body", propertyType: "Body", value: { mass: 5 } },
  ],
};

test("a class's defaults come from the project above the map, however deep they nest", async () => {
  const body = `<property name="body" type="class" propertytype="Body">${properties(property("bounce", 9))}</property>`;
  const text = tmx(
    objects(`<object type="Slime"/><object class="Slime">${properties(property("speed", 7), body)}</object>`),
    "",
    `${SQUARE} class="Body"`,
  );
  const { default: map, sources } = await importAsset("maps/a.tmx", {
    "maps/a.tmx": text,
    "game.tiled-project": project(BODY, SLIME),
  });
  assert.equal(map.objects[0].properties, { speed: 2, body: { mass: 5, bounce: 0 } });
  assert.equal(map.objects[1].properties, { speed: 7, body: { mass: 5, bounce: 9 } });
  assert.equal(map.properties, { mass: 1, bounce: 0 });
  assert.ok(sources.includes("game.tiled-project"));
});

test("a class that holds itself is refused", async () => {
  const endless = { name: "A", members: [{ name: "a", propertyType: "A", value: {} }] };
  const message = await refusal(load(tmx(objects('<object type="A"/>')), { "a.tiled-project": project(endless) }));
  assert.match(message, /nested more than 32 deep/);
});

test("a list is an array of its values, in either syntax", async () => {
  const xml =
    '<property name="a" type="list">\n <item type="int" value="1"/>\n <item type="list"><item value="b"/></item>\n</property>';
  const value = [
    { type: "int", value: 1 },
    { type: "list", value: [{ type: "string", value: "b" }] },
  ];
  const json = JSON.stringify({ ...JSON.parse(tmj({ data: IDS })), properties: [{ name: "a", type: "list", value }] });
  for (const text of [tmx(properties(xml)), json])
    assert.equal((await load(text)).default.properties, { a: [1, ["b"]] });
});

test("a map named .json is still data, and says how to get a TileMap", async () => {
  const text = tmj({ data: IDS });
  const { default: data, layers } = await load(text, {}, "level.json");
  assert.equal([JSON.stringify(data), layers[0].data], [text, IDS]);
  assert.throws(() => data.draw(), /level\.json is a Tiled map.*rename it to end in \.tmj/);
  const declared = await importAsset("a.json", { "a.json": text }, 'with { type: "json" }');
  assert.throws(() => declared.default.draw(), /is a Tiled map/);
});

test.run();
