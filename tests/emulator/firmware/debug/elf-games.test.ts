import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { ElfFile } from "../../../../emulator/firmware/debug/elf/elf-file.ts";
import { packBundle } from "../../../../emulator/formats/packed-bundle.ts";
import { packServedBundle, unpackServedBundle } from "../../../../emulator/formats/served-bundle.ts";
import { loadBundle } from "../../../../emulator/node/loading/load-bundle.ts";
import { locateGame } from "../../../../emulator/node/loading/locate-game.ts";
import { readCardFolders } from "../../../../emulator/node/saves/card-folders.ts";
import { bugsProject, elfBytes } from "../../../helpers/bugs.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

const elf = elfBytes();
const bin = new ElfFile("bugs.elf", elf).readImage();
const load = (files: Record<string, string | Uint8Array>, game = ".") => loadBundle(locateGame(game, scratch(files)));
const crash = async (files: Record<string, Uint8Array>, game: string) =>
  (await gbmeta(["run", game, "--frames", "5", "--input", "3:up"], { cwd: scratch(files) })).stderr;

test("a .bin uses the .elf beside it, in any letter case, and the card gets neither", async () => {
  const files = { "Coins.ino.bin": bin, "coins.ino.ELF": elf, "old/other.elf": elf, "level.dat": "1" };
  assert.ok((await load(files, "Coins.ino.bin")).symbols);
  const folder = await load(files);
  assert.ok(folder.symbols);
  assert.equal([...folder.files.keys()], ["level.dat"]);
});

test("a folder with only an .elf plays that", async () => {
  assert.equal((await load({ "bugs.elf": elf })).image, bin);
});

test("a stale .elf is named in a warning, and gives no lines", async () => {
  const output = await crash({ "game.bin": bin, "game.elf": elfBytes("bugs-O2.elf") }, "game.bin");
  assert.match(output, /^warning: game\.elf is stale: it holds another build than game\.bin\./);
  assert.match(output, /^ {4}at 0x00004[\da-f]{3}$/m);
  assert.not.match(output, "bugs.cpp");
});

test("a game whose DWARF is damaged plays on with addresses, and one that is cut short is refused", async () => {
  const damaged = elf.slice();
  new ElfFile("game.elf", damaged).section(".debug_info").bytes.fill(0xff, 300, 2000);
  const output = await crash({ "game.elf": damaged }, "game.elf");
  assert.match(output, /warning: game\.elf is damaged: its \.debug_info .* Build it again\./);
  assert.match(output, /crashed in frame 3.*\n {4}at 0x/);
  assert.match(
    await crash({ "game.elf": elf.slice(0, 9000) }, "game.elf"),
    /^error: game\.elf is damaged: .* cut short/,
  );
});

test("a program for another processor is refused as that", async () => {
  assert.match(await crash({ "game.elf": elf.with(18, 83) }, "game.elf"), /is a program for an AVR/);
});

test("the dev server's page gets the symbols and sources, and a built page none of them", async () => {
  const bundle = await load(bugsProject(), "build/bugs.elf");
  const { symbols, ...plain } = bundle;
  assert.match(symbols.sources.get("bugs.cpp").text, "// null write");
  assert.equal(unpackServedBundle(packServedBundle(bundle)), bundle);
  assert.equal(packBundle(bundle), packBundle(plain));
  const cwd = scratch({ "a/bugs.elf": elf, "b/bugs.bin": bin });
  await Promise.all([
    gbmeta(["build", "a/bugs.elf", "-o", "a.html"], { cwd }),
    gbmeta(["build", "b/bugs.bin", "-o", "b.html"], { cwd }),
  ]);
  assert.ok(readFileSync(join(cwd, "a.html")).equals(readFileSync(join(cwd, "b.html"))));
});

test("no .elf comes onto the card with --sd", () => {
  assert.equal([...readCardFolders({ sd: scratch({ "game.elf": elf, "level.dat": "1" }) }).keys()], ["level.dat"]);
});

test("the script of a built page has none of the debugging tools", () => {
  assert.not.match(
    readFileSync("dist/pages/firmware.js", "utf8"),
    /\.debug_|null pointer|tail call|qSupported|\(waiting/,
  );
});

test.run();
