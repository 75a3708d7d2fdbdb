import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { gbmeta } from "../helpers/cli.ts";
import { startGbmeta } from "../helpers/scenarios.ts";
import { scratch } from "../helpers/scratch.ts";

const DEMO = readFileSync(new URL("demo.bin", import.meta.url));

function run(cwd: string, game: string, input: string, ...options: string[]) {
  return gbmeta(["run", game, "--frames", "8", "--input", input, ...options], { cwd });
}

test("a save survives a restart with --save-dir, and the game's folder is unchanged", async () => {
  const cwd = scratch({ "any name/Game.BIN": DEMO, "any name/count.txt": "041" });
  assert.is((await run(cwd, "any name", "2:a", "--save-dir", "saves")).stderr, "count 041\ncount 042\n");
  assert.is((await run(cwd, "any name", "2:a", "--save-dir", "saves")).stderr, "count 042\ncount 043\n");
  assert.is(readFileSync(join(cwd, "saves", "DEMO", "count.txt"), "utf8"), "043");
  assert.equal(readdirSync(join(cwd, "any name")).sort(), ["Game.BIN", "count.txt"]);
  assert.is(readFileSync(join(cwd, "any name", "count.txt"), "utf8"), "041");
});

test("a bare .bin gets an empty card, and what it saved before a hard fault is kept", async () => {
  const cwd = scratch({ "demo.bin": DEMO, "COUNT.TXT": "500" });
  const { status, stderr } = await run(cwd, "demo.bin", "1:a 2:b 3:down 4:b", "--save-dir", "saves");
  assert.is(status, 1);
  assert.match(stderr, /^count 000\ncount 001\n/);
  assert.is(readFileSync(join(cwd, "saves", "DEMO", "COUNT.TXT"), "utf8"), "001");
});

test("Ctrl-C ends a compiled game, keeps its saves so far, and leaves no draft", async () => {
  const cwd = scratch({ "demo.bin": DEMO });
  const options = ["--frames", "1000000000", "--input", "2:a 20:a", "--save-dir", "saves", "--wav", "sound.wav"];
  const running = startGbmeta(["run", "demo.bin", ...options], cwd);
  const count = join(cwd, "saves", "DEMO", "COUNT.TXT");
  while (!existsSync(count) || readFileSync(count, "utf8") === "000") await setTimeout(10);
  running.child.kill("SIGINT");
  assert.is((await running.closed)[0], 130);
  assert.equal(readdirSync(cwd).sort(), ["demo.bin", "saves"]);
  assert.match(readFileSync(count, "utf8"), /^00[12]$/);
});

test("--sd is the card's root, and lies over the files of a zip", async () => {
  const zip = zipSync({ "top/demo.bin": DEMO, "top/COUNT.TXT": Buffer.from("100") });
  const cwd = scratch({ "game.ZIP": zip, "card/Demo/Count.txt": "200" });
  assert.is((await run(cwd, "game.ZIP", "")).stderr, "count 100\n");
  assert.is((await run(cwd, "game.ZIP", "", "--sd", "card")).stderr, "count 200\n");
});

test.run();
