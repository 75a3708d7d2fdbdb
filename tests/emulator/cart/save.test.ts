import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../emulator/board/errors.ts";
import { CartMachine } from "../../../emulator/cart/cart-machine.ts";
import {
  type Gamebuino,
  LangCode,
  SAVETYPE_BLOB,
  SAVETYPE_INT,
  SETTING_DEFAULTNAME,
  SETTING_LANGUAGE,
  SETTING_VOLUME,
  SETTING_VOLUME_MUTE,
} from "../../../emulator/cart/index.ts";
import { startCart } from "../../helpers/carts.ts";

const PATH = "inline/SAVE.SAV";
/** Three blocks, laid out by hand: the integer -2, nothing, and a blob of four bytes. */
const SMALL = Buffer.from(
  "696e6c69 0300 08000000  80 00 81  feffffff 00000000 00000000  04000000 68690000".replaceAll(" ", ""),
  "hex",
);

function run(
  setup: (gb: Gamebuino) => unknown,
  card?: ReadonlyMap<string, Uint8Array | null>,
  onWarning?: (message: string) => void,
) {
  return startCart({ setup, loop() {} }, { card, onWarning });
}

test("a save is written in the console's layout, in the cart's folder", () => {
  const machine = run(({ save }) => {
    save.config(3, [[2, SAVETYPE_BLOB, 4]]);
    save.set(0, -2);
    save.set(2, "hi");
  });
  assert.equal([...machine.readCardChanges().keys()], [PATH]);
  assert.equal([...machine.readCardChanges().get(PATH)], [...SMALL]);
});

test("a save is found in any letter case, and goes back under the same name with 64 blocks", () => {
  const machine = run(
    ({ save }) => {
      assert.equal([save.get(0), save.get(1), save.getString(2)], [-2, 0, "hi"]);
      save.set(63, 1);
    },
    new Map([["INLINE/save.sav", SMALL]]),
  );
  assert.is(machine.readCardChanges().get("INLINE/save.sav").length, 330 + 8);
});

test("the card's revision grows with a change, and not with a read or the same integer", () => {
  const card = new Map([[PATH, SMALL]]);
  const reader = run(({ save }) => [save.get(0), save.set(0, -2), save.del(1)], card);
  assert.equal([reader.cardRevision, reader.readCardChanges().size], [0, 0]);
  assert.ok(run(({ save }) => save.del(0), card).cardRevision > 0);
});

test("a cart whose name a card cannot hold still saves", () => {
  const factory = () => ({ setup: (gb) => gb.save.set(0, 1), loop() {} });
  const machine = new CartMachine({ name: "Où: what now?", entry: "cart.ts", factory });
  assert.equal([...machine.readCardChanges().keys()], ["Où__what_now_/SAVE.SAV"]);
});

test("a cart never changes the bytes that its card was given", () => {
  const file = Buffer.from(SMALL);
  run(({ save }) => [save.config([[2, SAVETYPE_BLOB, 4]]), save.set(2, "no")], new Map([[PATH, file]]));
  assert.ok(file.equals(SMALL));
});

test("defaults answer until a block is set, and again after it is deleted", () => {
  run(({ save }) => {
    save.config([
      [0, SAVETYPE_INT, 7],
      [1, SAVETYPE_BLOB, new Uint8Array([1, 2]), 3],
    ]);
    const buffer = new Uint8Array(4).fill(9);
    assert.equal([save.get(1, buffer), ...buffer], [false, 1, 2, 0, 0]);
    save.set(0, 8);
    assert.is(save.get(0), 8);
    save.del(0);
    assert.is(save.get(0), 7);
  });
});

test("data longer than its blob is cut, with a warning that says how to make room", () => {
  const warnings: string[] = [];
  run(
    ({ save }) => [save.set(5, "x".repeat(40)), assert.is(save.getString(5).length, 32)],
    undefined,
    (text) => warnings.push(text),
  );
  assert.match(warnings[0], "config([[5, SAVETYPE_BLOB, 41]])");
});

test("blocks past a smaller configured count are kept", () => {
  const changes = run(({ save }) => [save.config(1), save.set(0, 5)], new Map([[PATH, SMALL]])).readCardChanges();
  run(({ save }) => assert.is(save.getString(2), "hi"), changes);
});

for (const [name, misuse, message] of [
  ["an index past the last block", (gb) => gb.save.set(64, 1), /blocks 0 to 63, not 64/],
  ["a blob read as an integer", (gb) => gb.save.get(2), /holds a blob/],
  ["text stored over an integer", (gb) => gb.save.set(0, "a"), /holds an integer/],
  ["an object", (gb) => gb.save.set(1, { score: 1 }), /whole numbers, strings and typed arrays/],
] as const) {
  test(`${name} is an error`, () => assert.throws(() => run(misuse, new Map([[PATH, SMALL]])), message));
}

for (const [name, file, message] of [
  ["another game's save", Buffer.concat([Buffer.from("Pong"), SMALL.subarray(4)]), /"Pong", not "inli"/],
  ["a save that is cut short", SMALL.subarray(0, 30), /ends after 30 bytes, where 33/],
  ["an empty file", Buffer.alloc(0), /ends after 0 bytes/],
] as const) {
  test(`${name} is refused, and not written over even if the cart carries on`, () => {
    const card = new Map([[PATH, file]]);
    const isExplained = (error: Error) =>
      error instanceof InputError && error.message.includes(PATH) && message.test(error.message);
    assert.throws(() => run((gb) => gb.save.get(0), card), isExplained);
    const stubborn = run(({ save }) => [1, 2].map(() => assert.throws(() => save.set(0, 1))), card);
    assert.is(stubborn.readCardChanges().size, 0);
  });
}

test("whatever is set and deleted comes back after a restart", () => {
  const change = fc.tuple(fc.nat(7), fc.option(fc.oneof(fc.integer(), fc.string({ maxLength: 31 }))));
  const property = fc.property(fc.array(change), (changes) => {
    const machine = run(({ save }) => {
      for (const [index, value] of changes) {
        save.del(index);
        if (value !== null) save.set(index, value);
      }
    });
    run(({ save }) => {
      for (const [index, value] of new Map(changes)) {
        assert.is(typeof value === "string" ? save.getString(index) : save.get(index), value ?? 0);
      }
    }, machine.readCardChanges());
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a damaged save either opens or is refused with a reason", () => {
  const damage = fc.array(fc.tuple(fc.integer({ min: 4, max: SMALL.length - 1 }), fc.nat(255)), { maxLength: 4 });
  const property = fc.property(damage, (changes) => {
    const file = Buffer.from(SMALL);
    for (const [at, byte] of changes) file[at] = byte;
    try {
      run(({ save }) => save.del(0), new Map([[PATH, file]])).readCardChanges();
    } catch (error) {
      assert.match(error.message, /on the card: (it ends after|block \d+ (is of no known type|overlaps))/);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the console's settings have their defaults, and apply at the next start", () => {
  const changes = run((gb) => {
    assert.equal([gb.getDefaultName(), gb.sound.getVolume(), gb.language.getCurrentLang()], ["gamebuinian", 6, 40]);
    gb.settings.set(SETTING_VOLUME, 3);
    gb.settings.set(SETTING_LANGUAGE, LangCode.fr);
    gb.settings.set(SETTING_DEFAULTNAME, "Zoé");
  }).readCardChanges();
  assert.is(Buffer.from(changes.get("SETTINGS.SAV")).toString("latin1", 0, 6), "GBMS\x20\0");
  run(
    (gb) => assert.equal([gb.getDefaultName(), gb.sound.getVolume(), gb.language.getCurrentLang()], ["Zoé", 3, 47]),
    changes,
  );
});

test("settings of the wrong type are refused at the start", () => {
  const card = run((gb) => gb.settings.set(SETTING_VOLUME_MUTE, "yes")).readCardChanges();
  assert.throws(() => run(() => {}, card), /SETTINGS.SAV on the card has a blob/);
});

test.run();
