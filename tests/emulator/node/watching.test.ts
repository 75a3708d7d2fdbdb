import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { strToU8, zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SourceStamps } from "../../../emulator/node/watching/source-stamps.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { startPlay } from "../../helpers/play.ts";
import { startGbmeta } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";

const [GOOD, OTHER] = ["demo", "dice"].map((name) => readFileSync(`tests/firmware/${name}.bin`));

const stops: (() => unknown)[] = [];
test.after.each(() => Promise.all(stops.splice(0).map((stop) => stop())));

function project(files: Record<string, string | Uint8Array>) {
  const cwd = scratch(files);
  const write = (path: string, contents: string | Uint8Array) => {
    mkdirSync(join(cwd, path, ".."), { recursive: true });
    writeFileSync(join(cwd, path), contents);
  };
  /** As a clean build does, faster than any watch can see the folder gone. */
  const replaceBuild = (image: Uint8Array) => {
    write("next/Game.ino.bin", image);
    rmSync(join(cwd, "build"), { recursive: true });
    renameSync(join(cwd, "next"), join(cwd, "build"));
  };
  return { cwd, write, replaceBuild };
}

async function serve(game: string, cwd: string) {
  const server = await startPlay([game], cwd);
  stops.push(server.stop);
  const build = async () => Buffer.from(await (await fetch(`${server.url}api/games/own`)).arrayBuffer());
  return {
    ...server,
    build,
    /** Makes a change, and waits until the server has announced, unasked, a build that holds `expected`. */
    async reloads(change: () => void, expected: string | Buffer) {
      do {
        const { length } = server.output();
        change();
        change = () => {};
        while (!server.output().slice(length).includes("Reloaded")) await setTimeout(10);
      } while (!(await build()).includes(expected));
    },
    async saveTest(id: string, name: string) {
      const { token } = await (await fetch(`${server.url}api/session`)).json();
      const headers = { origin: server.url.slice(0, -1), "x-gbmeta-token": token };
      const body = zipSync({ [`${name}.scenario.json`]: strToU8("{}") });
      const response = await fetch(`${server.url}api/tests/${id}`, { method: "POST", headers, body });
      return `${response.status} ${await response.text()}`;
    },
  };
}

test("play follows a game at any depth, its card's files, and clean builds", async () => {
  const { cwd, write, replaceBuild } = project({ "build/Game.ino.bin": GOOD, "build/music/a/song.txt": "first song" });
  const { reloads } = await serve(".", cwd);
  await reloads(() => write("build/music/a/song.txt", "second song"), "second song");
  await reloads(() => write("build/Game.ino.bin", OTHER), OTHER);
  await reloads(() => replaceBuild(GOOD), GOOD);
  await reloads(() => write("build/Game.ino.bin", OTHER), OTHER);
});

test("a page that asks gets the game as it is on disk, before any watch has fired", async () => {
  const { cwd, write } = project({ "game.bin": GOOD });
  const { build } = await serve("game.bin", cwd);
  write("game.bin", OTHER);
  assert.ok((await build()).includes(OTHER));
});

test("an import that is missing builds once its folder and its file are made", async () => {
  const { cwd, write } = project({ "cart.ts": 'import { c } from "./art/new/c.ts"; export const loop = () => c;' });
  const { reloads, output } = await serve("cart.ts", cwd);
  while (!output().includes("Could not resolve")) await setTimeout(10);
  mkdirSync(join(cwd, "art"));
  await setTimeout(100);
  await reloads(() => write("art/new/c.ts", 'export const c = "found it";'), "found it");
});

test("a test that could not pass is refused, with the reason", async () => {
  const { cwd } = project({ "cart.ts": "export function loop( {", "hello/cart.ts": "export function loop() {}" });
  const { saveTest } = await serve("cart.ts", cwd);
  assert.match(await saveTest("own", "a"), /^409 .* does not build now/);
  assert.match(await saveTest("hello", "a"), /^409 This is the bundled hello, but a test here would run your hello/);
  assert.match(await saveTest("led", "字".repeat(100)), /^400 That name is too long/);
});

for (const game of ["build", "build/Game.ino.bin"]) {
  test(`--watch of ${game} gives the current verdict through clean builds`, async () => {
    const scenario = JSON.stringify({ game, snapshots: [3] });
    const { cwd, write, replaceBuild } = project({ "build/Game.ino.bin": GOOD, "a.scenario.json": scenario });
    await gbmeta(["test", "--update"], { cwd });
    const { child, until } = startGbmeta(["test", "--watch"], cwd);
    stops.push(() => child.kill());
    await until(/1 passed[\s\S]*Watching/);
    replaceBuild(OTHER);
    // A verdict may come first for the instant in which there is no build.
    await until(/pixels differ[\s\S]*Watching/);
    rmSync(join(cwd, "build"), { recursive: true });
    mkdirSync(join(cwd, "build"));
    // The file may also go between being found and being read.
    await until(/no game|no \.bin|no such file/, /Watching/);
    write("build/Game.ino.bin", GOOD);
    await until(/1 passed, 0 failed[\s\S]*Watching/);
    write("build/Game.ino.bin", OTHER);
    await until(/pixels differ/);
  });
}

test("--watch outlives a report that cannot be written", async () => {
  const { cwd, write } = project({
    "game.bin": GOOD,
    "a.scenario.json": '{ "game": "game.bin", "snapshots": [3] }',
    out: "a file",
  });
  const { child, until } = startGbmeta(["test", "--watch", "--junit", "out/junit.xml"], cwd);
  stops.push(() => child.kill());
  await until(/Cannot write out.junit\.xml/, /Watching/);
  rmSync(join(cwd, "out"));
  write("game.bin", OTHER);
  await until(/Report: [\s\S]*Watching/);
  assert.match(readFileSync(join(cwd, "out/junit.xml"), "utf8"), "is missing");
});

test("--watch runs each scenario once for its new baselines, and forgets one that is deleted", async () => {
  const scenario = (game: string) => JSON.stringify({ game, snapshots: [3] });
  const { cwd } = project({
    "game.bin": GOOD,
    "a.scenario.json": scenario("game.bin"),
    "b.scenario.json": scenario("none"),
  });
  const { child, until } = startGbmeta(["test", "--watch", "--update", "--junit", "junit.xml"], cwd);
  stops.push(() => child.kill());
  const first = await until(/1 passed, 1 failed[\s\S]*Watching/);
  rmSync(join(cwd, "b.scenario.json"));
  const output = first + (await until(/1 passed, 0 failed/));
  assert.is(output.match(/ok +a\.scenario/g)?.length, 1, output);
  assert.not.match(readFileSync(join(cwd, "junit.xml"), "utf8"), "b.scenario");
});

test("a report in a game's folder does not make the result stale", () => {
  const { cwd, write } = project({ "build/game.bin": GOOD });
  const sources = [join(cwd, "build")];
  const stamps = new SourceStamps(sources, [join(cwd, "build/reports/junit.xml")]);
  stamps.settle(sources);
  write("build/reports/junit.xml", "<testsuites/>");
  assert.not.ok(stamps.hasChanged);
});

test("a file that is replaced deep in a folder during a run makes the result stale", async () => {
  const { cwd, write } = project({ "build/deep/game.bin": GOOD });
  await setTimeout(30);
  const [known, found, quiet] = [[join(cwd, "build")], [], []].map((sources) => new SourceStamps(sources));
  quiet.settle([join(cwd, "build")]);
  assert.not.ok(quiet.hasChanged);
  write("build/deep/game.bin", OTHER);
  for (const stamps of [known, found]) stamps.settle([join(cwd, "build")]);
  assert.equal([known.hasChanged, found.hasChanged, quiet.hasChanged], [true, true, true]);
});

test("a file that comes during a run and goes after it makes the result stale", () => {
  const { cwd, write } = project({});
  const sources = [join(cwd, "game.bin")];
  const stamps = new SourceStamps(sources);
  write("game.bin", GOOD);
  stamps.settle(sources);
  rmSync(sources[0]);
  assert.ok(stamps.hasChanged);
});

for (const [source, deleted] of [
  ["build", "build/game.bin"],
  ["build/game.bin", "build/game.bin"],
  ["build/game.bin", "build"],
]) {
  test(`deleting ${deleted} during the first run of ${source} makes the result stale`, async () => {
    const { cwd } = project({ "build/game.bin": GOOD });
    await setTimeout(30);
    const [stamps, quiet] = [new SourceStamps([]), new SourceStamps([])];
    quiet.settle([join(cwd, "never built")]);
    rmSync(join(cwd, deleted), { recursive: true });
    stamps.settle([join(cwd, source)]);
    assert.equal([stamps.hasChanged, quiet.hasChanged], [true, false]);
  });
}

test.run();
