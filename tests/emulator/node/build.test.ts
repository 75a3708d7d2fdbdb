import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inflateRawSync } from "node:zlib";
import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { unpackBundle } from "../../../emulator/formats/packed-bundle.ts";
import { chores } from "../../helpers/chores.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

/** What `build` says, and the card files that are in its page. */
async function publish(files: Record<string, string | Uint8Array>, ...words: string[]) {
  const cwd = scratch(files);
  const { status, stdout, stderr } = await gbmeta(["build", ...words, "-o", "out.html"], { cwd });
  assert.is(status, 0, stderr);
  const [, packed] = /id="gbmeta-game"[^>]*>([^<]*)/.exec(readFileSync(join(cwd, "out.html"), "utf8"));
  return { stdout, paths: [...unpackBundle(inflateRawSync(Buffer.from(packed, "base64"))).files.keys()] };
}

const SKETCH = {
  "Game/Game.ino": "secret",
  "Game/Game.bin": chores(),
  "Game/plans.txt": "secret",
  "Game/sd/a.wav": "sound",
};
const zipped = zipSync(Object.fromEntries(Object.entries(SKETCH).map(([path, text]) => [path, Buffer.from(text)])));

for (const [what, files, game] of [
  ["a sketch's folder", SKETCH, "Game"],
  ["a zip of one", { "Game.zip": zipped }, "Game.zip"],
  ["a project with a build folder", { "src/main.cpp": "", "build/Game.bin": chores(), "build/out.txt": "secret" }, "."],
] as const) {
  test(`of ${what} only the game is published, with a word on how to add data`, async () => {
    const { stdout, paths } = await publish(files, game);
    assert.equal(paths, []);
    assert.match(stdout, /is a source tree.*--data FOLDER/);
  });
}

test("--data names the files to publish, and they are listed", async () => {
  const { stdout, paths } = await publish(SKETCH, "Game", "--data", "Game/sd");
  assert.equal(paths, ["a.wav"]);
  assert.match(stdout, "1 file:\n  a.wav (5 bytes)\n");
});

test("a game's folder gives its data, but not its notes or earlier pages", async () => {
  const files = { "Game.bin": chores(), "levels/1.txt": "level", "NOTES.txt": "", "README.md": "", "old.html": "" };
  const { stdout, paths } = await publish(files, ".");
  assert.equal(paths, ["levels/1.txt"]);
  assert.match(stdout, "Left out, as not a game's data: NOTES.txt, README.md, old.html");
});

test("a file of an unusual kind is published only if the program names it, or its extension", async () => {
  const image = Buffer.concat([chores(), Buffer.from("\0level%d.sok\0/data/tiles\0")]);
  const others = { "1.sok": "", "data/tiles": "", id_rsa: "secret", "make.py": "secret" };
  assert.equal((await publish({ "Game.bin": image, ...others }, ".")).paths, ["1.sok", "data/tiles"]);
});

test("symbols, backups of the source and a linker's map are not data, but a note's sound and a level's map are", async () => {
  const data = { "sd/1.map": "level", "sd/note-c.wav": "sound" };
  const others = ["Game.elf", "Game.ino~", "#Game.ino#", "main.cpp.orig", "compile_commands.json", "hero.aseprite"];
  const secrets = Object.fromEntries(others.map((name) => [`sd/${name}`, "secret"]));
  const files = { "Game.bin": chores(), ...data, ...secrets, "sd/out.map": "\nLinker script and memory map\n" };
  const { paths } = await publish(files, "Game.bin", "--data", "sd");
  assert.equal(paths, ["1.map", "note-c.wav"]);
});

test("a cart with no loop is not published", async () => {
  const cwd = scratch({ "cart.ts": "export function lopo() {}" });
  const { status, stderr } = await gbmeta(["build", "cart.ts", "-o", "out.html"], { cwd });
  assert.equal([status, /cart\.ts has no loop/.test(stderr), existsSync(join(cwd, "out.html"))], [2, true, false]);
});

test("a folder as the output gets a page in it", async () => {
  const cwd = scratch();
  await gbmeta(["build", "hello", "-o", "newdir/"], { cwd });
  assert.ok(existsSync(join(cwd, "newdir/hello.html")));
});

test.run();
