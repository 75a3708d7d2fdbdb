// `npm test [-- PATH...]`: builds, runs every *.test.ts under the paths, and ends with "N passed, N failed".
import { availableParallelism } from "node:os";
import { parseArgs } from "node:util";
import { compileTests } from "./test/compile.ts";
import { findTestFiles, runTestFile, usesBrowser } from "./test/test-files.ts";

const { values, positionals } = parseArgs({ options: { "no-build": { type: "boolean" } }, allowPositionals: true });
if (!values["no-build"]) await import("./build.ts");

const files = findTestFiles(positionals.length > 0 ? positionals : ["tests"]);
const totals = { passed: 0, failed: 0, skipped: 0 };
if (files.length === 0) {
  console.log("FAIL no test files were found");
  totals.failed++;
}
const { runner, scripts } = await compileTests(files);
const waiting = new Map(files.map((file, index) => [file, scripts[index]]));

async function runLane(takes: (file: string) => boolean): Promise<void> {
  for (const [file, script] of waiting) {
    if (!takes(file)) continue;
    waiting.delete(file);
    const { passed, failed, skipped, output, seconds } = await runTestFile(runner, file, script);
    console.log(`${failed > 0 ? "FAIL" : "ok  "} ${file} (${passed} in ${seconds.toFixed(1)} s)`);
    if (failed > 0) console.log(output);
    else for (const reason of new Set(output.match(/Skipped: .*/g))) console.log(`     ${reason}`);
    totals.passed += passed;
    totals.failed += failed;
    totals.skipped += skipped;
  }
}

// A lane for each core, and one more for the time that tests spend waiting. That one takes no browser: its game plays in
// real time, so a browser that is short of a core has more frames to compute.
const lanes = Array.from({ length: availableParallelism() }, () => runLane(() => true));
await Promise.all([...lanes, runLane((file) => !usesBrowser(file))]);

console.log(`${totals.passed} passed, ${totals.failed} failed${totals.skipped ? `, ${totals.skipped} skipped` : ""}`);
process.exitCode = totals.failed > 0 ? 1 : 0;
