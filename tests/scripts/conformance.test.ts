import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { runRecordedCases } from "../../scripts/conformance/recorded-cases.ts";
import { scratch } from "../helpers/scratch.ts";

const DATA = join(PACKAGE_ROOT, "tests/data");

for (const [folder, count] of [
  ["conformance", 1386],
  ["conformance-more", 153],
] as const) {
  test(`every case recorded in ${folder} is matched`, () => {
    const results = runRecordedCases(join(DATA, folder));
    assert.equal(results.filter(({ failure }) => failure).slice(0, 5), []);
    assert.is(results.length, count);
  });
}

for (const [file, right, wrong] of [
  ["display.jsonl", '"crc32":"3', '"crc32":"4'],
  ["buttons.jsonl", '"pressed":1', '"pressed":0'],
  ["collide.jsonl", "true", "false"],
]) {
  test(`a wrong value in ${file} fails its case alone, in a file with a byte-order mark and CRLF`, () => {
    const line = readFileSync(join(DATA, "conformance", file), "utf8").split("\n")[0];
    const folder = scratch();
    writeFileSync(join(folder, file), `\ufeff${line}\r\n\r\n${line.replace(right, wrong)}\r\n`);
    assert.equal(
      runRecordedCases(folder).map(({ failure }) => failure !== undefined),
      [false, true],
    );
  });
}

test("a folder without cases, and a line that is not JSON, are refused by name", () => {
  const folder = scratch();
  assert.throws(() => runRecordedCases(folder), /has no cases/);
  writeFileSync(join(folder, "collide.jsonl"), "\n{oops");
  assert.throws(() => runRecordedCases(folder), /collide\.jsonl:2 is not JSON/);
});

test.run();
