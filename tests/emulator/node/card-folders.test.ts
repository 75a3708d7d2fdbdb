import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openFolderCard, readCardFolders, writeSaveDir } from "../../../emulator/node/saves/card-folders.ts";
import { asText, cardFiles } from "../../helpers/card.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

const contents = (saveDir: string) => asText(readCardFolders({ saveDir }));
const listing = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();

test("saves lie over the sd folder, in any letter case", () => {
  const sd = scratch({ "Pong/SAVE.SAV": "old", "Pong/a.bmp": "art", ".git/HEAD": "", "Pong/._a.bmp": "" });
  const saveDir = scratch({ "pong/save.sav": "new", "pong/.save.sav.12-0.tmp": "a draft, left by a kill" });
  assert.equal(asText(readCardFolders({ sd, saveDir })), { "pong/save.sav": "new", "Pong/a.bmp": "art" });
});

test("a tree is refused at its limit of names, even of those that are passed over", () => {
  const sd = scratch(Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`litter/._${index}`, ""])));
  for (let link = 0; link < 100; link++) symlinkSync(join(sd, "litter"), join(sd, `${link}`), "junction");
  assert.throws(() => readCardFolders({ sd }), /more than 20,000 files and folders/);
});

test("a file is written where it already lies in another case", () => {
  const saveDir = scratch({ "pong/save.sav": "old" });
  writeSaveDir(saveDir, cardFiles({ "PONG/SAVE.SAV": "new", "Pong/REC/a": "a", "pong/rec/b": "b" }));
  assert.equal(contents(saveDir), { "pong/save.sav": "new", "pong/REC/a": "a", "pong/REC/b": "b" });
});

test("a deleted file stays deleted until it is written again", () => {
  const sd = scratch({ "Pong/a": "source" });
  const saveDir = scratch({ "Pong/A": "saved" });
  writeSaveDir(saveDir, new Map([["Pong/a", null]]));
  assert.equal(listing(saveDir), [".gbmeta-deleted"]);
  assert.equal(asText(readCardFolders({ sd, saveDir })), { "Pong/a": null });
  writeSaveDir(saveDir, cardFiles({ "Pong/a": "again" }));
  assert.equal(asText(readCardFolders({ sd, saveDir })), { "Pong/a": "again" });
});

test("the list of deleted files is read as an editor may save it", () => {
  assert.equal(contents(scratch({ ".gbmeta-deleted": "\ufeffa \r\n\r\nb/c" })), { a: null, "b/c": null });
});

test("a file can become a folder, and a folder a file", () => {
  const saveDir = scratch({ a: "file", "b/c/d": "in a folder" });
  writeSaveDir(saveDir, new Map([["a", null], ["b/c/d", null], ...cardFiles({ "a/x": "x", b: "b" })]));
  assert.equal(contents(saveDir), { a: null, "b/c/d": null, "a/x": "x", b: "b" });
});

test("a game cannot write outside the save folder, or into a repository there", () => {
  const folder = scratch();
  const paths = ["../x", "a/../../x", "/x", "..\\x", ".git/hooks/pre-commit", ".gbmeta-deleted", "ok"];
  writeSaveDir(join(folder, "saves"), new Map(paths.map((path) => [path, new Uint8Array(1)])));
  assert.equal(listing(folder), ["saves", join("saves", "ok")]);
});

test("a file that cannot be written costs no other file, and nothing is deleted", () => {
  const saveDir = scratch({ old: "kept" });
  const changes = new Map([["old", null], ...cardFiles({ ["é".repeat(200)]: "too long a name", good: "new" })]);
  assert.throws(() => writeSaveDir(saveDir, changes), /Cannot write/);
  assert.equal(contents(saveDir), { old: "kept", good: "new" });
});

test("links are followed inside a folder, and refused if they leave it", () => {
  const sd = scratch({ "a/file": "text" });
  symlinkSync("a", join(sd, "b"));
  symlinkSync("..", join(sd, "a", "loop"));
  symlinkSync("nothing", join(sd, "broken"));
  assert.equal(asText(readCardFolders({ sd })), { "a/file": "text", "b/file": "text" });
  symlinkSync(scratch(), join(sd, "out"));
  assert.throws(() => readCardFolders({ sd }), /out is a link that leads out/);
});

test("a save folder may not overlap the game's folder or the sd folder", () => {
  const parent = scratch({ "Pong/Pong.bin": "" });
  const source = join(parent, "Pong");
  const alias = join(scratch(), "alias");
  symlinkSync(source, alias);
  for (const saveDir of [source, join(source, "new", "saves"), parent, join(alias, "saves")]) {
    assert.throws(() => openFolderCard({ saveDir }, source), /overlaps/);
    assert.throws(() => openFolderCard({ saveDir, sd: source }, scratch()), /overlaps/);
  }
  assert.equal(listing(source), ["Pong.bin"]);
  mkdirSync(`${source} saves`);
  assert.ok(openFolderCard({ saveDir: `${source} saves` }, source).keep);
});

test("a cart's save survives a crash and a restart with --save-dir, and --sd only reads it", async () => {
  const cwd = scratch({
    "count.ts": `export function loop(gb) {
      gb.save.set(0, gb.save.get(0) + 1);
      console.log("count", gb.save.get(0));
      if (gb.save.get(0) === 1) throw new Error("crash");
    }`,
  });
  const run = (option: string) => gbmeta(["run", "count.ts", "--frames", "1", option, "my saves"], { cwd });
  assert.is((await run("--save-dir")).status, 1);
  assert.is((await run("--sd")).stderr, "count 2\n");
  assert.is((await run("--save-dir")).stderr, "count 2\n");
});

test.run();
