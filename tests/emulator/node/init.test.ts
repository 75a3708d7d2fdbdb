import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { formatWorkflow } from "../../../emulator/node/starter/workflow.ts";
import { bugsProject } from "../../helpers/bugs.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { coinsElfPath } from "../../helpers/coins.ts";
import { inventory } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const coins = readFileSync(coinsElfPath());
const init = (cwd: string, frames = "200") => gbmeta(["init", "--frames", frames, "--jobs", "1"], { cwd });
const read = (...path: string[]) => readFileSync(join(...path), "utf8");
const statusOfTest = async (cwd: string) => (await gbmeta(["test", "--jobs", "1"], { cwd })).status;

test("a sketch gets a suite that passes and notices a change, and a workflow that compiles to the same place", async () => {
  const build = "build/gamebuino.samd.gamebuino_meta_native";
  const cwd = scratch({ "Coins.ino": "", [`${build}/Coins.ino.elf`]: coins, ".gitignore": "/build\r\n*.bak" });
  const { status, stderr } = await init(cwd);
  assert.is(status, 0, stderr);
  assert.is(await statusOfTest(cwd), 0);
  assert.is(read(cwd, ".gitignore"), "/build\r\n*.bak\r\nnode_modules/\r\ngbmeta-report/\r\n");
  assert.ok(existsSync(join(cwd, JSON.parse(read(cwd, "package.json")).devDependencies.gbmeta.replace("file:", ""))));
  const workflow = read(cwd, ".github/workflows/gbmeta.yml");
  for (const part of ['path: "Coins"\n', 'directory: "Coins"\n', `--output-dir ${build}\n`, "gamebuino:samd@1.2.2"]) {
    assert.match(workflow, part);
  }
  assert.not.match(workflow, /@v[1-4]\b|latest/);

  const before = inventory(cwd);
  assert.is((await init(cwd)).status, 0);
  assert.equal(inventory(cwd), before);
  writeFileSync(join(cwd, build, "Coins.ino.elf"), readFileSync(coinsElfPath("splash")));
  assert.is(await statusOfTest(cwd), 1);
});

test("a PlatformIO project inside a repository keeps its package, and has its card's files", async () => {
  const cwd = scratch({
    ".git/HEAD": "",
    "Binaries/Coins/ICON.BMP": "BM",
    "my game/platformio.ini": "",
    "my game/package.json": "{}",
    "my game/.pio/build/meta/firmware.elf": coins,
  });
  assert.match((await init(cwd, "20")).stdout, /cd "my game"\n +npm install --save-dev .\/vendor\/gbmeta-/);
  assert.is(read(cwd, "my game/package.json"), "{}");
  assert.is(JSON.parse(read(cwd, "my game/tests/explored-01.scenario.json")).sd, "../../Binaries");
  assert.match(read(cwd, ".github/workflows/gbmeta-my-game.yml"), /directory: "my game"\n.*pio run -e meta\n/s);
  assert.is(await statusOfTest(join(cwd, "my game")), 0);
});

test("the suite of an export beside the sketch also passes on what CI compiles", async () => {
  const exported = "Demo.ino.gamebuino_meta.bin";
  const cwd = scratch({ "Demo.ino": "", [exported]: readFileSync("tests/firmware/dice.bin") });
  assert.match((await init(cwd, "20")).stdout, "no .elf beside it");
  assert.match(read(cwd, ".github/workflows/gbmeta.yml"), "--output-dir build\n");
  mkdirSync(join(cwd, "build"));
  renameSync(join(cwd, exported), join(cwd, "build/Demo.ino.bin"));
  assert.is(await statusOfTest(cwd), 0);
});

test("a crash that it finds leaves the suite green, and fails it once moved there", async () => {
  const cwd = scratch({ "Bugs.ino": "", ...bugsProject() });
  assert.match((await init(cwd)).stdout, /at .* \(bugs.cpp:\d+\)/);
  assert.is(await statusOfTest(cwd), 0);
  renameSync(join(cwd, ".findings/crash-01.scenario.json"), join(cwd, "tests/crash.scenario.json"));
  assert.is(await statusOfTest(cwd), 1);
});

for (const [what, files, advice] of [
  ["a sketch with no build", { "Game.ino": "" }, /Export Compiled Binary.*arduino-cli compile/s],
  ["a PlatformIO project with no build", { "platformio.ini": "" }, /pio run/],
  ["two sketches", { "A/A.ino": "", "B/B.ino": "" }, /one of these:\n {2}A\n {2}B/],
  ["a cart", { "cart.ts": "" }, /no .ino file/],
] as const) {
  test(`a folder with ${what} gets advice, and no file`, async () => {
    const cwd = scratch(files);
    const { status, stderr } = await init(cwd);
    assert.is(status, 2);
    assert.match(stderr, advice);
    assert.is(readdirSync(cwd).length, Object.keys(files).length);
  });
}

test("a folder's name stays text in a workflow", () => {
  const opening = "${{";
  const workflow = formatWorkflow({ folder: `a"\n- run: ${opening} x }}`, scripts: [] });
  assert.match(workflow, `directory: "a\\"\\n- run: ${opening} '${opening}' }} x }}"\n`);
});

test.run();
