// `npm run conformance -- DIR`: checks the emulator against the outputs recorded in DIR.
import { resolve } from "node:path";
import { InputError } from "../emulator/board/errors.ts";
import { type CaseResult, runRecordedCases } from "./conformance/recorded-cases.ts";

const MAX_FAILURES_SHOWN = 10;

function report(results: CaseResult[]): void {
  for (const group of new Set(results.map((result) => result.group))) {
    const cases = results.filter((result) => result.group === group);
    const failed = cases.filter((result) => result.failure);
    console.log(
      `${failed.length > 0 ? "FAIL" : "ok  "} ${group.padEnd(28)} ${cases.length - failed.length}/${cases.length}`,
    );
    for (const { id, failure } of failed.slice(0, MAX_FAILURES_SHOWN)) console.log(`       ${id}: ${failure}`);
  }
  const failures = results.filter((result) => result.failure).length;
  console.log(`${results.length - failures} passed, ${failures} failed`);
  process.exitCode = failures > 0 ? 1 : 0;
}

try {
  const [folder, ...extra] = process.argv.slice(2);
  if (!folder || extra.length > 0)
    throw new InputError("Usage: npm run conformance -- DIR, such as tests/data/conformance");
  // npm runs scripts in the package's folder, and says where it was started.
  report(runRecordedCases(resolve(process.env.INIT_CWD ?? ".", folder)));
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
