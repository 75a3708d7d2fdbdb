import fs, { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readCardFolders } from "../../../../emulator/node/saves/card-folders.ts";
import { claimFolder } from "../../../../emulator/node/saves/claim-folder.ts";
import { SaveFolder } from "../../../../emulator/node/saves/save-folder.ts";
import { asText, cardFiles } from "../../../helpers/card.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

const contents = (saveDir: string) => asText(new SaveFolder(saveDir).open());

function writeSaveDir(saveDir: string, changes: Map<string, Uint8Array | null>) {
  const folder = new SaveFolder(saveDir);
  folder.open();
  const { error } = folder.write([...changes]);
  if (error) throw error;
}

const listing = (folder: string) => readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();

test("litter is no part of a card, and the drafts that a kill left are removed", () => {
  const sd = scratch({ "Pong/a.bmp": "art", ".git/HEAD": "", "Pong/._a.bmp": "", "Empty/.gbmeta-folder": "" });
  assert.equal(asText(readCardFolders({ sd })), { "Empty/": "", "Pong/a.bmp": "art" });
  const saveDir = scratch({ "pong/save.sav": "new", "pong/.save.sav.12-0.tmp": "a draft" });
  assert.equal(contents(saveDir), { "pong/save.sav": "new" });
  assert.equal(listing(saveDir), ["pong", join("pong", "save.sav")]);
});

test("a name of 250 characters is saved", () => {
  const saveDir = scratch();
  writeSaveDir(saveDir, cardFiles({ ["n".repeat(250)]: "kept" }));
  assert.equal(contents(saveDir), { ["n".repeat(250)]: "kept" });
});

/** Runs `work` while the first `count` calls of a function of node:fs fail. */
function whileRefused(name: "renameSync", count: number, code: string, work: () => void) {
  const real = fs[name];
  let calls = 0;
  fs[name] = (...values) => {
    if (++calls <= count) throw Object.assign(new Error("refused"), { code });
    return real(...values);
  };
  syncBuiltinESMExports();
  try {
    work();
  } finally {
    fs[name] = real;
    syncBuiltinESMExports();
  }
}

test("a rename that is refused for a moment is tried again", () => {
  const saveDir = scratch({ save: "old" });
  whileRefused("renameSync", 3, "EPERM", () => writeSaveDir(saveDir, cardFiles({ save: "new" })));
  assert.equal(contents(saveDir), { save: "new" });
});

test("a rename that is refused for good loses neither file, and says where the new one is", () => {
  const saveDir = scratch({ save: "old" });
  const write = () => writeSaveDir(saveDir, cardFiles({ save: "new" }));
  whileRefused("renameSync", 99, "EBUSY", () => assert.throws(write, /The new file is .*\.save\.\d+-0\.tmp/));
  assert.equal(
    listing(saveDir).map((name) => readFileSync(join(saveDir, name), "utf8")),
    ["new", "old"],
  );
});

test("a patch that is cut short is finished by the next run", () => {
  const saveDir = scratch({ big: "aaaaaaaa" });
  const patch = {
    size: 7,
    parts: new Map([
      [0, Buffer.from("b")],
      [5, Buffer.from("cc")],
    ]),
  };
  const folder = new SaveFolder(saveDir);
  const { writeSync } = fs;
  // Only the patch's own writes name a position.
  fs.writeSync = (...values) => (values[4] === 5 ? assert.unreachable() : writeSync(...values));
  syncBuiltinESMExports();
  assert.ok(folder.write([["big", patch]]).error);
  fs.writeSync = writeSync;
  syncBuiltinESMExports();
  assert.is(readFileSync(join(saveDir, "big"), "utf8"), "baaaaaaa");
  assert.equal([contents(saveDir), listing(saveDir)], [{ big: "baaaacc" }, ["big"]]);
});

test("an empty folder is kept until the game removes it", () => {
  const saveDir = scratch({ "Pong/old": "" });
  writeSaveDir(saveDir, new Map([["Pong/old", null], ...cardFiles({ "Slots/a/": "" })]));
  assert.equal(contents(saveDir), { "Pong/old": null, "Pong/": "", "Slots/a/": "" });
  writeSaveDir(
    saveDir,
    new Map([
      ["Slots/", null],
      ["Slots/a/", null],
    ]),
  );
  assert.equal(listing(saveDir), [".gbmeta-deleted", "Pong"]);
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
  const saveDir = scratch({ "Pong/A": "saved" });
  writeSaveDir(saveDir, new Map([["Pong/a", null]]));
  assert.equal(listing(saveDir), [".gbmeta-deleted", "Pong"]);
  assert.equal(contents(saveDir), { "Pong/a": null, "Pong/": "" });
  writeSaveDir(saveDir, cardFiles({ "Pong/a": "again" }));
  assert.equal(contents(saveDir), { "Pong/a": "again" });
});

test("the list of deleted files is read as an editor may save it", () => {
  assert.equal(contents(scratch({ ".gbmeta-deleted": "\ufeffa \r\n\r\nb/c" })), { a: null, "b/c": null });
});

test("a file can become a folder, and a folder a file", () => {
  const saveDir = scratch({ a: "file", "b/c/d": "in a folder" });
  writeSaveDir(
    saveDir,
    new Map([["a", null], ["b/c/d", null], ["b/c/", null], ["b/", null], ...cardFiles({ "a/x": "x", b: "b" })]),
  );
  assert.equal(contents(saveDir), { a: null, "b/c/d": null, "b/c/": null, "b/": null, "a/x": "x", b: "b" });
});

test("a game cannot write outside the save folder, or into a repository there", () => {
  const folder = scratch();
  mkdirSync(join(folder, "saves"));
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

test("a save folder may not overlap the game's folder or the sd folder", async () => {
  const parent = scratch({ "Pong/Pong.bin": "" });
  const source = join(parent, "Pong");
  const alias = join(scratch(), "alias");
  symlinkSync(source, alias);
  for (const saveDir of [source, join(source, "new", "saves"), parent, join(alias, "saves")]) {
    assert.match(await claimFolder(saveDir, [source], () => {}).catch(String), /overlaps/);
  }
  assert.equal(listing(source), ["Pong.bin"]);
  mkdirSync(`${source} saves`);
  await (await claimFolder(`${source} saves`, [source], () => {}))();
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
