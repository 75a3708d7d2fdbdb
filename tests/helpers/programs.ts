import { test } from "uvu";
import { findProgram } from "../../scripts/find-program.ts";

/** `test` if these programs are installed, else `test.skip`. Under CI a skipped test is a failure. */
export function testWith(...programs: string[]) {
  return programs.every((name) => findProgram(name)) ? test : test.skip;
}
