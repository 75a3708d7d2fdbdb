import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { BUILDS, bugsProject, lineOf } from "../../../helpers/bugs.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

const scenario = (game: string, press: string) =>
  JSON.stringify({ game, steps: [{ wait: 2 }, { press }, { expect: "true" }] });

async function measure(files: Record<string, string | Uint8Array>) {
  const cwd = scratch(files);
  const { stdout } = await gbmeta(["test", "--jobs", "1", "--coverage", "out/lcov.info"], { cwd });
  const records = readFileSync(join(cwd, "out/lcov.info"), "utf8").split("end_of_record\n").slice(0, -1);
  const parse = (record: string) => ({
    lines: Object.fromEntries(
      [...record.matchAll(/^DA:(\d+),(\d+)$/gm)].map(([, line, count]) => [line, Number(count)]),
    ),
    functions: Object.fromEntries(
      [...record.matchAll(/^FNDA:(\d+),(.*)$/gm)].map(([, count, name]) => [name, Number(count)]),
    ),
  });
  return { stdout, files: Object.fromEntries(records.map((record) => [/^SF:(.*)$/m.exec(record)[1], parse(record)])) };
}

for (const build of BUILDS) {
  test(`the coverage of ${build} has the author's lines that any scenario ran, up to a crash`, async () => {
    const { stdout, files } = await measure({
      ...bugsProject(build),
      "a.scenario.json": scenario("build/bugs.elf", "menu"),
      "b.scenario.json": scenario("build/bugs.elf", "down"),
    });
    assert.equal(Object.keys(files), ["board.c", "bugs.cpp", "panel.c", "startup.c"]);
    const { lines, functions } = files["bugs.cpp"];
    const texts = [
      "// every frame",
      "// failed malloc",
      "// unaligned read",
      "case A: heal",
      "// slow function",
      "// null write",
      "namespace world {",
    ];
    assert.equal(
      texts.map((text) => lines[lineOf(text)]),
      [1, 1, 1, 0, 0, 0, undefined],
    );
    assert.equal([functions.loop, functions.allocate, functions.word_at, functions.think], [1, 1, 1, 0]);
    assert.match(stdout, /^ +\d+\.\d% +\d+\/\d+ +\d+\/\d+ {2}bugs\.cpp$/m);
  });
}

test("a cart's coverage has the lines of its TypeScript", async () => {
  const { files } = await measure({
    "cart.ts": `import { Button, type Gamebuino } from "gbmeta";
import { jump } from "./hero.ts";
// A comment.
export function loop(gb: Gamebuino): void {
  if (gb.buttons.pressed(Button.a)) {
    jump();
  }
  if (gb.buttons.pressed(Button.up)) {
    gb.display.clear();
  }
}`,
    "hero.ts": `export let y: number = 0;
export function jump(): void {
  y--;
}
export const fall = (): void => {
  y++;
};
Object.freeze(fall);`,
    "a.scenario.json": scenario("cart.ts", "a"),
    "b.scenario.json": scenario("cart.ts", "b"),
  });
  assert.equal(files, {
    "cart.ts": { lines: { 5: 1, 6: 1, 8: 1, 9: 0 }, functions: { loop: 1 } },
    "hero.ts": { lines: { 1: 1, 3: 1, 5: 1, 6: 0, 8: 1 }, functions: { jump: 1, fall: 0 } },
  });
});

test("a cart's crash is placed alike with and without coverage", async () => {
  const cwd = scratch({
    "cart.ts": "export function loop(gb) {\n  if (gb.frameCount > 1) gb.frameCount && gb.nothing.here();\n}",
    "a.scenario.json": scenario("cart.ts", "a"),
  });
  for (const options of [[], ["--coverage", "lcov.info"]]) {
    assert.match((await gbmeta(["test", ...options], { cwd })).stdout, "at cart.ts:2:54");
  }
});

test("a game without lines is named, and leaves the file empty", async () => {
  const { stdout, files } = await measure({
    "demo.bin": readFileSync("tests/firmware/demo.bin"),
    "a.scenario.json": scenario("demo.bin", "b"),
  });
  assert.equal(files, {});
  assert.match(stdout, /No coverage from a\.scenario\.json\. .* its \.elf/);
});

test.run();
