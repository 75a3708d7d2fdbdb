// `npm test [-- PATH...]`: builds, runs every *.test.ts under the paths, and ends with "N passed, N failed".
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { compileTests } from "./test/compile.ts";
import { findTestFiles, runTestFile } from "./test/test-files.ts";

const { values, positionals } = parseArgs({ options: { "no-build": { type: "boolean" } }, allowPositionals: true });
if (!values["no-build"]) await import("./build.ts");

const files = findTestFiles(positionals.length > 0 ? positionals : ["tests"]);
const totals = { passed: 0, failed: 0, skipped: 0 };
if (files.length === 0) {
  console.log("FAIL no test files were found");
  totals.failed++;
}
const { runner, scripts } = await compileTests(files);
const waiting = files.entries();

// Many tests wait on a child process or a timer, so one more than the cores keeps them all busy.
const lanes = Array.from({ length: availableParallelism() + 1 }, async () => {
  for (const [index, file] of waiting) {
    const { passed, failed, skipped, output, seconds } = await runTestFile(runner, file, scripts[index]);
    console.log(`${failed > 0 ? "FAIL" : "ok  "} ${file} (${passed} in ${seconds.toFixed(1)} s)`);
    if (failed > 0) console.log(output);
    else for (const reason of new Set(output.match(/Skipped: .*/g))) console.log(`     ${reason}`);
    totals.passed += passed;
    totals.failed += failed;
    totals.skipped += skipped;
  }
});
await Promise.all(lanes);

console.log(`${totals.passed} passed, ${totals.failed} failed${totals.skipped ? `, ${totals.skipped} skipped` : ""}`);
process.exitCode = totals.failed > 0 ? 1 : 0;
