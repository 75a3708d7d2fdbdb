import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { InputError } from "../../../emulator/board/errors.ts";
import { loadGame } from "../../../emulator/node/index.ts";
import { completeExpression } from "../../../emulator/snapshot/expressions/authoring.ts";
import { isAudible } from "../../../emulator/snapshot/observing/audible.ts";
import { PrintedText } from "../../../emulator/snapshot/observing/printed-text.ts";
import { Session } from "../../../emulator/snapshot/observing/session.ts";
import { openPath } from "../../helpers/carts.ts";
import { coinsElfPath } from "../../helpers/coins.ts";
import { scratch } from "../../helpers/scratch.ts";

const folder = scratch({
  "other.ts": "export let depth = 3;",
  "cart.ts": `import { Color } from "gbmeta";
    export * as other from "./other.ts";
    export const calls = { count: 0 };
    const called = () => ++calls.count;
    class Hero { x = 5; name = "Ada"; get speed() { return called(); } jump() { called(); } valueOf() { return called(); } }
    export const hero = new Hero();
    export const sly = { get secret() { return called(); }, toString: called, toJSON: called, [Symbol.toPrimitive]: called };
    export const trap = new Proxy({}, { get: called, has: called, ownKeys: called, getOwnPropertyDescriptor: called, getPrototypeOf: called });
    export const heir = Object.create(trap);
    export const list = [{ hp: 3 }, { hp: 0 }];
    export const bytes = Uint8Array.of(1, 2, 255);
    export const bag = new Map([["key", 2]]);
    export const ring = { id: 1 };
    ring.self = ring;
    export const won = () => called();
    export let boss;
    export let ticks = 0;
    export function loop(gb) {
      ticks++;
      gb.display.clear(ticks < 3 ? Color.red : Color.white);
      if (ticks === 2) console.log("tick", ticks);
      if (ticks === 4) gb.sound.tone(440, 80);
      if (ticks === 5) gb.save.set(2, -7);
      if (ticks === 5) gb.save.set(3, "Ada");
    }`,
});
const cart = (await loadGame(folder)).run(1);
const compiled = (await loadGame(coinsElfPath())).run(1);

for (const [game, cases] of [
  [
    cart,
    {
      "hero.x * 2 + 1": 11,
      "hero->x == 5 ? 'yes' : 'no'": "yes",
      'hero["name"] === "Ada" && hero.name.length == 3': true,
      "list[list.length - 1].hp": 0,
      list: [{ hp: 3 }, { hp: 0 }],
      "bytes[2] >> 4": 15,
      "bag['key'] + bag.size": 3,
      "other.depth": 3,
      "ring.self.self == ring": true,
      "boss == null && !boss": true,
      "boss.hp == 0 || ticks == 1": true,
      "0x10 + 0b11 + 2u + 0.5f": 21.5,
      "7 / 2": 3.5,
      "true == 1": true,
    },
  ],
  [
    compiled,
    {
      "mode == TITLE": true,
      mode: 1,
      "hero.facing == Facing::right": true,
      hero: { x: 0, y: 100, lives: 1, facing: 1, moving: false, luck: -3 },
      "target->at.x + target->next->at.x": 220,
      "coins[1].next == NULL && coins[0].next != 0 && !coins[1].next": true,
      "target[1].at.x": 160,
      "player == 'Ada' && player[0] == 'A'": true,
      message: "Go right",
      "PRIZES[1] + SPEED": 52,
      "(flags & 0x80000000) == 0x80000000 && flags >> 31 == 1": true,
      grid: [
        [0, 0, 0],
        [0, 0, 7],
      ],
      "physics::gravity": 0.1,
      "main::turns + timer": 1,
    },
  ],
]) {
  for (const [text, value] of Object.entries(cases)) {
    test(`${text} is ${JSON.stringify(value)}`, () => assert.equal(game.read(text), value));
  }
}

for (const [game, text, message] of [
  [cart, "hreo.x", /unknown name "hreo". Did you mean "hero"\?/],
  [cart, "true || heor", /unknown name "heor"/],
  [cart, "hero.nmae", /hero has no member "nmae". Did you mean "name"\?/],
  [cart, "$stil", /Did you mean "\$still"\?/],
  [cart, "boss.hp", /boss.hp is not there: boss is null/],
  [cart, "list[2].hp", /no item 2 in a list of 2/],
  [cart, "hero.speed", /hero.speed is a getter/],
  [cart, "won", /won is a function/],
  [cart, "won()", /cannot call won/],
  [cart, "trap.x", /trap is a Proxy/],
  [cart, "hero.constructor.constructor", /is a function/],
  [cart, "list.__proto__", /has no member "__proto__"/],
  [cart, "process", /unknown name "process". A name must be exported/],
  [cart, "hero + 1", /needs numbers/],
  [cart, "hero.x = 5", /Compare with ==/],
  [cart, "0 <= hero.x < 3", /comparisons do not chain/],
  [cart, "hero.x hero.x", /one expression/],
  [cart, "hero.name == “Ada”", /plain quotes/],
  [cart, "pixel(1)", /pixel\(x, y\)/],
  [cart, `${"(".repeat(65)}1${")".repeat(65)}`, /nested over 64/],
  [cart, `${"!".repeat(900)}1`, /nested over 64/],
  [cart, "1".repeat(1001), /over 1000 characters/],
  [compiled, "scoer", /Did you mean "score"\?/],
  [compiled, "true || hero.live", /hero has no member "live". Did you mean "lives"\?/],
  [compiled, "coins[1].next->taken", /pointer to Coin is null/],
]) {
  test(`${text.slice(0, 30)} is refused`, () => assert.throws(() => game.read(text), message));
}

test("a compiled game's variables have no values before its first frame, so that until waits for them", async () => {
  const game = await loadGame(coinsElfPath());
  assert.is(game.runUntil("score == 0").frame, 1);
});

test("completion follows a pointer, and offers what starts with the typed letters first", async () => {
  const session = new Session(await openPath(coinsElfPath()), {});
  session.step(0);
  const { observer } = session;
  assert.equal(completeExpression("1 + target->ne", observer), ["1 + target->next"]);
  assert.equal(completeExpression("ti", observer).slice(0, 3).sort(), ["TIME_LIMIT", "TITLE", "timer"]);
});

test("the facts that need no symbols follow the picture, sound, prints and save", async () => {
  const game = await loadGame(folder);
  const facts = [
    "$frame",
    "$frameMs",
    "$still",
    "$sound",
    "pixel(159, 127) == 0xffff",
    "printed('tick 2')",
    "saved(2)",
  ];
  const rows = Array.from({ length: 8 }, () => game.run(1) && facts.map((fact) => Number(game.read(fact))).join(" "));
  assert.equal(rows, [
    "1 40 0 0 0 0 0",
    "2 40 1 0 0 1 0",
    "3 40 0 0 1 1 0",
    "4 40 1 1 1 1 0",
    "5 40 2 1 1 1 -7",
    "6 40 3 0 1 1 -7",
    "7 40 4 0 1 1 -7",
    "8 40 5 0 1 1 -7",
  ]);
  assert.is(game.restart().read("saved(3) == 'Ada' && saved(3)[0] == 65 && !printed('tick')"), true);
});

test("arithmetic agrees with JavaScript's own", () => {
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 4 },
      fc.nat(9).map(String),
      fc
        .tuple(tie("tree"), fc.constantFrom(..."+ - * & | ^ == != >>".split(" ")), tie("tree"))
        .map((parts) => parts.join(" ")),
      fc.tuple(fc.constantFrom("-", "!", "~", ""), tie("tree")).map(([operator, operand]) => `${operator}(${operand})`),
      fc
        .tuple(tie("tree"), fc.constantFrom("<", ">="), tie("tree"))
        .map(([a, operator, b]) => `(+(${a}) ${operator} (${b}))`),
      fc.tuple(tie("tree"), fc.constantFrom("&&", "||"), tie("tree")).map((parts) => `!!(${parts.join(" ")})`),
      fc.tuple(tie("tree"), tie("tree"), tie("tree")).map(([test, yes, no]) => `(${test} ? ${yes} : ${no})`),
    ),
  }));
  const agrees = fc.property(tree, (text) => Number(cart.read(text)) === Number(new Function(`return ${text}`)()));
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("any text gives a value or a plain refusal, and runs none of the cart's code", () => {
  const words = "hero sly trap heir list bag ring won boss bytes other target coins message mode __proto__ constructor";
  const names = words.split(" ");
  const tails = [
    ...names.map((name) => `.${name}`),
    ...".x .speed .jump .secret .length .size ->next [0] [-1] [sly] ['secret'] ()".split(" "),
  ];
  const path = fc
    .tuple(fc.constantFrom(...names), fc.array(fc.constantFrom(...tails), { maxLength: 2 }))
    .map((parts) => parts.flat().join(""));
  const symbol = fc.constantFrom(
    ..."+ == < && ! - ? : ( ) [ ] , ' \" :: 1e999 0x null pixel( saved( printed( $still".split(" "),
  );
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    path,
    fc.tuple(path, symbol, fc.oneof(path, fc.constantFrom("1", "'a'"))).map((parts) => parts.join(" ")),
    fc.array(fc.oneof(path, symbol), { maxLength: 6 }).map((parts) => parts.join("")),
  );
  const survives = fc.property(fc.constantFrom(cart, compiled), text, (game, expression) => {
    for (const use of [() => game.read(expression), () => game.runUntil(expression, { within: 0 })]) {
      try {
        use();
      } catch (error) {
        if (!(error instanceof InputError) && !/^frame 1: /.test(error.message)) throw error;
      }
    }
    return cart.exports.calls.count === 0;
  });
  fc.assert(survives, { seed: 1, numRuns: 3000 });
});

test("a printed text is found however the output is cut up, and whenever the search starts", () => {
  const letters = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), maxLength });
  const agrees = fc.property(fc.array(letters(3)), letters(5), fc.nat(5), (pieces, text, late) => {
    const output = new PrintedText();
    for (const piece of pieces.slice(0, late)) output.add(piece);
    const isFound = output.lookFor(text);
    for (const piece of pieces.slice(late)) output.add(piece);
    return isFound() === pieces.join("").includes(text);
  });
  fc.assert(agrees, { seed: 1, numRuns: 500 });
});

test("a quiet tone is a sound, and one slow bump is not", () => {
  const samples = (level) => Int16Array.from({ length: 882 }, (_, index) => level(index));
  assert.is(isAudible(samples((index) => 64 * Math.sin(index / 50))), true);
  assert.is(isAudible(samples((index) => -9000 * Math.sin(index / 282) + (index % 3))), false);
  assert.is(isAudible(new Int16Array(0)), false);
});

test.run();
