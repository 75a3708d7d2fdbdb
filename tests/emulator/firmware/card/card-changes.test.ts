import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { FatReader } from "../../../../emulator/firmware/card/fat-reader.ts";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import { layOutFiles } from "../../../../emulator/formats/card-layout.ts";
import { asText, cardFiles, mount, readSector, writeSector } from "../../../helpers/card.ts";

const OLD_SAVE = "o".repeat(1024);

/** A card whose root holds SAVE.SAV: a long-name slot, then the entry at byte 32, then its data in cluster 2. */
function cardWithSave(files = cardFiles({ "SAVE.SAV": OLD_SAVE })) {
  const card = new SdCard(files);
  const edit = (sector: number, change: (bytes: Buffer) => unknown) => {
    const bytes = readSector(card, sector);
    change(bytes);
    writeSector(card, sector, bytes);
  };
  return { card, edit, ...mount(card), changes: () => asText(card.readChanges()) };
}

type Card = ReturnType<typeof cardWithSave>;
const rename = (name: string) => (c: Card) => c.edit(c.root, (root) => root.write(`${name}\0`, 1, "utf16le"));

for (const [what, damage] of [
  ["a chain that loops", (c: Card) => c.edit(c.fat, (fat) => fat.writeUInt16LE(2, 4))],
  ["a chain that leaves the card", (c: Card) => c.edit(c.fat, (fat) => fat.writeUInt16LE(0xfff0, 4))],
  ["a size of 4 GB", (c: Card) => c.edit(c.root, (root) => root.writeUInt32LE(0xffffffff, 32 + 28))],
  ["the name ..", rename("..")],
  ["the name ../x", rename("../x")],
  ["the name ..\\x", rename("..\\x")],
  ["the name C:x", rename("C:x")],
] as const) {
  test(`${what} neither writes nor deletes a file`, () => {
    const subject = cardWithSave();
    damage(subject);
    assert.equal(subject.changes(), {});
  });
}

test("any garbage in the tables gives safe paths and bounded sizes", () => {
  const byte = fc.oneof(fc.nat(255), fc.nat(8), fc.constantFrom(0x0f, 0x10, 0x2e, 0x2f, 0x41, 0x5c, 0xe5, 0xff));
  const pokes = fc.array(fc.tuple(fc.nat(3), fc.nat(255), byte, fc.boolean()), { size: "medium" });
  const files = cardFiles({ "A/B/long file name.txt": "b", "A/c.txt": "c".repeat(40_000), "SAVE.SAV": "d" });
  const property = fc.property(pokes, (list) => {
    const { card, edit, fat, root, cluster } = cardWithSave(files);
    const follower = card.follow();
    for (const [place, offset, value, endsFrame] of list) {
      edit([fat, root, cluster(2), cluster(3)][place], (bytes) =>
        bytes.writeUInt8(value, place ? offset : offset % 16),
      );
      if (endsFrame) card.endFrame(600, true);
    }
    for (const [path, bytes] of [...card.readChanges(), ...follower.take()]) {
      assert.not.match(path.replace(/\/$/, ""), /(^|\/)\.{0,2}(\/|$)|[\\:\0]/);
      assert.ok((bytes?.length ?? 0) <= 6 * 32_768);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 300 });
});

test("the order in which files are given does not change the card", () => {
  const files = [...cardFiles({ "b/x": "1", a: "2", "B/w": "3" })];
  const [one, other] = [files, files.toReversed()].map((list) => cardWithSave(new Map(list)));
  for (const sector of [one.fat, one.root, one.cluster(3)]) {
    assert.ok(readSector(one.card, sector).equals(readSector(other.card, sector)));
  }
});

test("the root is small enough for SdFat, which keeps its size in 16 bits", () => {
  const { root, cluster } = cardWithSave();
  assert.ok((cluster(2) - root) * 512 <= 0xffff);
});

test("a root with more entries than it can hold is refused", () => {
  const files = new Map(Array.from({ length: 1000 }, (_, index) => [`${index}`, new Uint8Array()]));
  assert.throws(() => new SdCard(files), /folder \/ has too many files/);
});

for (const [what, folder, given, placed] of [
  ["go in the folder that the game makes", "PONG", ["a.bmp"], ["PONG/a.bmp"]],
  ["appear at the root too if they are in folders", "PONG", ["music/a"], ["PONG/music/a", "MUSIC/a"]],
  ["stay at the root if the game makes no folder", "", ["a.bmp"], ["a.bmp"]],
  ["stay at the root beside a loader", "PONG", ["LOADER.BIN", "a/a.bin"], ["LOADER.BIN", "a/a.bin"]],
] as const) {
  test(`a game's files ${what}`, () => {
    const card = new SdCard(layOutFiles(new Map(given.map((path) => [path, new Uint8Array()])), folder));
    const paths = [...new FatReader((sector) => readSector(card, sector)).entries.values()]
      .map(({ path }) => path)
      .filter((path) => !path.endsWith("/"));
    assert.equal(paths.sort(), [...placed].sort());
  });
}

test.run();
