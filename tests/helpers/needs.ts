import { test } from "uvu";
import { findProgram } from "../../scripts/find-program.ts";

/** `test` if all these programs are on PATH. Otherwise `test.skip`, and the run says what is missing. */
export function testNeeding(what: string, programs: string[]) {
  const missing = programs.filter((program) => !findProgram(program));
  if (missing.length === 0) return test;
  console.log(`Skipped: ${what} need ${missing.join(" and ")}. .ci/run installs them.`);
  return test.skip;
}
