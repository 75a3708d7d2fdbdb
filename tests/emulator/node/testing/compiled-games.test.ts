import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PACKAGE_ROOT } from "../../../../emulator/node/installation/package-paths.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

const firmware = (name: string) => readFileSync(join(PACKAGE_ROOT, "tests/firmware", `${name}.bin`));
const scenario = (name: string, changes: object) => JSON.stringify({ game: `./${name}.bin`, ...changes });

test("a game that is built again with other options keeps its baselines, random numbers included", async () => {
  const games = ["demo", "dice"];
  const play = { input: "3-10:right+up 4:a 8:a", snapshots: [1, 12], everyFrame: true };
  const cwd = scratch();
  for (const name of games) {
    writeFileSync(join(cwd, `${name}.bin`), firmware(name));
    writeFileSync(join(cwd, `${name}.scenario.json`), scenario(name, play));
  }
  assert.match((await gbmeta(["test", "--update", "--jobs", "1"], { cwd })).stdout, "6 baselines changed");
  for (const name of games) {
    assert.not.ok(firmware(name).equals(firmware(`${name}-O2`)));
    writeFileSync(join(cwd, `${name}.bin`), firmware(`${name}-O2`));
  }
  const { stdout } = await gbmeta(["test", "--jobs", "1"], { cwd });
  assert.equal(stdout.match(/^(ok|FAIL) .*/gm).sort(), ["ok    demo.scenario.json", "ok    dice.scenario.json"]);
});

test("a game that freezes has hung, in a loop of one instruction or more, even under --update", async () => {
  const [STR_R3_AT_R3, BRANCH_TO_ITSELF, BRANCH_ONE_BACK] = [Buffer.of(0x1b, 0x60), 0xe7fe, 0xe7fd];
  // The planted bug's store becomes a branch.
  const frozenBy = (branch: number) => {
    const image = firmware("demo");
    image.writeUInt16LE(branch, image.indexOf(STR_R3_AT_R3));
    return image;
  };
  const cwd = scratch({
    "one.bin": frozenBy(BRANCH_TO_ITSELF),
    "one.scenario.json": scenario("one", { input: "1:b 3:down 5:b", snapshots: [9] }),
    "two.bin": frozenBy(BRANCH_ONE_BACK),
    "two.scenario.json": scenario("two", { input: "1:b 3:down 30:b", snapshots: [32] }),
  });
  const { status, stdout } = await gbmeta(["test", "--update", "--jobs", "1"], { cwd });
  assert.is(status, 1);
  assert.match(stdout, /one hung in frame 5: .*endless loop at 0x/);
  assert.match(stdout, "two hung in frame 30: for 30 s of play it did not read the buttons");
  assert.match(stdout, "0 baselines changed");
});

test.run();
