import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { distPath, PACKAGE_ROOT } from "../../../../emulator/node/installation/package-paths.ts";
import { BUNDLED_CARTS, bundledCart } from "../../../../emulator/node/loading/locate-game.ts";
import { GameQueue } from "../../../../emulator/node/testing/game-queue.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { testWith } from "../../../helpers/programs.ts";
import { assertSameImage, dotCart, dotImage, dotScenario, inventory, startGbmeta } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const [atThree, atNine] = await Promise.all([3, 9].map((x) => dotImage(x).toBuffer()));
const WALK = { "cart.ts": dotCart(), "walk.scenario.json": dotScenario(), "walk.snapshots/0005.png": atThree };
const passedIn = (output: string) =>
  [...output.matchAll(/^ok +(.*)\.scenario\.json$/gm)].map(([, name]) => name).sort();

test("every bundled cart has a scenario, and all pass", async () => {
  const { status, stdout, stderr } = await gbmeta(["test", "carts", "--report", scratch()], { cwd: PACKAGE_ROOT });
  assert.is(status, 0, stdout + stderr);
  for (const name of BUNDLED_CARTS) assert.match(stdout, `ok    carts/${name}/`);
  assert.not.match(stdout, "warning");
});

test("--update writes what differs, removes what is no longer named, and leaves all else", async () => {
  const cwd = scratch({
    ...WALK,
    "walk.scenario.json": dotScenario({ snapshots: [1, 2, 3, 5] }),
    "walk.snapshots/0002.png": atNine,
    "walk.snapshots/0003.png": "corrupt",
    "walk.snapshots/0009.png": atNine,
    "walk.snapshots/checksums.txt": "1 00000000\n",
    "walk.snapshots/.0002.png.77-0.tmp": "left by a kill",
    "walk.snapshots/9.png": "the user's",
    "walk.snapshots/notes.txt": "the user's",
    "gone.snapshots/0001.png": atNine,
    "crash.ts": dotCart("if (x === 3) throw new Error();"),
    "crash.scenario.json": dotScenario({ game: "./crash.ts", snapshots: [1, 5] }),
    "crash.snapshots/0001.png": atNine,
    "crash.snapshots/0009.png": atNine,
  });
  const before = inventory(cwd);
  const { status, stdout } = await gbmeta(["test", "--update", "--report", scratch()], { cwd });
  assert.is(status, 1, "the crash still fails");
  const changes = [
    "added walk.snapshots/0001.png",
    "updated walk.snapshots/0002.png",
    "updated walk.snapshots/0003.png",
    "removed walk.snapshots/.0002.png.77-0.tmp",
    "removed walk.snapshots/0009.png",
    "removed walk.snapshots/checksums.txt",
  ];
  assert.equal(stdout.match(/(added|updated|removed) .*/g), changes);
  const after = inventory(cwd);
  const touched = Object.keys({ ...before, ...after }).filter((path) => before[path] !== after[path]);
  assert.equal(touched.sort(), changes.map((change) => change.split(" ")[1]).sort());
  assert.match(stdout, "gone.snapshots has no scenario");
  for (const frame of [1, 2, 3])
    await assertSameImage(join(cwd, `walk.snapshots/000${frame}.png`), dotImage(frame - 1));
});

test("everyFrame names the first frame that changed, between snapshots and outside the masks", async () => {
  const masks = [{ x: 0, y: 0, width: 1, height: 1 }];
  const scenario = (changes: object) => dotScenario({ everyFrame: true, masks, ...changes });
  const names = ["early", "longer", "masked"];
  const cwd = scratch({
    "cart.ts": dotCart('if (held(gb, "a")) screen[0] = 1;'),
    ...Object.fromEntries(names.map((name) => [`${name}.scenario.json`, scenario({})])),
  });
  assert.is((await gbmeta(["test", "--update"], { cwd })).status, 0);
  writeFileSync(join(cwd, "early.scenario.json"), scenario({ input: "2:right 4-5:right" }));
  writeFileSync(join(cwd, "longer.scenario.json"), scenario({ snapshots: [5, 6] }));
  writeFileSync(join(cwd, "longer.snapshots/0006.png"), atThree);
  writeFileSync(join(cwd, "masked.scenario.json"), scenario({ input: "2-4:right+a" }));

  const { status, stdout } = await gbmeta(["test"], { cwd });
  assert.is(status, 1);
  assert.equal(passedIn(stdout), ["masked"]);
  assert.match(stdout, "frame 3 is the first frame that changed (2 of 5 did).");
  assert.match(stdout, "covers 5 frames, but the scenario has 6");
  await assertSameImage(join(cwd, "gbmeta-report/early/0003.actual.png"), dotImage(1));

  const update = await gbmeta(["test", "--update"], { cwd });
  assert.match(update.stdout, "2 baselines changed");
  assert.equal(Object.keys(inventory(join(cwd, "gbmeta-report"))), ["index.html"], "the old failure is gone");
});

test("seed and sd reach the game, and no scenario sees another's state or saves", async () => {
  const cart = dotCart("if (gb.frameCount === 1) { x += gb.save.get(0) + gb.random(100); gb.save.set(0, 50); }");
  const cwd = scratch({ "cart.ts": cart });
  await gbmeta(["run", ".", "--frames", "1", "--save-dir", "card"], { cwd });
  const variants = { first: {}, second: {}, seeded: { seed: 7 }, saved: { sd: "card" } };
  for (const [name, changes] of Object.entries(variants)) {
    writeFileSync(join(cwd, `${name}.scenario.json`), dotScenario(changes));
  }
  assert.is((await gbmeta(["test", "--update", "--jobs", "1"], { cwd })).status, 0);
  const [first, ...others] = Object.keys(variants).map((name) => readFileSync(join(cwd, `${name}.snapshots/0005.png`)));
  assert.equal(
    others.map((png) => png.equals(first)),
    [true, false, false],
  );
});

test("a game is loaded once, and a thread stays with it until it has no work left", async () => {
  const queue = new GameQueue();
  for (const work of ["led 1", "hello 1", "led 2", "led 3"]) queue.add(bundledCart(work.split(" ")[0]), work);
  const [one, other] = [queue.take(), queue.take()];
  const taken = [one, other, one, other].map((thread) => thread.next().value);
  assert.equal(
    taken.map(([work]) => work),
    ["led 1", "hello 1", "led 2", "led 3"],
  );
  assert.is(await taken[0][1].load(), await taken[3][1].load());
  assert.ok(one.next().done);
});

test("shards share the scenarios out, each to one", async () => {
  const cwd = scratch(
    Object.fromEntries(["a", "b", "c"].map((name) => [`${name}.scenario.json`, dotScenario({ game: "tiling" })])),
  );
  const shards = await Promise.all(["1/2", "2/2"].map((shard) => gbmeta(["test", "-u", "--shard", shard], { cwd })));
  assert.equal(
    shards.map(({ stdout }) => passedIn(stdout)),
    [["a", "c"], ["b"]],
  );
});

test("a shard that the others leave empty passes, and says so", async () => {
  const cwd = scratch(WALK);
  const { status, stdout } = await gbmeta(["test", "--shard", "2/2", "--junit", "junit.xml"], { cwd });
  assert.is(status, 0);
  assert.match(stdout, "This shard is empty");
  assert.match(readFileSync(join(cwd, "junit.xml"), "utf8"), 'tests="0"');
});

for (const [name, args, message] of [
  ["a folder with no scenario, even beside one", [".", "empty"], /No scenario found in .*empty/],
  ["a path that is not there", ["walks"], /walks: no such file/],
  ["a file that is no scenario", ["cart.ts"], /must end in \.scenario\.json/],
  ["a shard of a folder with no scenario", ["empty", "--shard", "2/2"], /No scenario found/],
  ["a JUnit file over a scenario", ["--junit", "walk.scenario.json"], /not a \.scenario\.json/],
  ["shard 0", ["--shard", "0/2"], /from 1 to n/],
  ["a report over a page of the user's", ["--report", "empty"], /index\.html is not a report/],
] as const) {
  test(`${name} is refused`, async () => {
    const { status, stderr } = await gbmeta(["test", ...args], {
      cwd: scratch({ ...WALK, "empty/index.html": "mine" }),
    });
    assert.is(status, 2);
    assert.match(stderr, message);
  });
}

testWith("sh")("--update on a full disk keeps the old baselines, and leaves no draft", () => {
  const cwd = scratch({ ...WALK, "walk.snapshots/0005.png": atNine, "walk.snapshots/0009.png": atNine });
  const before = inventory(cwd);
  const limited = ["-c", 'ulimit -f 0 && exec "$@"', "sh", process.execPath, distPath("cli.js"), "test", "--update"];
  const { status, stderr } = spawnSync("sh", limited, { cwd, encoding: "utf8" });
  assert.is(status, 2);
  assert.match(stderr, "Cannot write walk.snapshots/0005.png: file too large.");
  assert.equal(inventory(cwd), before);
});

test("a kill in the middle of --update leaves each baseline old or new, and whole", async () => {
  const frames = Array.from({ length: 60 }, (_, index) => index + 10);
  const cwd = scratch({
    ...WALK,
    "walk.scenario.json": dotScenario({ snapshots: frames }),
    ...Object.fromEntries(frames.map((frame) => [`walk.snapshots/00${frame}.png`, atNine])),
  });
  const run = startGbmeta(["test", "--update"], cwd);
  const baseline = (frame: number) => join(cwd, `walk.snapshots/00${frame}.png`);
  while (readFileSync(baseline(12)).equals(atNine)) await new Promise((resolve) => setTimeout(resolve, 2));
  run.child.kill("SIGKILL");
  await run.closed;
  for (const path of frames.map(baseline)) {
    if (!readFileSync(path).equals(atNine)) await assertSameImage(path, dotImage(3));
  }
});

test("a closed pipe neither stops a run nor changes its status", async () => {
  const cwd = scratch({ ...WALK, "walk.snapshots/0005.png": atNine });
  const run = startGbmeta(["test"], cwd);
  run.child.stdout.destroy();
  assert.is((await run.closed)[0], 1);
  assert.ok(existsSync(join(cwd, "gbmeta-report/index.html")));
});

test("--watch runs again what a save affects, and ends on Ctrl-C", async () => {
  const cwd = scratch({
    ...WALK,
    "cart.ts": `import { speed } from "./lib/speed.ts";\n${dotCart("x *= speed;")}`,
    "lib/speed.ts": "export const speed = 1;",
    "other/own.ts": dotCart(),
    "other/own.scenario.json": dotScenario({ game: "./own.ts" }),
    "other/own.snapshots/0005.png": atThree,
  });
  const run = startGbmeta(["test", "--watch", "--junit", "junit.xml"], cwd);
  const save = (path: string, text: string, summary: string, ...errors: RegExp[]) => {
    writeFileSync(join(cwd, path), text);
    return run.until(new RegExp(`${summary}[^]*Watching`), ...errors);
  };
  await run.until(/2 passed, 0 failed\s+Watching/);
  assert.not.match(await save("lib/speed.ts", "export const speed = 2;", "1 passed, 1 failed"), "other/own");
  await save("lib/speed.ts", "export const speed = ;", "1 passed, 1 failed", /lib\/speed.ts:1:/);
  await save("lib/speed.ts", "export const speed = 1;", "2 passed, 0 failed");
  assert.match(await save("lib/new.scenario.json", dotScenario({ game: ".." }), "2 passed, 1 failed"), "is missing");
  run.child.kill("SIGINT");
  assert.is((await run.closed)[0], 130);
  assert.not.ok(readdirSync(cwd).some((name) => name.endsWith(".tmp")));
});

test("a plain run lists the baselines that a renamed scenario has left behind", async () => {
  const png = await dotImage(3).toBuffer();
  const cwd = scratch({
    "cart.ts": dotCart(),
    "new.scenario.json": dotScenario(),
    "new.snapshots/0005.png": png,
    "old.snapshots/0005.png": png,
  });
  const { status, stdout } = await gbmeta(["test"], { cwd });
  assert.is(status, 0);
  assert.match(stdout, "old.snapshots has no scenario any more");
});

test("JUnit XML attaches a failure's images as GitLab and Jenkins want them, and nothing that a game prints", async () => {
  const cwd = scratch({
    "game/cart.ts": dotCart('if (gb.frameCount === 1) console.log("[[ATTACHMENT|cart.ts]]");'),
    "game/walk.scenario.json": dotScenario(),
    "game/walk.snapshots/0005.png": await dotImage(4).toBuffer(),
  });
  const attached = async (CI_PROJECT_DIR: string) => {
    await gbmeta(["test", "--junit", "junit.xml"], { cwd: join(cwd, "game"), env: { CI_PROJECT_DIR } });
    const xml = readFileSync(join(cwd, "game/junit.xml"), "utf8");
    return [...xml.matchAll(/\[\[ATTACHMENT\|(.*)\]\]/g)].map(([, path]) => path);
  };
  const images = ["diff", "actual", "expected"].map((kind) => `game/gbmeta-report/walk/0005.${kind}.png`);
  assert.equal(await attached(realpathSync(cwd)), images);
  assert.equal(
    await attached(""),
    images.map((path) => realpathSync(join(cwd, path))),
  );
});

test.run();
