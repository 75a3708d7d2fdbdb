import { test } from "uvu";
import { findProgram } from "../../scripts/find-program.ts";

/** `test` if these programs are installed. Otherwise `test.skip`, which under CI is a failure. */
export function testWith(...programs: string[]) {
  const missing = programs.filter((program) => !findProgram(program));
  if (missing.length === 0) return test;
  console.log(`Skipped: the tests that need ${missing.join(" and ")}. .ci/run installs them.`);
  return test.skip;
}
