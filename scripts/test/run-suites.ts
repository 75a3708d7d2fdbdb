// Runs one test file's uvu suites and counts for itself, since uvu exits 0 on several kinds of broken suite.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

type QueuedSuite = () => Promise<[errors: string | true, passed: number, skipped: number, total: number]>;

const [file, script] = process.argv.slice(2);
const tally: Tally = { passed: 0, failed: 0, skipped: 0 };

function fail(reason: string, count: number = 1): void {
  console.log(`\n${reason}`);
  tally.failed += count;
}

// With UVU_DEFER set, run() only queues a suite.
const queue: QueuedSuite[] = [];
Object.assign(globalThis, { UVU_DEFER: true, UVU_QUEUE: [queue] });
const { test } = await import("uvu");
await import(pathToFileURL(script).href);

const source = readFileSync(file, "utf8");
const suites = queue.splice(0);
const declaredSuites = (source.match(/[=] suite[(<]/g)?.length ?? 0) + (/^\s*test[(.]/m.test(source) ? 1 : 0);
if (/\.only\(/.test(source)) fail("A stray .only hides the other tests.");

for (const suite of suites) {
  const [errors, passed, skipped, total] = await suite();
  tally.passed += passed;
  tally.skipped += skipped;
  if (passed < total)
    fail(errors === true ? "A hook threw, or a test threw what is not an Error." : errors, total - passed);
  else if (total + skipped === 0) fail("A suite has no tests.");
}

// Running the default suite once more finds tests that were declared after its run().
test.run();
const [, , , neverQueued] = await queue[0]();
if (neverQueued > 0 || suites.length < Math.max(declaredSuites, 1))
  fail("A suite's run() is missing or comes too early.");
if (tally.skipped > 0 && process.env.CI) fail("Under CI no test may be skipped.");

process.send?.(tally, () => process.exit());
