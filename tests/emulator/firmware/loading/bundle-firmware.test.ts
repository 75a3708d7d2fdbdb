import { readFileSync } from "node:fs";
import fc from "fast-check";
import { gzipSync, type Zippable, zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../../emulator/board/errors.ts";
import { bundleFile } from "../../../../emulator/firmware/loading/bundle-firmware.ts";
import { asText } from "../../../helpers/card.ts";

const GAME = new Uint8Array(readFileSync(new URL("../../../firmware/demo.bin", import.meta.url)));
const WITH_BOOTLOADER = Buffer.concat([Buffer.concat([Buffer.from("fc7f00200d060000", "hex")], 0x4000), GAME]);
const text = (contents: string) => new TextEncoder().encode(contents);
const ART = text("art ".repeat(50));

const zip = (files: Zippable) => Buffer.from(zipSync(files, { mtime: "2020-01-01" }));

/** A zip of the game and one file, with a field of the file's directory entry changed. */
function forgedZip(forge: (entry: Buffer) => unknown, contents = ART) {
  const bytes = zip({ "game.bin": GAME, "art.bmp": contents });
  forge(bytes.subarray(bytes.lastIndexOf("PK\x01\x02")));
  return bytes;
}

function assertRefused(bytes: Uint8Array, message: RegExp) {
  assert.throws(
    () => bundleFile("my game.bin", bytes),
    (error: Error) => error instanceof InputError && message.test(error.message) && /my game\.bin/.test(error.message),
  );
}

test("a bare .bin has an empty card", () => {
  assert.equal(bundleFile("games/Pong.BIN", GAME), { kind: "firmware", name: "Pong", image: GAME, files: new Map() });
});

test("an image with a bootloader gives the game that follows it", () => {
  assert.ok(Buffer.from(GAME).equals(bundleFile("Pong.with_bootloader.bin", WITH_BOOTLOADER).image));
});

test("a game may fill the flash, and no more", () => {
  assert.is(bundleFile("full.bin", Buffer.concat([GAME], 245_760)).image.length, 245_760);
  assertRefused(Buffer.concat([GAME], 245_761), /too large: 245,761 bytes.* 245,760/);
});

for (const [what, bytes, message] of [
  ["an empty file", new Uint8Array(), /is empty/],
  ["a large file", new Uint8Array(300_000), /too large/],
  ["an AVR .hex", text(":100000000C9434000C9446000C9446000C9446006A\r\n"), /HEX.*older Gamebuino.*AVR/],
  ["a .hex with a byte-order mark", text("\ufeff:100000000c9434000c9446000c94\n"), /HEX/],
  ["a UF2", text("UF2\nWQ]"), /UF2/],
  ["a RAR archive", text("Rar!\x1a\x07"), /not a zip/],
  ["a gzip archive", gzipSync(GAME), /not a zip/],
  ["a PNG", Buffer.from("89504e470d0a1a0a", "hex"), /picture/],
  ["a Git LFS pointer", text("version https://git-lfs.github.com/spec/v1\n"), /git lfs pull/],
  ["a web page", text("\n\n<!DOCTYPE html>"), /web page/],
  ["a sketch", text("#include <Gamebuino-Meta.h>\r\n"), /compile it/],
  ["a program for address 0", WITH_BOOTLOADER.subarray(0, 0x4000), /vector table/],
  ["a zip with no game", zip({ "Pong.ino": ART }), /no \.bin/],
  ["an empty zip", zip({}), /no \.bin/],
  ["a zip with a .hex", zip({ "PONG.HEX": text(":100000000C943400") }), /^PONG\.HEX in .*AVR/],
  ["a zip with two games", zip({ "b/b.bin": GAME, "a.bin": GAME }), /several games.*unpack it.*\n {2}a\.bin\n {2}b$/],
  ["a zip with a game beside a loader", zip({ "loader.bin": GAME, "a.bin": GAME }), /several/],
  ["a zip with names that differ by case", zip({ "a.bin": GAME, x: ART, X: GAME }), /x and X/],
  ["a zip with ..", zip({ "a.bin": GAME, "a/../../x": ART }), /leads out/],
  ["a zip with ..\\", zip({ "a.bin": GAME, "..\\x": ART }), /leads out/],
  ["a zip with an absolute path", zip({ "a.bin": GAME, "/x": ART }), /leads out/],
  ["a zip with a drive", zip({ "a.bin": GAME, "C:\\x": ART }), /leads out/],
  ["a zip with a link", zip({ "a.bin": GAME, x: [text("a.bin"), { os: 3, attrs: 0o120777 << 16 }] }), /link/],
  ["an encrypted zip", forgedZip((entry) => entry.writeUInt8(1, 8)), /encrypted/],
  ["a zip packed by LZMA", forgedZip((entry) => entry.writeUInt8(14, 10)), /deflate/],
  ["a zip that expands to 2 GiB", forgedZip((entry) => entry.writeUInt32LE(2 ** 31, 24)), /2049 MiB.* 256 MiB/],
  ["a zip that hides its size", forgedZip((entry) => entry.writeUInt32LE(9, 24), new Uint8Array(1e5)), /damaged/],
  ["a zip with a wrong checksum", forgedZip((entry) => entry.writeUInt32LE(0, 16)), /damaged/],
  ["half a zip", zip({ "a.bin": GAME }).subarray(0, 1000), /incomplete/],
] as const) {
  test(`${what} is refused with a message that says so`, () => assertRefused(bytes, message));
}

for (const [what, files] of [
  ["no top folder", { "Pong.bin": GAME, "art/a.bmp": ART }],
  ["a top folder", { "My Pong": { "Pong.BIN": GAME, art: { "a.bmp": ART } } }],
  ["no compression", { "./Pong.bin": [GAME, { level: 0 }], "./art/a.bmp": [ART, { level: 0 }] }],
  ["a project around it", { "p/README.md": ART, "p/out/Pong.bin": GAME, "p/out/art/a.bmp": ART }],
  ["the litter of macOS", { "P/Pong.bin": GAME, "P/art/a.bmp": ART, "P/.DS_Store": ART, "__MACOSX/P/._Pong.bin": ART }],
  ["the habits of Windows", { "P\\": {}, "P\\Pong.bin": GAME, "p\\art\\a.bmp": ART, "P\\Thumbs.db": ART }],
  ["a copy with a bootloader", { "Pong.bin": GAME, "Pong.With_Bootloader.bin": WITH_BOOTLOADER, "art/a.bmp": ART }],
  ["tools' folders", { "Pong.bin": GAME, "art/a.bmp": ART, ".git/x.bin": GAME, "node_modules/y.bin": GAME }],
  ["tests", { "Pong.bin": GAME, "art/a.bmp": ART, "t.scenario.json": ART, "t.snapshots/1.png": ART, "t.sd/x": ART }],
] as [string, Zippable][]) {
  test(`a zip with ${what} gives the game and its files`, () => {
    const bundle = bundleFile("x.zip", zip(files));
    assert.equal([bundle.name, bundle.image, bundle.files], ["Pong", GAME, new Map([["art/a.bmp", ART]])]);
  });
}

test("a .bin of data is not taken for a second game", () => {
  const { name, files } = bundleFile("x.zip", zip({ "level.bin": text("level"), "Pong.bin": GAME }));
  assert.equal([name, asText(files)], ["Pong", { "level.bin": "level" }]);
});

test("a whole card gives its loader, and keeps every game", () => {
  const { name, files } = bundleFile("x.zip", zip({ SD: { "LOADER.BIN": GAME, A: { "a.bin": GAME }, "b.bin": GAME } }));
  assert.equal([name, ...files.keys()], ["LOADER", "LOADER.BIN", "A/a.bin", "b.bin"]);
});

test("a zip with any bytes changed is refused or gives the same contents", () => {
  const good = zip({ "P/Pong.bin": GAME.subarray(0, 64), "P/a.bmp": ART });
  const property = fc.property(fc.array(fc.tuple(fc.nat(good.length - 1), fc.nat(255)), { maxLength: 4 }), (pokes) => {
    const bytes = Buffer.from(good);
    for (const [offset, byte] of pokes) bytes[offset] = byte;
    try {
      const { image, files } = bundleFile("x.zip", bytes);
      assert.equal(image, GAME.subarray(0, 64));
      for (const contents of files.values()) assert.equal(contents, ART);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

test.run();
