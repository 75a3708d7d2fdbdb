import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { at, BUILDS, bugsProject } from "../../../helpers/bugs.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { scratch } from "../../../helpers/scratch.ts";

/** Each bug's buttons, what the report must say, and the stack that it must have down to `loop`. */
const BUGS: Record<string, [string, RegExp, ...string[]]> = {
  "null write": ["a", /wrote 2 bytes through a null pointer, at 0x00000002/, at("heal", "// null write")],
  "null virtual call": ["b", /read 4 bytes through a null pointer/, at("fight", "// null virtual call")],
  "wild memcpy": [
    "up",
    /it read a byte at 0x30000004, where there is no memory/,
    "at memcpy",
    at("load_level", "// wild memcpy"),
  ],
  "unaligned read": [
    "down",
    /read 4 bytes at .* not aligned/,
    at("word_at", "// unaligned read"),
    at("read_header", "// inlined call"),
  ],
  "runaway recursion": [
    "left",
    /stack overflow/,
    at("flood_fill", "void flood_fill"),
    at("flood_fill", "// runaway recursion"),
  ],
  "stack into heap": ["right", /stack overflow, into the heap/, at("find_path", "// stack into heap")],
  "failed malloc": ["menu", /malloc gave null for 40,000 bytes/, at("allocate", "// failed malloc")],
  "failed assert": ["home", /assert\(number < LEVELS\) failed/, at("enter_level", "// failed assert")],
  "bad save slot": ["a+b", /hung in frame 10/, at("save_score", "// bad save slot")],
  "endless loop": ["a+up", /hung in frame/, at("wait_for_release", "// endless loop")],
  "slow function": ["a+down", /overr/, at("think", "// slow function")],
  "crash in a handler": [
    "a+left",
    /wrote 4 bytes at 0x30000000/,
    at("on_interrupt", "// crash in a handler"),
    at("pendsv_handler", "void pendsv_handler"),
    `${at("interrupt_self", "// interrupted")}, interrupted`,
  ],
  "tail call": ["a+right", /no memory/, "at memcpy", "at copy_bytes, by a tail call", at("copy_level", "// tail call")],
};

const scenarios = Object.fromEntries(
  Object.entries({ ...BUGS, "no bug": [""] }).map(([name, [buttons]]) => {
    const steps = [{ wait: 9 }, buttons ? { press: buttons } : { wait: 1 }, { wait: 3 }, { expect: "true" }];
    return [`${name}.scenario.json`, JSON.stringify({ game: "build/bugs.elf", steps })];
  }),
);

for (const build of BUILDS) {
  test(`gbmeta test leads from each bug of ${build} to its line`, async () => {
    const cwd = scratch({ ...bugsProject(build), ...scenarios });
    const env = { GITHUB_ACTIONS: "true", GITHUB_WORKSPACE: cwd };
    const { stdout } = await gbmeta(["test", "--jobs", "1", "--junit", "junit.xml"], { cwd, env });
    const annotations = [...stdout.matchAll(/^::\w+ file=(.*?),line=(\d+),title=(.*?)\.scenario\.json::(.*)/gm)];
    const [junit, report] = ["junit.xml", "gbmeta-report/index.html"].map((path) =>
      readFileSync(join(cwd, path), "utf8"),
    );
    for (const [name, [, message, ...stack]] of Object.entries(BUGS)) {
      const found = annotations.find((annotation) => annotation[3] === name && message.test(annotation[4]));
      assert.ok(found, `nothing like ${message} for the ${name} in:\n${stdout}`);
      const [, file, line, , text] = found;
      const own = stack.find((call) => call.includes("bugs.cpp"));
      assert.match(text, stack.map((call) => `    ${call}%0A`).join(""));
      assert.match(text, /at loop \(bugs\.cpp:\d+\)%0A {4}at main \(bugs\.cpp:\d+\)%0A {2}bugs\.cpp:\d+ \| /);
      assert.match(own, `(${file}:${line})`, `the ${name} is pinned to ${file}:${line}`);
      for (const output of [stdout.replace(/^::.*/gm, ""), junit, report]) assert.match(output, own);
    }
    assert.not.ok(annotations.some((annotation) => annotation[3] === "no bug"));
  });
}

test("a report quotes the author's line, and folds recursion", async () => {
  const { stderr, status } = await gbmeta(["run", "build/bugs.elf", "--frames", "9", "--input", "5:left"], {
    cwd: scratch(bugsProject()),
  });
  assert.is(status, 1);
  const crash = stderr.slice(stderr.indexOf("error: ")).split("\n");
  assert.match(crash[0], /^error: bugs crashed in frame 5: .*stack overflow/);
  assert.match(crash.join("\n"), /\n {4}… that call \d{4} more times\n/);
  assert.ok(crash.length < 12);
  assert.match(crash.at(-2), /^ {2}bugs\.cpp:\d+ \| .*flood_fill/);
});

test.run();
