import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { applyWrite } from "../../../../emulator/board/card.ts";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import { cardFiles, mount, readSector, writeSector } from "../../../helpers/card.ts";

const FRAME_MS = 40;
const ENTRY = 32;

/** A game's hands on one file in the root, whose entry follows its long name, and whose data starts in cluster 2. */
function openFile(sectors: number, name = "world.dat") {
  const card = new SdCard(cardFiles({ [name]: "a".repeat(sectors * 512) }));
  const { root, fat, cluster } = mount(card);
  const follower = card.follow();
  const edit = (sector: number, change: (bytes: Buffer) => unknown) => {
    const bytes = readSector(card, sector);
    change(bytes);
    writeSector(card, sector, bytes);
  };
  const firstByte = readSector(card, root)[ENTRY];
  const told: (string | null)[] = [];
  const hands = {
    card,
    follower,
    /** Each version told so far, with a letter for each sector. */
    told,
    fill: (index: number, letter: string) => writeSector(card, cluster(2) + index, Buffer.alloc(512, letter)),
    poke: (index: number, letter: string) => edit(cluster(2) + index, (data) => data.write(letter)),
    /** As a log does that is never flushed: no folder lists these sectors. */
    spill: (index: number) => writeSector(card, cluster(9) + index, Buffer.alloc(512, "x")),
    close(size: number) {
      edit(fat, (links) => links.readUInt16LE(4) || links.writeUInt16LE(0xffff, 4));
      edit(root, (entries) => {
        entries[ENTRY] = firstByte;
        entries.writeUInt16LE(2, ENTRY + 26);
        entries.writeUInt32LE(size * 512, ENTRY + 28);
      });
    },
    truncate() {
      edit(fat, (links) => links.writeUInt16LE(0, 4));
      edit(root, (entries) => entries.fill(0, ENTRY + 26, ENTRY + 32));
    },
    remove() {
      edit(fat, (links) => links.writeUInt16LE(0, 4));
      edit(root, (entries) => entries.writeUInt8(0xe5, ENTRY));
    },
    frames(count = 1, turnIsOver = true) {
      for (let frame = 0; frame < count; frame++) card.endFrame(FRAME_MS, turnIsOver);
      for (const [, bytes] of follower.take()) {
        told.push(bytes && Buffer.from(bytes.filter((_, offset) => offset % 512 === 0)).toString());
      }
    },
  };
  return hands;
}

type Hands = ReturnType<typeof openFile>;

/** The ways in which drivers replace a file. Each yields where a game might wait for its next frame. */
const REWRITES = {
  *"in place"(file: Hands, letter: string, size: number) {
    for (let index = 0; index < size; index++) yield file.fill(index, letter);
  },
  *"with the old size listed until it is closed"(file: Hands, letter: string, size: number) {
    yield* REWRITES["in place"](file, letter, size);
    yield file.close(size);
  },
  *"after truncating it"(file: Hands, letter: string, size: number) {
    yield file.truncate();
    yield* REWRITES["with the old size listed until it is closed"](file, letter, size);
  },
  *"after removing it"(file: Hands, letter: string, size: number) {
    yield file.remove();
    yield* REWRITES["with the old size listed until it is closed"](file, letter, size);
  },
  *"with a flush after each sector"(file: Hands, letter: string, size: number) {
    file.truncate();
    for (let index = 0; index < size; index++) {
      file.fill(index, letter);
      yield file.close(index + 1);
    }
  },
};

for (const [how, rewrite] of Object.entries(REWRITES)) {
  test(`a file that is rewritten ${how} is only ever told whole`, () => {
    const size = how === "in place" ? fc.constant(6) : fc.integer({ min: 2, max: 12 });
    const property = fc.property(size, fc.array(fc.nat(8), { minLength: 14, maxLength: 14 }), (sectors, pauses) => {
      const file = openFile(6);
      for (const _ of rewrite(file, "b", sectors)) file.frames(pauses.pop());
      file.frames(14);
      assert.equal(file.told, ["b".repeat(sectors)]);
    });
    fc.assert(property, { seed: 12, numRuns: 25 });
  });

  test(`a file that is rewritten ${how} without rest is never a second out of date`, () => {
    const file = openFile(6);
    const letters = "bcdefghijklm";
    for (const [pass, letter] of [...letters].entries()) {
      for (const _ of rewrite(file, letter, 6)) file.frames();
      // A pass takes at most 320 ms.
      assert.ok(pass - letters.indexOf(file.told.at(-1)?.[0] ?? "a") <= 3);
    }
    for (const version of file.told) assert.match(version, /^(.)\1{5}$/);
  });

  test(`a run that ends while a file is rewritten ${how} leaves the old one`, () => {
    const file = openFile(6);
    let turn = 0;
    for (const _ of rewrite(file, "b", 6)) {
      file.frames();
      if (++turn === 3) file.follower.seal();
    }
    file.frames(14);
    assert.match(file.told.join(), /^(bbbbbb)?$/);
  });
}

test("a change in the run's last frame is kept as it was then, though the game goes on to make more", () => {
  const file = openFile(3);
  file.poke(0, "b");
  file.frames();
  file.follower.seal();
  for (const letter of "cde") {
    file.poke(0, letter);
    file.frames();
  }
  assert.equal([file.told, file.follower.isAtRest], [["baa"], true]);
});

test("a save of the official library is told as its turn ends, but not when time cuts the turn short", () => {
  const file = openFile(3, "SETTINGS.SAV");
  file.poke(0, "GBMS");
  file.frames(1, false);
  assert.equal(file.told, []);
  file.poke(1, "b");
  file.frames();
  assert.equal(file.told, ["Gba"]);
});

test("a .SAV in a format of the game's own may be rewritten over several frames", () => {
  const file = openFile(3, "SLOT.SAV");
  for (const _ of REWRITES["in place"](file, "b", 3)) file.frames();
  file.frames(14);
  assert.equal(file.told, ["bbb"]);
});

test("a save is told while another file stays open and grows", () => {
  const file = openFile(1);
  file.poke(0, "b");
  for (let frame = 0; frame < 14; frame++) {
    file.spill(frame);
    file.frames();
  }
  assert.equal(file.told, ["b"]);
});

test("a file that is shorter with each rewrite is told though it never rests", () => {
  const file = openFile(40);
  for (let size = 39; size > 10; size--) {
    Array.from(REWRITES["with the old size listed until it is closed"](file, "bc"[size % 2], size));
    file.frames();
  }
  assert.is(file.told.length, 2);
  for (const version of file.told) assert.match(version, /^(b+|c+)$/);
});

test("a file that is deleted or emptied is told so after half a second", () => {
  for (const [change, result] of [
    ["remove", null],
    ["truncate", ""],
  ] as const) {
    const file = openFile(2);
    file[change]();
    file.frames(12);
    assert.equal(file.told, []);
    file.frames(2);
    assert.equal(file.told, [result]);
  }
});

test("writing what a file holds already tells nothing", () => {
  const file = openFile(2);
  file.fill(0, "a");
  file.frames(14);
  assert.equal(file.told, []);
});

test("a follower that comes late is told of earlier changes with the first new write", () => {
  const file = openFile(2);
  file.fill(0, "b");
  const late = file.card.follow();
  file.frames(14);
  assert.equal(late.take(), []);
  file.fill(1, "a");
  file.frames(14);
  assert.equal(late.take(), [["world.dat", new TextEncoder().encode("b".repeat(512) + "a".repeat(512))]]);
});

test("a large file is told whole once, and then only by the clusters that change", () => {
  const sectors = 2048;
  const file = openFile(sectors);
  const expected = Buffer.alloc(sectors * 512, "a");
  let stored: Uint8Array | null = null;
  const sizes = [5, 700, 2047].map((index) => {
    file.poke(index, "z");
    expected.write("z", index * 512);
    for (let frame = 0; frame < 14; frame++) file.card.endFrame(FRAME_MS, true);
    const [[, contents]] = file.follower.take();
    stored = applyWrite(stored, contents);
    assert.ok(expected.equals(stored));
    return contents.length ?? [...contents.parts.values()].reduce((sum, part) => sum + part.length, 0);
  });
  assert.equal(sizes, [sectors * 512, 32_768, 32_768]);
});

test.run();
