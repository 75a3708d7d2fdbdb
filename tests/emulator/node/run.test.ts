import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import sharp from "sharp";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath } from "../../../emulator/node/installation/package-paths.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { testWith } from "../../helpers/programs.ts";
import { startGbmeta } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const RED_WHILE_A = `
  import { Button } from "gbmeta";
  import { RED } from "./lib/colors";
  export function setup(gb) { gb.display.init(0, 0, 0); }
  export function loop(gb) {
    console.log("frame", gb.frameCount);
    gb.tft.drawBuffer(0, 0, new Uint16Array(160 * 128).fill(gb.buttons.repeat(Button.a, 0) ? RED : 0), 160, 128);
  }`;
const project = () => scratch({ "game/cart.ts": RED_WHILE_A, "game/lib/colors.ts": "export const RED = 0x00f8;" });

function runCart(source: string, ...args: string[]) {
  return gbmeta(["run", "cart.ts", "--frames", "5", ...args], { cwd: scratch({ "cart.ts": source }) });
}

// Started now, so that its wait passes while the other tests run.
const endless = runCart("export function loop(gb) { while (gb.frameCount === 3) {} }");

test("--json prints one object, and the cart's prints go to standard error", async () => {
  const { status, stdout, stderr } = await gbmeta(["run", "game", "--frames", "2", "--input", "2:a", "--json"], {
    cwd: project(),
  });
  const { wallMs, ...rest } = JSON.parse(stdout);
  const red = crc32(Buffer.alloc(160 * 128 * 2, Buffer.of(0x00, 0xf8))).toString(16);
  assert.equal([status, stderr], [0, "frame 1\nframe 2\n"]);
  assert.equal(rest, { frames: 2, emulatedMs: 80, crc32: red.padStart(8, "0") });
  assert.ok(wallMs > 0);
});

test("a cart cannot write to standard output", async () => {
  const { stdout } = await runCart('export function loop() { process.stdout.write("mine"); }', "--json");
  assert.is(JSON.parse(stdout).frames, 5);
});

test("Ctrl-C keeps the saves so far, and leaves no draft", async () => {
  const cart = `export function loop(gb) {
    if (gb.frameCount === 1) gb.save.set(0, gb.save.get(0) + 1);
    if (gb.frameCount === 500) console.log("plays", gb.save.get(0));
  }`;
  const cwd = scratch({ "cart.ts": cart });
  const run = startGbmeta(["run", ".", "--frames", "1000000000", "--save-dir", "saves", "--gif", "play.gif"], cwd);
  await run.until(/plays 1/);
  run.child.kill("SIGINT");
  assert.is((await run.closed)[0], 130);
  assert.equal(readdirSync(cwd).sort(), ["cart.ts", "saves"]);
  assert.is((await gbmeta(["run", ".", "--frames", "500", "--save-dir", "saves"], { cwd })).stderr, "plays 2\n");
});

testWith("sh")("input may come from a pipe, but not without end", () => {
  const piped = (source: string) => {
    const command = [process.execPath, distPath("cli.js"), "run", "tiling", "--frames", "1", "--input", "@/dev/stdin"];
    return spawnSync("sh", ["-c", `${source} | "$@"`, "sh", ...command], { encoding: "utf8" }).stderr;
  };
  assert.match(piped("echo 1:jump"), 'unknown button "jump"');
  assert.match(piped("yes 1:a"), "larger than the limit of 4 MiB");
});

test("--screenshot saves the last frame at --scale, with input from a file", async () => {
  const cwd = scratch({ "keys.txt": "\ufeff1-3:a\r\n" });
  const flags = ["--frames", "3", "--input", "@keys.txt", "--screenshot", "new/shot.png", "--scale", "3"];
  await gbmeta(["run", join(project(), "game/cart.ts"), ...flags], { cwd });
  const { data, info } = await sharp(readFileSync(join(cwd, "new/shot.png")))
    .raw()
    .toBuffer({ resolveWithObject: true });
  assert.equal([info.width, info.height, ...data.subarray(0, 3)], [480, 384, 255, 0, 0]);
});

test("a throw names the file, line and frame, quotes the line, and still leaves a screenshot", async () => {
  const source = "export function loop(gb) {\n  const hero: any = null;\n  if (gb.frameCount === 4) hero.jump();\n}";
  const cwd = scratch({ "cart.ts": source });
  const { status, stderr } = await gbmeta(["run", ".", "--frames", "9", "--screenshot", "last.png"], { cwd });
  assert.is(status, 1);
  assert.match(stderr, /in frame 4: TypeError.*\n {2}at cart\.ts:3:\d+\n.*hero\.jump\(\);/);
  assert.not.match(stderr, /dist|node:/);
  assert.ok(existsSync(join(cwd, "last.png")));
});

for (const [problem, source, status, message] of [
  ["a syntax error", "export function loop() {\n  let = = 3;\n}", 2, /cart\.ts:2:9: .*\n.*let = = 3/],
  ["a missing import", 'import "./gone";\nexport function loop() {}', 2, /cart\.ts:1:8: Could not resolve "\.\/gone"/],
  ["a loop that is not exported", "function loop() {}", 2, /cart\.ts has no loop/],
  ["a missing loop", "export function draw() {}", 2, /cart\.ts has no loop/],
  [
    "a throw in setup",
    "export function setup() {\n throw new Error('no');\n}\nexport function loop() {}",
    1,
    /cart\.ts:2/,
  ],
  ["a billion elements at once", "export const loop = () => new Array(1e9).fill(1);", 1, /frame 1: .*out of memory/],
  ["endless recursion", "export function loop(gb) { loop(gb); }", 1, /frame 1: RangeError.*\n.*cart\.ts:1/],
  [
    "runaway typed arrays",
    "const all = []; export function loop() { for (;;) all.push(new Uint8Array(1 << 24).fill(1)); }",
    1,
    /ran out of memory in frame 1/,
  ],
] as const) {
  test(`${problem} exits ${status} with its cause`, async () => {
    const result = await runCart(source, "--json");
    assert.match(result.stderr, message);
    assert.equal([result.status, result.stdout], [status, ""]);
  });
}

for (const [args, message] of [
  [["run", "shading"], "--frames"],
  [["run", "shading", "--frames", "1.5"], "whole number"],
  [["run", "shadng", "--frames", "1"], "no game at shadng"],
  [["run", "shading", "--frames", "1", "--input", "@gone.txt"], "gone.txt: no such file"],
  [["run", "shading", "--frames", "1", "--dump-ram", "ram"], "compiled game"],
  [["run", "shading", "--frames", "1", "--screenshot", "game.bin"], "a .png file, not a .bin"],
  [["run", "shading", "--frames", "1", "--screenshot", ""], "Give a path"],
  [["run", "", "--frames", "1"], "Give a path"],
  [["rnu"], "run"],
] as const) {
  test(`gbmeta ${args.join(" ")} is wrong usage`, async () => {
    const { status, stderr } = await gbmeta([...args], { cwd: scratch() });
    assert.match(stderr, message);
    assert.is(status, 2);
  });
}

test("an endless loop ends with its frame and exit 1", async () => {
  const { status, stderr } = await endless;
  assert.match(stderr, "cart.ts hung in frame 3");
  assert.is(status, 1);
});

test.run();
