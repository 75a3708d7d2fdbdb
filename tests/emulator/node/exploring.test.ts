import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Explorer } from "../../../emulator/node/exploring/explorer.ts";
import { PACKAGE_ROOT } from "../../../emulator/node/installation/package-paths.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

const firmware = (name: string) => join(PACKAGE_ROOT, "tests/firmware", name);
const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));
const cart = (variables: string, loop: string) => `import { BUTTON_A, BUTTON_B, BUTTON_HOME } from "gbmeta";
${variables}
export function loop(gb) {
  const pressed = (button) => gb.buttons.pressed(button);
  ${loop}
}`;

async function explore(cwd: string, game: string, frames: number, ...options: string[]) {
  const args = ["explore", game, "-o", "out", "--json", "--frames", String(frames), "--jobs", "1", ...options];
  const { status, stdout, stderr } = await gbmeta(args, { cwd });
  assert.ok(stdout, stderr);
  return { status, ...JSON.parse(stdout) };
}

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return paths.flatMap((path) =>
    statSync(join(folder, path)).isFile() ? [[path, readFileSync(join(folder, path), "base64")]] : [],
  );
}

for (const game of ["puzzles.elf", "puzzles.cart.ts"]) {
  test(`the search of ${game} finds a ten-move code, A on one pixel and the 256th press`, async () => {
    const explorer = await Explorer.open(firmware(game), { jobs: 1 });
    const enough = new Error("All three are found.");
    let bugs = [];
    const onProgress = ({ sightings }) => {
      bugs = [...sightings.values()].map(({ fault }) => /cheat|dig|overflow/.exec(fault.message)?.[0]);
      if (bugs.length >= 3) throw enough;
    };
    await explorer
      .search({ frames: 100_000, onProgress })
      .catch((error) => assert.is(error, enough))
      .finally(() => explorer.close());
    assert.equal(bugs.sort(), ["cheat", "dig", "overflow"]);
  });
}

test("a game gets a suite that passes, a contact sheet, and a list of what never ran", async () => {
  const cwd = scratch();
  const result = await explore(cwd, firmware("coins.elf"), 200);
  assert.equal([result.status, result.findings], [0, []]);
  assert.ok(result.instructionsKept >= 0.95 * result.instructionsReached);
  assert.ok(existsSync(join(cwd, result.contactSheet)));
  const unreached = result.unreached.map(({ name }) => name);
  assert.ok(unreached.includes("hard_fault_handler") && !unreached.includes("card_load"));
  const tested = await gbmeta(["test", "out", "--jobs", "1"], { cwd });
  assert.is(tested.status, 0, tested.stdout);
  assert.match(tested.stdout, `${result.scenarios.length} passed`);
});

for (const game of [firmware("puzzles.elf"), "tilemap"]) {
  test(`exploring ${game.replace(/.*\//, "")} writes the same files on one thread as on two`, async () => {
    const [one, two] = [scratch(), scratch()];
    const results = await Promise.all([explore(one, game, 1000), explore(two, game, 1000, "--jobs", "2")]);
    assert.equal(results[1], results[0]);
    assert.equal(filesIn(two), filesIn(one));
  });
}

test("each bug is found once, with its stack and a scenario that fails for it", async () => {
  const cwd = scratch();
  const { status, findings } = await explore(cwd, firmware("bugs.elf"), 600);
  assert.is(status, 1);
  for (const cause of [/wrote .* null pointer/, /malloc/, /stack overflow/, /unaligned|not aligned|multiple of/]) {
    assert.ok(
      findings.some(({ message }) => cause.test(message) && /bugs\.cpp:\d+/.test(message)),
      String(cause),
    );
  }
  const written = findings.filter(({ message }) => /wrote .* null pointer/.test(message));
  assert.is(written.length, 1);
  assert.match(readJson(cwd, written[0].scenario).input, /^\d:a$/);
  assert.not.match(JSON.stringify(findings), "assert(", "only Home fails the assert");
  assert.match((await gbmeta(["test", "out/findings", "--jobs", "1"], { cwd })).stdout, `${findings.length} failed`);
});

test("a broken rule is a finding, and the suite keeps the rules", async () => {
  const cwd = scratch({ "cart.ts": cart("export let lives = 3;", "if (pressed(BUTTON_B)) lives--;") });
  const { findings, scenarios } = await explore(cwd, ".", 2000, "--always", "lives >= 0", "--always", "lives < 4");
  assert.equal(
    findings.map(({ message }) => message),
    ["In frame 7, lives >= 0 is not true.\n  lives is -1"],
  );
  assert.is(readJson(cwd, findings[0].scenario).input, "1:b 3:b 5:b 7:b");
  assert.match((await gbmeta(["test", findings[0].scenario], { cwd })).stdout, "lives >= 0 is not true");
  assert.equal(readJson(cwd, scenarios[0]).always, ["lives >= 0", "lives < 4"]);
});

test("$still counts on through a checkpoint", async () => {
  const { findings } = await explore(scratch(), firmware("puzzles.elf"), 1200, "--always", "$still < 70");
  assert.match(findings[0].message, /^In frame 71, .*\$still is 70/s);
});

test("a mistake in a rule is refused, and nothing is written", async () => {
  const cwd = scratch({ "cart.ts": cart("export let lives = 3;", "") });
  const { status, stderr } = await gbmeta(["explore", ".", "-o", "out", "--always", "livs > 0"], { cwd });
  assert.is(status, 2);
  assert.match(stderr, 'Did you mean "lives"?');
  assert.equal(filesIn(cwd).length, 1);
});

test("Home is pressed only when asked for", async () => {
  const cwd = scratch({ "cart.ts": cart("", 'if (pressed(BUTTON_HOME)) throw new Error("home");') });
  assert.equal((await explore(cwd, ".", 2000)).findings, []);
  const { findings } = await explore(cwd, ".", 2000, "--home");
  assert.is(readJson(cwd, findings[0].scenario).input, "1:home");
});

test("a button that is held as the game starts is tried", async () => {
  const loop = 'if (gb.frameCount === 1 && pressed(BUTTON_B)) throw new Error("wiped");';
  const explorer = await Explorer.open(scratch({ "cart.ts": cart("", loop) }), { jobs: 1 });
  const { sightings, played } = await explorer.search({ frames: 1000 }).finally(() => explorer.close());
  assert.match([...sightings.values()][0].fault.message, "Error: wiped");
  assert.is(played, 1000);
});

test("a search goes on from the end of a scenario, restart and saves included", async () => {
  const steps = [{ wait: 500 }, { restart: true }, { wait: 3 }, { expect: "$frame == 3" }];
  const loop = `if (gb.frameCount === 499) gb.save.set(0, 5);
    if (gb.save.get(0) === 5 && pressed(BUTTON_A)) throw new Error("level 5");`;
  const cwd = scratch({
    "cart.ts": cart("", loop),
    "level.scenario.json": JSON.stringify({ game: "./cart.ts", steps }),
  });
  const { findings, scenarios } = await explore(cwd, "level.scenario.json", 600);
  assert.match(findings[0].message, "crashed in frame 4: Error: level 5");
  assert.match((await gbmeta(["test", findings[0].scenario], { cwd })).stdout, "Error: level 5");
  assert.is((await gbmeta(["test", ...scenarios], { cwd })).status, 0);
});

test("a second run replaces nothing", async () => {
  const cwd = scratch({ "out/explored-01.scenario.json": "mine", "out/explored-02.snapshots/0001.png": "mine" });
  await explore(cwd, "hello", 300);
  const before = filesIn(cwd);
  const { scenarios } = await explore(cwd, "hello", 300, "--seed", "1");
  assert.ok(scenarios.length > 0);
  assert.equal(
    filesIn(cwd).filter(([path]) => before.some(([earlier]) => earlier === path)),
    before,
  );
  assert.is(readFileSync(join(cwd, "out/explored-01.scenario.json"), "utf8"), "mine");
});

test("a cart that crashes as it starts is a finding, and has no suite", async () => {
  const cwd = scratch({ "cart.ts": cart('export function setup() { throw new Error("early"); }', "") });
  const { status, findings, scenarios } = await explore(cwd, ".", 100_000);
  assert.equal([status, findings.length, scenarios], [1, 1, []]);
  assert.match(findings[0].message, "Error: early");
});

test.run();
