import { test } from "uvu";
import * as assert from "uvu/assert";
import { PORTABLE_MATH } from "../../../core/math/portable-math.ts";
import { refusal } from "../../helpers/assets.ts";
import { openPath } from "../../helpers/carts.ts";
import { scratch } from "../../helpers/scratch.ts";

const open = (source: string) => openPath(scratch({ "cart.ts": source }));

function printed(game, frames: number, seed?: number) {
  const lines = [];
  const machine = game.start({ seed, onPrint: (text) => lines.push(text.trim()) });
  while (machine.frame < frames) machine.step(0);
  return lines;
}

test("two machines of one game share no state, even through globalThis", async () => {
  const game = await open(`
    let count = 0;
    export function loop(gb) {
      globalThis.total = (globalThis.total ?? 0) + 10;
      Math.extra = (Math.extra ?? 0) + 100;
      console.log(gb.frameCount, ++count, globalThis.total, Math.extra);
    }`);
  for (let run = 0; run < 2; run++) assert.equal(printed(game, 2), ["1 1 10 100", "2 2 20 200"]);
});

test("Math.random follows the seed", async () => {
  const game = await open("const first = Math.random(); export const loop = () => console.log(first, Math.random());");
  assert.equal(printed(game, 3, 7), printed(game, 3, 7));
  assert.not.equal(printed(game, 3, 7), printed(game, 3, 8));
});

test("Date and performance.now follow the emulated clock", async () => {
  const game = await open(`
    export const setup = (gb) => gb.setFrameRate(50);
    export const loop = () => console.log(performance.now(), Date.now() % 1e5, new Date().toISOString(), +new Date(5));`);
  assert.is(printed(game, 3)[2], "40 40 2000-01-01T00:00:00.040Z 5");
});

test("time never runs back, even after a frame that overran", async () => {
  const game = await open(`export function loop(gb) {
    console.log(gb.millis());
    for (let screens = 0; screens < 4; screens++) gb.updateDisplay();
    gb.tft.waitForTransfers();
    console.log(gb.millis());
  }`);
  assert.equal(printed(game, 2), ["0", "54", "54", "94"]);
});

test("a cart's calendar is in UTC wherever it runs", async () => {
  const game = await open(`export function loop() {
    const day = new Date(2020, 5, 1, 12);
    day.setHours(day.getHours() + 1);
    console.log(new Date().getHours(), new Date().getDate(), day.getTimezoneOffset(), day.toISOString(), day instanceof Date);
  }`);
  process.env.TZ = "America/New_York";
  assert.equal(printed(game, 1), ["0 1 0 2020-06-01T13:00:00.000Z true"]);
});

test("** goes through the portable pow", async () => {
  const bases = Array.from({ length: 200 }, (_, i) => 1 + i / 7);
  assert.ok(bases.some((base) => base ** 1.7 !== PORTABLE_MATH.pow(base, 1.7)));
  const game = await open("export function loop(gb) { console.log((1 + (gb.frameCount - 1) / 7) ** 1.7); }");
  assert.equal(
    printed(game, 200).map(Number),
    bases.map((base) => PORTABLE_MATH.pow(base, 1.7)),
  );
});

test("a cart may reuse the name of a global for its own variable", async () => {
  const game = await open(
    "const performance = 3; let module = 4; export const loop = () => console.log(performance, module++);",
  );
  assert.equal(printed(game, 1), ["3 4"]);
});

test("timers and async loops are refused, since neither could be replayed", async () => {
  const timed = await open("export const loop = () => setTimeout(() => {}, 5);");
  assert.throws(() => printed(timed, 1), /no timers/);
  const waiting = await open("export async function loop() { await 1; }");
  assert.throws(() => printed(waiting, 1), /cannot be async/);
});

test("an imported gb is each machine's own, and is ready while modules load", async () => {
  const game = await open(`
    import { gb } from "gbmeta";
    const middle = gb.display.width() / 2;
    export const loop = (given) => console.log(middle, gb.frameCount, gb === given);`);
  const lines = [];
  const [first, second] = [0, 1].map(() => game.start({ onPrint: (text) => lines.push(text.trim()) }));
  for (const machine of [first, first, second, first]) machine.step(0);
  assert.equal(lines, ["40 1 true", "40 2 true", "40 1 true", "40 3 true"]);
});

test("a sketch may open its loop by waiting for the frame, but cannot wait for another", async () => {
  const game = await open(`
    export const setup = (gb) => gb.begin();
    export function loop(gb) {
      while (!gb.update());
      console.log(gb.frameCount);
      while (gb.frameCount === 3) gb.waitForUpdate();
    }`);
  assert.equal(printed(game, 2), ["1", "2"]);
  assert.throws(() => printed(game, 3), /frame 3: .*cannot wait for the next frame/);
});

test("a misspelt import does not compile, though a type may be imported as if it were a value", async () => {
  const misspelt = open('import { BUTTON_RIGTH } from "gbmeta"; export const loop = () => BUTTON_RIGTH;');
  assert.match(await refusal(misspelt), /cart\.ts:1:10: No matching export .* Did you mean to import "BUTTON_RIGHT"/);
  const game = await open(`
    import { Gamebuino, LANG_FR } from "gbmeta";
    export { Box } from "gbmeta";
    export const loop = (gb: Gamebuino) => console.log(LANG_FR);`);
  assert.equal(printed(game, 1), ["47"]);
});

test("a misspelt member of an enum is an error that lists the right ones", async () => {
  const game = await open(`
    import { Button, ColorMode } from "gbmeta";
    export function loop(gb) {
      console.log(Button[4], Button[99], "A" in Button, JSON.stringify(ColorMode).length > 2);
      if (gb.frameCount === 2) gb.buttons.pressed(Button.A);
    }`);
  assert.equal(printed(game, 1), ["a undefined false true"]);
  assert.throws(() => printed(game, 2), /There is no Button\.A\. It has: down, left, right, up, a, b, menu, home\./);
});

test("console's timers and groups do nothing", async () => {
  const game = await open('export function loop() { console.time("a"); console.group(); console.log(1); }');
  assert.equal(printed(game, 1), ["1"]);
});

test("a file of a kind that carts do not take is refused with the way out", async () => {
  const folder = scratch({ "a.JPG": "", "cart.ts": 'import a from "./a.JPG"; export const loop = () => a;' });
  assert.match(await refusal(openPath(folder)), /a\.JPG\. Save the picture as a PNG or a BMP/);
});

test.run();
