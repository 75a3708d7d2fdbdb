import { spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createProgram } from "../emulator/node/commands/program.ts";
import { openPath } from "./helpers/carts.ts";
import { scratch } from "./helpers/scratch.ts";

const pages = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []))];
const read = (page: string) => readFileSync(page, "utf8");

/** Each ```ts block, named after its page and line. */
const samples = pages.flatMap((page) =>
  [...read(page).matchAll(/^```ts\n(.*?)^```/gms)].map(({ 1: source, index, input }) => {
    const line = input.slice(0, index).split("\n").length;
    return [`${page.replace(/\W/g, "-")}-${line}.ts`, source];
  }),
);

// A project of a user's, with this checkout as its gbmeta.
const compilerOptions = {
  strict: true,
  noEmit: true,
  target: "ES2022",
  module: "Preserve",
  moduleDetection: "force",
  types: ["node"],
};
const project = scratch({ ...Object.fromEntries(samples), "tsconfig.json": JSON.stringify({ compilerOptions }) });
if (existsSync("docs/samples")) cpSync("docs/samples", project, { recursive: true });
mkdirSync(join(project, "node_modules"));
symlinkSync(resolve("."), join(project, "node_modules/gbmeta"), "junction");
for (const name of ["@types", "uvu"])
  symlinkSync(resolve("node_modules", name), join(project, "node_modules", name), "junction");

test("every code sample type-checks against the built package", () => {
  assert.ok(samples.length > 0);
  const tsc = resolve("node_modules/typescript/bin/tsc");
  const { stdout, status } = spawnSync(process.execPath, [tsc], { cwd: project, encoding: "utf8" });
  assert.is(status, 0, stdout);
});

for (const [name] of samples.filter(([, source]) => /^export .*\bloop\b/m.test(source))) {
  test(`the cart in ${name} runs under every button, with no warning`, async () => {
    const warnings = [];
    const game = await openPath(join(project, name));
    const machine = game.start({ checkDma: true, onWarning: (text) => warnings.push(text) });
    while (machine.frame < 32) machine.step(machine.frame % 2 ? 1 << (machine.frame >> 2) : 0);
    assert.equal(warnings, []);
  });
}

test("every link leads to a file and a heading that exist", () => {
  const anchorsOf = (page: string) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replace(/ /g, "-"),
    );
  const broken = pages.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : [`${page}: ${link}`];
    }),
  );
  assert.equal(broken, []);
});

test("the README lists every page, and the command-line page every command and option", () => {
  assert.equal(
    pages.slice(1).filter((page) => !read("README.md").includes(`(${page})`)),
    [],
  );
  const names = createProgram().commands.flatMap((command) => [
    `gbmeta ${command.name()}`,
    ...command.options.map((option) => option.long),
  ]);
  assert.equal(
    names.filter((name) => !read("docs/cli.md").includes(name)),
    [],
  );
});

test.run();
