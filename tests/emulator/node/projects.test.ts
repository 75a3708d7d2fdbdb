import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { writeAtomically } from "../../../emulator/node/files/atomic-file.ts";
import { readFirmware } from "../../../emulator/node/loading/read-firmware.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { coinsElfPath } from "../../helpers/coins.ts";
import { startPlay } from "../../helpers/play.ts";
import { dotCart, dotScenario, startGbmeta } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const [newer, older] = ["demo.bin", "dice.bin"].map((name) => readFileSync(join("tests/firmware", name)));
const age = (folder: string, ...paths: string[]) => {
  for (const path of paths) utimesSync(join(folder, path), 1000, 1000);
};

for (const [tool, marker, build] of [
  ["version 1 of the IDE", "Game.ino", "Game.ino.gamebuino_meta.bin"],
  ["version 2 of the IDE", "Game.ino", "build/gamebuino.samd.gamebuino_meta_native/Game.ino.bin"],
  ["arduino-cli", "Game.ino", "build/Game.ino.bin"],
  ["PlatformIO", "platformio.ini", ".pio/build/meta/firmware.bin"],
]) {
  test(`a project's folder stands for its newest build, from ${tool}`, () => {
    const folder = scratch({
      [marker]: "",
      [build]: newer,
      "build/old/Game.ino.bin": older,
      "binaries/Game/Game.bin": older,
      [build.replace(/bin$/, "with_bootloader.bin")]: older,
      ".pio/build/other-board/firmware.bin": new Uint8Array(64).fill(0xe9),
    });
    age(folder, "build/old/Game.ino.bin");
    assert.ok(newer.equals(readFirmware(folder).image));
  });
}

test("a sketch with a script of its own is still a sketch", async () => {
  const cwd = scratch({ "Game.ino": "", "make-levels.js": "", "build/Game.ino.bin": newer });
  assert.match((await gbmeta(["run", ".", "--frames", "1", "--json"], { cwd })).stdout, '"instructions"');
});

const WIN = JSON.stringify({
  game: "./build/Coins.elf",
  steps: [{ wait: 2 }, { press: "a" }, { hold: "right", until: "score == 10" }, { expect: "$sound" }],
});

test("a build that is older than its source is pointed out", async () => {
  const cwd = scratch({ "Coins.ino": "", "build/Coins.elf": readFileSync(coinsElfPath()), "win.scenario.json": WIN });
  assert.not.match((await gbmeta(["test"], { cwd })).stdout, "newer");
  age(cwd, "build/Coins.elf");
  assert.match((await gbmeta(["test"], { cwd })).stdout, /Coins.ino is newer than build.Coins.elf/);
});

/** Its "source" is the path of the program to make, or else an error. Like Arduino's, it copies sources to build/. */
const COMPILER = `import fs from "node:fs";
const source = fs.readFileSync("src/game.cpp", "utf8");
fs.appendFileSync("builds.log", "x");
fs.rmSync("build", { recursive: true, force: true });
fs.mkdirSync("build");
fs.writeFileSync("build/game.cpp", source);
if (process.argv[2]) fs.writeFileSync(process.argv[2], String(Math.random()));
if (!fs.existsSync(source)) {
  console.error("Compiling\\n".repeat(99) + "\\x1b[1m" + fs.realpathSync("src/game.cpp") + ":1:1: error: " + source);
  process.exit(1);
}
fs.copyFileSync(source, "build/Coins.elf");`;
const BUILD = `"${process.execPath}" compile.mjs`;
const sketch = (source: string) =>
  scratch({ "Coins.ino": "", "src/game.cpp": source, "compile.mjs": COMPILER, "win.scenario.json": WIN });
const buildsIn = (cwd: string) => readFileSync(join(cwd, "builds.log"), "utf8").length;

test("test --watch --build compiles once for each save, and shows errors in place of the verdicts", async () => {
  const cwd = sketch(coinsElfPath());
  const run = startGbmeta(["test", "--watch", "--build", BUILD, "--junit", "junit.xml"], cwd);
  const save = (source: string, summary: string) => {
    writeAtomically(join(cwd, "src/game.cpp"), source);
    return run.until(new RegExp(`${summary}[^]*Watching`));
  };
  await run.until(/1 passed, 0 failed\s+Watching/);
  await save(coinsElfPath("silent"), "0 passed, 1 failed");
  await save("oops", "0 passed, 1 failed");
  assert.match(readFileSync(join(cwd, "junit.xml"), "utf8"), /\nsrc.game.cpp:1:1: error: oops/);
  await save(coinsElfPath(), "1 passed, 0 failed");
  assert.is(buildsIn(cwd), 4);
  run.child.kill("SIGINT");
  await run.closed;
});

test("test --build fails with the compiler, from its first error on", async () => {
  const { status, stderr } = await gbmeta(["test", "--build", BUILD], { cwd: sketch("oops") });
  assert.is(status, 2);
  assert.match(stderr, /failed with status 1.\n( +Compiling\n){3} +src.game.cpp:1:1: error: oops/);
});

test("a build that writes a source file each time does not go on for ever", async () => {
  const { status, stdout } = await gbmeta(["test", "--build", `${BUILD} version.h`], { cwd: sketch(coinsElfPath()) });
  assert.is(status, 0);
  assert.match(stdout, "Every build changes version.h");
});

test("a source that is saved during a build is built again", async () => {
  const cwd = sketch(coinsElfPath("silent"));
  const edit = `import fs from "node:fs";\nif (fs.readFileSync("builds.log").length === 1) fs.copyFileSync("mended", "src/game.cpp");`;
  writeFileSync(join(cwd, "edit.mjs"), edit);
  writeFileSync(join(cwd, "mended"), coinsElfPath());
  assert.is((await gbmeta(["test", "--build", `${BUILD} && "${process.execPath}" edit.mjs`], { cwd })).status, 0);
  assert.is(buildsIn(cwd), 2);
});

for (const game of [[], ["build/Coins.elf"]]) {
  test(`play ${game} --build waits with the errors of a first build, and follows each save`, async () => {
    const cwd = sketch("oops");
    const server = await startPlay([...game, "--build", BUILD], cwd);
    const served = async () => (await fetch(`${server.url}api/games/own`)).text();
    const save = async (source: string) => {
      const events = (await fetch(`${server.url}api/changes`)).body.getReader();
      writeAtomically(join(cwd, "src/game.cpp"), source);
      await events.read();
      await events.cancel();
      return served();
    };
    assert.match(await served(), "error: oops");
    assert.not.match(await save(coinsElfPath()), "The build failed");
    assert.ok(existsSync(join(cwd, "build/Coins.elf")));
    assert.match(await save("again"), "error: again");
    assert.is(await server.stop(), 0);
    assert.is(buildsIn(cwd), 3);
  });
}

test("annotations give paths from the repository's root, wherever it is checked out", async () => {
  const workspace = scratch({
    "MyGame/.git/HEAD": "",
    "MyGame/tests/cart.ts": dotCart(),
    "MyGame/tests/walk.scenario.json": dotScenario(),
  });
  const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: workspace };
  const { stdout } = await gbmeta(["test"], { cwd: join(workspace, "MyGame/tests"), env });
  assert.match(stdout, "::error file=tests/walk.scenario.json,");
});

test.run();
