import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadBundle } from "../../../../emulator/node/loading/load-bundle.ts";
import { bundledCart } from "../../../../emulator/node/loading/locate-game.ts";
import { SaveSession } from "../../../../emulator/node/saves/save-session.ts";
import { chores, consoleSave, scoreCart } from "../../../helpers/chores.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { startGbmeta } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const STORED = "tests/data/stored-by-0.1.0";
const FOR_EVER = "2000000000";
/** It runs on without taking processor time. */
const DOZING_CART = `console.log("dozing");
export const loop = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100);`;

function project(files: Record<string, string | Uint8Array> = {}) {
  const cwd = scratch({ "Game/Game.bin": chores(), ...files });
  const words = (frames: string, input: string, game: string) => [
    "run",
    game,
    "--frames",
    frames,
    "--input",
    input,
    "--save-dir",
    "saves",
  ];
  return {
    cwd,
    read: (path: string) => readFileSync(join(cwd, path)),
    write: (path: string, contents: string | Uint8Array) => writeFileSync(join(cwd, path), contents),
    start: (input: string, game = "Game") => startGbmeta(words(FOR_EVER, input, game), cwd),
    /** Gives what the game printed. */
    async run(frames = 3, input = "", game = "Game") {
      const { status, stderr } = await gbmeta(words(`${frames}`, input, game), { cwd });
      assert.is(status, 0, stderr);
      return stderr;
    },
  };
}

/** The numbers in a world, of which a whole one has one. */
const passesIn = (world: Buffer) => [...new Set(new Uint32Array(Uint8Array.from(world).buffer))];

test("a run that ends in the middle of a rewrite leaves the old file or the new one, whole", async () => {
  const { run, read } = project();
  await run(14, "4:b");
  assert.equal(passesIn(read("saves/DEMO/WORLD.DAT")), [1]);
  await run(7, "4:b");
  assert.equal(passesIn(read("saves/DEMO/WORLD.DAT")), [1]);
});

for (const signal of ["SIGKILL", "SIGTERM"] as const) {
  test(`saves are on disk before the end, and ${signal} leaves them whole for the next run`, async () => {
    const { cwd, start, run, read } = project();
    const running = start(`4:a 6-${FOR_EVER}:b`);
    const world = join(cwd, "saves/DEMO/WORLD.DAT");
    while (!existsSync(world) || readFileSync(world).readUInt32LE() < 3) await setTimeout(10);
    running.child.kill(signal);
    await running.closed;
    assert.is(passesIn(read("saves/DEMO/WORLD.DAT")).length, 1);
    if (signal === "SIGKILL") assert.match(await run(), "score 00000001");
    assert.equal(
      readdirSync(join(cwd, "saves"), { recursive: true }).filter((name) => /tmp|lock/.test(name)),
      [],
    );
  });
}

test("a second run on a save folder is refused while the first has it", async () => {
  const { cwd, start } = project({ "idle.ts": DOZING_CART });
  const first = start("", "idle.ts");
  await first.until(/dozing/);
  const second = await gbmeta(["run", "idle.ts", "--frames", "1", "--save-dir", "saves"], { cwd });
  first.child.kill();
  assert.is(second.status, 2);
  assert.match(second.stderr, "Another run is using --save-dir saves");
});

test("a run whose folder has been taken from it writes nothing more, even as it ends", async () => {
  const saveDir = scratch();
  const game = bundledCart("hello");
  let isLost = false;
  const session = await SaveSession.open(game, await loadBundle(game), { saveDir, onLost: () => (isLost = true) });
  rmSync(join(saveDir, ".gbmeta-lock"), { recursive: true });
  while (!isLost) await setTimeout(50);
  session.keep([["hello/SAVE.SAV", consoleSave("hello", 1)]]);
  session.finish();
  assert.not.ok(existsSync(join(saveDir, "hello")));
});

test("two short runs at once take turns, and both scores are kept", async () => {
  const { run, read } = project();
  await run();
  const statuses = await Promise.allSettled([run(5, "4:a"), run(5, "4:a")]);
  assert.is(read("saves/DEMO/SAVE.SAV")[74], statuses.filter(({ status }) => status === "fulfilled").length);
});

test("a folder that the game made is there in the next run", async () => {
  const { run } = project();
  assert.match(await run(4, "4:menu"), "slots made");
  assert.match(await run(4, "4:menu"), "slots found");
});

test("an empty folder that comes with the game is on its card", async () => {
  const { cwd, run } = project();
  mkdirSync(join(cwd, "Game/slots"));
  assert.match(await run(4, "4:menu"), "slots found");
});

test("the user's edit of a shipped file wins over the game's change, which is set aside", async () => {
  const { cwd, run, read, write } = project({ "Game/hero.bmp": "A picture" });
  assert.match(await run(), "hero 00004175");
  assert.match(await run(), "hero 000041a1");
  write("Game/hero.bmp", "B picture");
  const printed = await run();
  assert.match(printed, "hero 00004275");
  assert.match(printed, /hero\.bmp has been replaced.*saves.\.gbmeta-displaced.1/);
  assert.is(read("saves/.gbmeta-displaced/1/DEMO/hero.bmp").toString("latin1"), "A pict\xa1re");
  rmSync(join(cwd, "Game/hero.bmp"));
  assert.match(await run(), "no hero");
});

test("a file that the game once deleted shows when it is shipped anew", async () => {
  const { run, write } = project({ "Game/hero.bmp": "A picture", "saves/.gbmeta-deleted": "DEMO/hero.bmp\n" });
  assert.match(await run(), "no hero");
  write("Game/hero.bmp", "B picture");
  assert.match(await run(), "hero 00004275");
});

test("a console's save beside the game wins over the blank one, and what grows from it outlives it", async () => {
  const { run, write } = project();
  await run();
  write("Game/SAVE.SAV", consoleSave("DEMO", 9));
  assert.match(await run(4, "4:a"), "score 00000009");
  assert.match(await run(3, "", "Game/Game.bin"), "score 0000000a");
  assert.match(await run(), "score 0000000a");
});

test("games that share a save folder leave each other's changes alone", async () => {
  const { run } = project({ "Game/hero.bmp": "A picture", "pong.bin": chores("PONG") });
  await run();
  await run(3, "", "pong.bin");
  assert.match(await run(), "hero 000041a1");
});

test("a large file that keeps changing is patched in place, up to the run's last frame", async () => {
  const { cwd, start, run, read } = project({ "Game/big.dat": new Uint8Array(4 << 20) });
  await run(103, "4-200:up");
  assert.ok(read("saves/DEMO/big.dat").equals(Buffer.concat([Buffer.of(100)], 4 << 20)));
  const big = join(cwd, "saves/DEMO/big.dat");
  const { ino: before } = statSync(big);
  const running = start(`4-${FOR_EVER}:up`);
  while (statSync(big).ino === before) await setTimeout(10);
  const { ino, mtimeMs } = statSync(big);
  while (statSync(big).mtimeMs === mtimeMs) await setTimeout(10);
  running.child.kill();
  assert.is(statSync(big).ino, ino);
});

test("two carts called src/cart.ts keep their saves apart, and one that moves keeps its own", async () => {
  const { cwd, run } = project({ "one/src/cart.ts": scoreCart("// one"), "two/src/cart.ts": scoreCart("// two") });
  await run(1, "1:a", "one/src");
  assert.match(await run(3, "1:a 3:a", "two/src"), /^note: .* has src-2\/.*--folder src\.\nscore 0\n$/);
  renameSync(join(cwd, "one/src"), join(cwd, "renamed"));
  assert.is(await run(1, "", "renamed"), "score 1\n");
  assert.is(await run(1, "", "two/src"), "score 2\n");
});

test("a cart keeps its save when it is renamed and edited at once, or is given a name", async () => {
  const { cwd, run, write } = project({ "draft/cart.ts": scoreCart() });
  await run(1, "1:a", "draft");
  renameSync(join(cwd, "draft"), join(cwd, "golf"));
  write("golf/cart.ts", scoreCart("// edited"));
  assert.is(await run(1, "", "golf"), "score 1\n");
  write("golf/cart.ts", scoreCart('export const FOLDER_NAME = "moon-golf";'));
  assert.is(await run(1, "", "golf"), "score 1\n");
});

test("a cart that names itself saves in that folder, wherever it lies and however it changes", async () => {
  const name = "/* export const FOLDER_NAME = 'old' */\nexport const FOLDER_NAME: string = `Zoé`";
  const { run, read } = project({ "a/cart.ts": scoreCart(name), "b.ts": scoreCart(`${name}\n// changed`) });
  await run(1, "1:a", "a");
  assert.is(read("saves/Zoé/SAVE.SAV")[74], 1);
  assert.is(await run(1, "", "b.ts"), "score 1\n");
});

for (const name of ['"a/b"', '"a" + Math.PI', "7", '""']) {
  test(`a FOLDER_NAME of ${name} is refused`, async () => {
    const cwd = scratch({ "cart.ts": scoreCart(`export const FOLDER_NAME = ${name};`) });
    const { status, stderr } = await gbmeta(["run", "cart.ts", "--frames", "1"], { cwd });
    assert.equal([status, /FOLDER_NAME must be a plain string/.test(stderr)], [2, true]);
  });
}

test("a save folder of 0.1.0 opens whole, and learns what its changes stand on", async () => {
  const { cwd, run, write } = project({ "Game/HERO.BMP": "BM 0.1.0", "carts/game/cart.ts": scoreCart() });
  cpSync(`${STORED}/save-dir`, join(cwd, "saves"), { recursive: true });
  assert.is(await run(1, "", "carts/game"), "score 3\n");
  assert.is(await run(14, "4:b"), "score 00000002\nhero 000042a1\nworld 00000002\n");
  write("Game/HERO.BMP", "C picture");
  assert.match(await run(), "hero 00004375");
});

test("a test that 0.1.0 saved passes with its save, in a folder of another name", async () => {
  const cwd = scratch();
  cpSync(`${STORED}/game`, join(cwd, "game-main"), { recursive: true });
  const { status, stdout } = await gbmeta(["test"], { cwd });
  assert.equal([status, /1 passed/.test(stdout)], [0, true]);
});

test.run();
