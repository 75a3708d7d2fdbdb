import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { scratch } from "../helpers/scratch.ts";

const IMPORT = `import { suite, test } from ${JSON.stringify(import.meta.resolve("uvu"))};\n`;
const PASSING = 'test("passes", () => {});\n';

// The words that the wrapper looks for are split here, or it would find them in this file.
const BROKEN = {
  failing: `${PASSING}test("fails", () => { throw new Error("no"); }); test.run();`,
  "before-hook": `test.before(() => { throw new Error("no"); });\n${PASSING}test.run();`,
  "after-hook": `test.after(() => { throw new Error("no"); });\n${PASSING}test.run();`,
  "thrown-string": 'test("fails", () => { throw "no"; }); test.run();',
  "missing-run": PASSING,
  "second-suite-not-run": `${PASSING}test.run();\nconst more = ${"suite"}("more"); more("lost", () => {});`,
  "declared-after-run": `${PASSING}test.run();\n${PASSING}`,
  "stray-only": `${PASSING}test.${"only"}("alone", () => {}); test.run();`,
  "early-exit": 'test("leaves", () => process.exit(0)); test.run();',
  "skipped-under-ci": `${PASSING}test.skip("later", () => {}); test.run();`,
};

function runWrapper(files: Record<string, string>) {
  const named = Object.entries(files).map(([name, source]) => [`${name}.test.ts`, IMPORT + source]);
  const folder = scratch({ "package.json": '{ "type": "module" }', ...Object.fromEntries(named) });
  const args = ["--import", "tsx", join("scripts", "test.ts"), "--no-build", folder];
  return new Promise<{ status: unknown; stdout: string }>((resolve) => {
    execFile(process.execPath, args, { env: { ...process.env, CI: "true" } }, (error, stdout) =>
      resolve({ status: error?.code ?? 0, stdout }),
    );
  });
}

test("each kind of broken suite fails", async () => {
  const { status, stdout } = await runWrapper(BROKEN);
  for (const name of Object.keys(BROKEN)) assert.match(stdout, new RegExp(`^FAIL .*${name}\\.test\\.ts`, "m"));
  assert.is(status, 1);
});

test("a folder with no tests fails", async () => {
  const { status, stdout } = await runWrapper({});
  assert.equal([status, stdout.trim().split("\n").at(-1)], [1, "0 passed, 1 failed"]);
});

test("a sound suite passes, and the last line has the totals", async () => {
  const { status, stdout } = await runWrapper({ sound: `${PASSING}${PASSING}test.run();` });
  assert.equal([status, stdout.trim().split("\n").at(-1)], [0, "2 passed, 0 failed"]);
});

test.run();
