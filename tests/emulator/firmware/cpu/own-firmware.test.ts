import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PACKAGE_ROOT } from "../../../../emulator/node/installation/package-paths.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

/** Everything that a run of our own firmware gives, with a tone playing. */
async function run(flags: string[], nodeOptions = "") {
  const cwd = scratch();
  const game = join(PACKAGE_ROOT, "tests/firmware/demo-O2.bin");
  const options = ["--frames", "8", "--input", "2-7:a+right", "--dump-ram", "ram", "--wav", "sound.wav", "--json"];
  const { status, stdout, stderr } = await gbmeta(["run", game, ...options, ...flags], {
    cwd,
    env: { NODE_OPTIONS: nodeOptions },
  });
  assert.is(status, 0, stderr);
  const [ram, sound] = ["ram", "sound.wav"].map((file) => crc32(readFileSync(join(cwd, file))));
  return { ...JSON.parse(stdout), wallMs: 0, ram, sound };
}

test("optimised firmware gives the same frame, time, instructions, RAM and sound translated, where eval is forbidden", async () => {
  const [interpreted, translated] = await Promise.all([
    run(["--interpret"]),
    run([], "--disallow-code-generation-from-strings"),
  ]);
  assert.equal(translated, interpreted);
});

test.run();
