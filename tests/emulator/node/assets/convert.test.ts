import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ColorMode, Image } from "../../../../emulator/cart/index.ts";
import { openCart } from "../../../../emulator/cart/open-cart.ts";
import { GeneratedSource } from "../../../../emulator/node/assets/source/generated-source.ts";
import { convert } from "../../../../emulator/node/commands/convert.ts";
import { bundleCart } from "../../../../emulator/node/loading/bundle-cart.ts";
import { locateGame } from "../../../../emulator/node/loading/locate-game.ts";
import { exportsOf, importAsset, png, refusal, converted as runConvert } from "../../../helpers/assets.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { testWith } from "../../../helpers/programs.ts";
import { scratch } from "../../../helpers/scratch.ts";

const GREEN = 0x044a;
/** Two frames of 3x1: black, clear, white, and then white, magenta, black. */
const SHEET = await png(6, 1, (x) => [0x000000ff, 0, 0xffffffff, 0xffffffff, 0xff00ffff, 0x000000ff][x]);
const DRAWN = [0, GREEN, 0xffff, 0xffff, GREEN, 0];
const folder = scratch({
  "hero.png": SHEET,
  "grey.png": await png(1, 1, () => 0xccccccff),
  "wide.png": await png(256, 1, () => 0xff),
});

async function converted(target: string, output: string, file = "hero.png") {
  const options = { for: target, frame: "3x1", frameLoop: 2, transparent: "ff00ff", output: join(folder, output) };
  await convert(join(folder, file), options);
  return readFileSync(options.output, "utf8");
}

/** Both frames side by side, over green. */
function draw(image: Image, mode: ColorMode) {
  const target = new Image(6, 1, mode);
  target.fill(GREEN);
  for (const frame of [0, 1]) {
    image.setFrame(frame);
    target.drawImage(frame * 3, 0, image);
  }
  return DRAWN.map((_, x) => target.getPixelColor(x, 0) & 0xffff);
}

test("grey 204 is 0x79ce for the panel, on standard output", async () => {
  const { status, stdout } = await gbmeta(["convert", "grey.png", "--for", "tft"], { cwd: folder });
  assert.is(status, 0);
  assert.equal(exportsOf(stdout), { greyWidth: 1, greyHeight: 1, greyFrames: 1, greyData: Uint16Array.of(0x79ce) });
});

test("an array for the display has the library's header, and draws as an Image", async () => {
  const { heroData } = exportsOf(await converted("display", "hero.ts"));
  assert.equal([...heroData], [3, 1, 2, 2, 0xf81f, 0, 0, 0xf81f, 0xffff, 0xffff, 0xf81f, 0]);
  assert.equal(draw(new Image(heroData), ColorMode.rgb565), DRAWN);
});

test("an indexed array has rows of whole bytes, and draws as an Image", async () => {
  const { heroData } = exportsOf(await converted("index", "hero.ts"));
  assert.equal([...heroData], [3, 1, 2, 0, 2, 15, 1, 0x0f, 0x70, 0x7f, 0x00]);
  assert.equal(draw(new Image(heroData), ColorMode.index), DRAWN);
});

test("an imported sheet draws the same, in both modes", async () => {
  const attributes = 'with { frame: "3x1", frameLoop: "2", transparent: "#ff00ff" }';
  const { default: hero } = await importAsset("HERO.PNG", { "HERO.PNG": SHEET }, attributes);
  assert.equal([hero.frames, hero.frame_looping], [2, 2]);
  assert.equal(draw(hero, ColorMode.rgb565), DRAWN);
  assert.equal(draw(hero, ColorMode.index), DRAWN);
});

test("an import's mistake is shown at its line", async () => {
  const message = await refusal(importAsset("a.png", { "a.png": SHEET }, 'with { frames: "2" }'));
  assert.match(message, /cart\.ts:1:\d+: Cannot import .*a\.png\. A picture takes frame, frameLoop, transparent/);
});

testWith("g++")("the C++ compiles without a warning, under awkward names too", async () => {
  const names = { tft: "1 héro #.png", display: "class.png", index: "日本.png" };
  for (const [target, name] of Object.entries(names)) {
    writeFileSync(join(folder, name), SHEET);
    await converted(target, `${target}.h`, name);
  }
  await convert(join(folder, "hero.png"), { palette: "own", output: join(folder, "own.h") });
  const includes = [...Object.keys(names), "own"].map((target) => `#include "${target}.h"\n`);
  const check = 'static_assert(sizeof image1HeroData == 12 && sizeof classData == 24 && sizeof imageData == 11, "");';
  writeFileSync(join(folder, "main.cpp"), `${includes.join("")}${check}\n`);
  assert.not.throws(() =>
    execFileSync("g++", ["-std=c++11", "-Wall", "-Werror", "-fsyntax-only", "main.cpp"], { cwd: folder }),
  );
});

test("any file name gives one valid identifier, and stays inside its comment", () => {
  const names = fc.string({ unit: fc.constantFrom(...'aZ9_$ .-é日\n\r\u2028*\\"`') });
  const property = fc.property(names, (name) => {
    const source = new GeneratedSource(name, "a test", "ts");
    source.array("Data", { values: Uint8Array.of(7) });
    const [[identifier, data], ...others] = Object.entries(exportsOf(source.text));
    return /^[a-z][a-zA-Z\d]*Data$/.test(identifier) && data[0] === 7 && others.length === 0;
  });
  fc.assert(property, { seed: 1 });
});

test("what an array cannot hold, or an output over a picture, is refused", async () => {
  const attempt = (options: object) =>
    refusal(convert(join(folder, "wide.png"), { for: "index", frameLoop: 0, ...options }));
  assert.match(await attempt({}), /wide\.png\. An indexed frame has up to 255 pixels a side, not 256x1/);
  assert.match(await attempt({ frame: "16" }), /written like 16x16/);
  assert.match(await attempt({ output: join(folder, "wide.png") }), /writes source code/);
});

test("an option that does not apply to the file is refused", async () => {
  const attempt = (options: object) => refusal(convert(join(folder, "hero.png"), options));
  assert.match(await attempt({ sampleRate: 8000 }), /--sample-rate does not apply to a picture/);
  assert.match(await attempt({ for: "tft", palette: "own" }), /--palette goes with --for index/);
});

test("an array that is larger than the console's flash gets a warning", async () => {
  const stderrFor = async (height: number) =>
    (await runConvert(["a.png", "-o", "a.h"], { "a.png": await png(320, height, () => 0xff) })).stderr;
  assert.is(await stderrFor(383), "");
  assert.match(await stderrFor(384), /a\.png: It takes 245,772 bytes, and a console has 245,760 of flash/);
});

const POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 412\n";
for (const name of ["a.png", "a.aseprite", "a.ogg", "a.bdf", "a.gpl", "a.tmx", "a.json"]) {
  test(`a Git LFS pointer in place of ${name} is named as one`, async () => {
    assert.match(await refusal(importAsset(name, { [name]: POINTER })), /is a Git LFS pointer.*git lfs pull/);
  });
}

for (const [name, advice] of Object.entries({
  "a.ldtk": /Save as Tiled TMX files/,
  "a.csv": /Import a map as its \.tmx.*type: "text"/,
  "a.ttf": /as BDF or BMFont/,
  "a.xyz": /Besides code, a cart imports \.png/,
})) {
  test(`importing ${name} gets advice`, async () =>
    assert.match(await refusal(importAsset(name, { [name]: "1" })), advice));
}

test("any file can be imported as text", async () => {
  assert.is((await importAsset("a.csv", { "a.csv": "1,2" }, 'with { type: "text" }')).default, "1,2");
});

test("an input script in UTF-16 is refused with the cause", async () => {
  const cwd = scratch({ "play.txt": Buffer.from("\ufeff10:a", "utf16le") });
  const { status, stderr } = await gbmeta(["run", "hello", "--frames", "1", "--input", "@play.txt"], { cwd });
  assert.is(status, 2);
  assert.match(stderr, /play\.txt: it is UTF-16.*Save it as UTF-8/);
});

test("a shipped cart's assets have every byte of an unshipped one's", async () => {
  const files = {
    "a.png": await png(256, 1, (x) => ((x * 0x01030700) | x) >>> 0),
    "cart.ts": 'import a from "./a.png"; export const loop = () => console.log(a._buffer, a.surface.alpha);',
  };
  const location = locateGame(scratch(files));
  const printed = [];
  for (const minify of [false, true]) {
    openCart((await bundleCart(location, { minify })).bundle)
      .start({ onPrint: (text) => printed.push(text) })
      .step(0);
  }
  assert.match(printed[0], ",254,255]");
  assert.is(printed[1], printed[0]);
});

test.run();
