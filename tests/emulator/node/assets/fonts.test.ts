import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { type GFXfont, Image } from "../../../../emulator/cart/index.ts";
import { decodeBdf } from "../../../../emulator/node/assets/fonts/bdf.ts";
import { toGfxFont } from "../../../../emulator/node/assets/fonts/bitmap-font.ts";
import { decodeBmFont } from "../../../../emulator/node/assets/fonts/bmfont.ts";
import { converted, damaged, importAsset, png, refusal } from "../../../helpers/assets.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

/** "A Ж" in every font here. The cursor is on the second row, and Ж hangs below it. */
const PRINTED = ["##........", "#.....#...", ".......#.."];

function print(font: GFXfont, text = "A Ж") {
  const image = new Image(10, 3);
  image.setFont(font);
  image.print(0, 1, text);
  return PRINTED.map((row, y) => [...row].map((_, x) => (image.getPixel(x, y) ? "#" : ".")).join(""));
}

const glyph = (code: number, box: string, rows: string) =>
  `STARTCHAR c\nENCODING ${code}\nSWIDTH 500 0\nDWIDTH 3 0\nBBX ${box}\nBITMAP\n${rows}ENDCHAR\n`;
const BDF = `STARTFONT 2.1\nFONT test\nSIZE 3 75 75\nFONTBOUNDINGBOX 2 3 0 -1
STARTPROPERTIES 2\nFONT_ASCENT 3\nFONT_DESCENT 1\nENDPROPERTIES\nCHARS 4
${glyph(32, "0 0 0 0", "")}${glyph(65, "2 2 0 0", "C0\n80\n")}${glyph(-1, "1 1 0 0", "80\n")}${glyph(1046, "2 2 0 -1", "80\n40\n")}ENDFONT\n`;

const CHARS = [
  { id: 32, x: 0, y: 0, width: 0, height: 0, xoffset: 0, yoffset: 0, xadvance: 3 },
  { id: 65, x: 0, y: 0, width: 2, height: 2, xoffset: 0, yoffset: 1, xadvance: 3 },
  { id: 1046, x: 3, y: 1, width: 2, height: 2, xoffset: 0, yoffset: 2, xadvance: 3 },
];
const ENTRIES = [
  ["info", { face: "a b" }],
  ["common", { lineHeight: 4, base: 3 }],
  ["page", { id: 0, file: "page 0.png" }],
  ...CHARS.map((char) => ["char", char]),
] as const;
const pairs = (fields: object, quote: string) =>
  Object.entries(fields)
    .map(([name, value]) => (typeof value === "string" ? `${name}="${value}"` : `${name}=${quote}${value}${quote}`))
    .join("  ");
const block = (type: number, body: Buffer) => Buffer.concat([Buffer.of(type, body.length, 0, 0, 0), body]);
const halves = (values: number[]) => Buffer.from(Int16Array.from(values).buffer);
const BMFONTS = {
  text: Buffer.from(ENTRIES.map(([tag, fields]) => `${tag} ${pairs(fields, "")}\r\n`).join("")),
  XML: Buffer.from(
    `<?xml version="1.0"?><font>${ENTRIES.map(([tag, fields]) => `<${tag} ${pairs(fields, '"')}/>`).join("")}</font>`,
  ),
  binary: Buffer.concat([
    Buffer.from("BMF\x03"),
    block(2, halves([4, 3, 6, 3, 1, 0, 0, 0]).subarray(0, 15)),
    block(3, Buffer.from("page 0.png\0")),
    block(4, halves(CHARS.flatMap(({ id, ...rest }) => [id, 0, ...Object.values(rest), 0x0f00]))),
  ]),
};

const DOTS = ["##....", "#..#..", "....#."];
const drawn = (ink: number, paper: number, rows = DOTS) =>
  png(rows[0].length, rows.length, (x, y) => (rows[y][x] === "#" ? ink : paper));
const PAGE = await drawn(0xffffffff, 0);

for (const [how, text] of Object.entries({
  "as written": BDF,
  "with other line ends and spaces": BDF.replaceAll("\n", " \r\n").replaceAll("BBX ", "BBX   "),
  "with no properties": BDF.replace(/STARTPROP.*ENDPROPERTIES\n/s, "").replace("2 3 0 -1", "2 4 0 -1"),
})) {
  test(`a BDF font ${how} prints its glyphs, past code 255 too`, async () => {
    const { default: font } = await importAsset("a.bdf", { "a.bdf": text });
    assert.equal([print(font), font.yAdvance], [PRINTED, 4]);
  });
}

for (const [form, file] of Object.entries(BMFONTS)) {
  test(`a BMFont as ${form} prints the same`, async () => {
    const { default: font, sources, warnings } = await importAsset("a.fnt", { "a.fnt": file, "page 0.png": PAGE });
    assert.equal([print(font), font.yAdvance, warnings], [PRINTED, 4, []]);
    assert.ok(sources.includes("page 0.png"));
  });
}

for (const [how, ink, paper] of [
  ["on nothing", 0x000000ff, 0],
  ["black on white", 0x000000ff, 0xffffffff],
  ["white on blue", 0xffffffff, 0x0000ffff],
] as const) {
  test(`a grid drawn ${how} prints the same`, async () => {
    const { font } = await importAsset(
      "a.png",
      { "a.png": await drawn(ink, paper) },
      'with { font: "3x3", characters: "AЖ" }',
    );
    assert.equal(print(font), PRINTED);
  });
}

test("a grid starts at the space unless it lists its characters, and may be proportional", async () => {
  const files = { "a.png": await drawn(0xff, 0, ["...#..###"]), "b.png": PAGE };
  const { font } = await importAsset("a.png", files, 'with { font: "3x1", proportional: "true" }');
  assert.is(print(font, '!" !')[1], "#.###...#.");
  assert.match(await refusal(importAsset("b.png", files, 'with { font: "3x3" }')), /not in the order of ASCII/);
});

test("what a font loses is said", async () => {
  const soft = await png(6, 3, (x) => [0xffffffff, 0xffffff60, 0][x % 3]);
  const files = { "a.fnt": `${BMFONTS.text}kerning first=65 second=65 amount=-1`, "page 0.png": soft };
  const { warnings } = await importAsset("a.fnt", files, 'with { characters: "Aé" }');
  for (const loss of [/kerning, of 1 pair/, /soft edges/, /lacks 1 character .*: é/])
    assert.match(warnings.join(), loss);
});

test("convert writes a font for a cart", async () => {
  assert.equal(print((await converted(["a.bdf"], { "a.bdf": BDF })).exports.aFont), PRINTED);
});

testWith("g++")("convert writes the library's GFXfont, and says which characters a console cannot print", async () => {
  const { stdout, stderr } = await converted(["a.bdf", "--lang", "cpp"], { "a.bdf": BDF });
  assert.match(stderr, /leaves out 1 character/);
  const cwd = scratch({
    "Gamebuino-Meta.h": `namespace Gamebuino_Meta {
      struct GFXglyph { uint16_t at; uint8_t w, h, advance; int8_t x, y; };
      struct GFXfont { uint8_t* bitmap; GFXglyph* glyph; uint8_t first, last, advance; }; }`,
    "main.cpp": `${stdout}#include <stdio.h>
      int main() { auto g = aFont.glyph['A' - aFont.first]; printf("%x %d %d %d", aFont.bitmap[g.at], g.w, g.advance, g.y); }`,
  });
  execFileSync("g++", ["-Wall", "-Werror", "-I.", "main.cpp"], { cwd });
  assert.is(String(execFileSync("./a.out", { cwd })), "e0 2 3 -1");
});

test("a damaged font is read or refused in our own words", async () => {
  const path = `${scratch({ "page 0.png": PAGE })}/a.fnt`;
  const context = { sources: new Set<string>(), warn() {} };
  const isOurs = (error) => error.constructor === Error || /^(InputError|XmlError)$/.test(error.constructor.name);
  const survives = (font: Promise<never>) => font.then(toGfxFont).then(() => true, isOurs);
  await fc.assert(
    fc.asyncProperty(damaged(Buffer.from(BDF)), (file) => survives(decodeBdf(String(file)))),
    { seed: 1, numRuns: 500 },
  );
  await fc.assert(
    fc.asyncProperty(damaged(...Object.values(BMFONTS)), (file) => survives(decodeBmFont(file, path, context))),
    { seed: 1, numRuns: 200 },
  );
});

test.run();
