import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseTar } from "nanotar";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { PACKAGE_ROOT } from "../../../emulator/node/installation/package-paths.ts";
import { loadBundle } from "../../../emulator/node/loading/load-bundle.ts";
import { bundledCart } from "../../../emulator/node/loading/locate-game.ts";
import { pageScript } from "../../../emulator/node/publishing/page-script.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { scratch } from "../../helpers/scratch.ts";

const parent = scratch({ "Mon Été/.git/HEAD": "", "taken/cart.ts": "mine" });
const project = join(parent, "Mon Été");
const made = await gbmeta(["new", "Mon Été"], { cwd: parent });
const manifest = JSON.parse(readFileSync(join(project, "package.json"), "utf8"));
const tarball = (folder: string) => readFileSync(join(folder, manifest.devDependencies.gbmeta.replace("file:", "")));
const entries = parseTar(gunzipSync(tarball(project)));

// What npm install does, without the network: unpack the tarball, and supply its dependencies.
const installed = join(project, "node_modules/gbmeta");
for (const { name, data = "" } of entries) {
  const path = join(installed, name.replace("package/", ""));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, data);
}
symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(installed, "node_modules"), "junction");
symlinkSync(join(PACKAGE_ROOT, "node_modules/@types"), join(project, "node_modules/@types"), "junction");

function assertRuns(script: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, ...args], { cwd: project, encoding: "utf8" });
  assert.is(status, 0, stdout + stderr);
}

test("a project is made in an empty repository, under a name that npm accepts", () => {
  assert.is(made.status, 0, made.stderr);
  assert.is(manifest.name, "mon-ete");
  assert.match(made.stdout, 'cd "Mon Été"');
});

test("it passes its scenario with the copy that it carries", () => {
  assertRuns(join(installed, "scripts/gbmeta.js"), "test");
});

test("it type-checks, even beside a Tiled tile set and the manual's node:test example", () => {
  const samples = readFileSync("docs/testing.md", "utf8").split(/^```\w*$/m);
  writeFileSync(
    join(project, "coin.test.ts"),
    samples.find((sample) => sample.includes('from "node:test"')),
  );
  assert.ok(manifest.devDependencies["@types/node"]);
  writeFileSync(join(project, "tiles.tsx"), '<?xml version="1.0"?><tileset/>');
  assertRuns(join(PACKAGE_ROOT, "node_modules/typescript/bin/tsc"));
});

test("its workflow runs only scripts that it has, and its scenario's schema is there", () => {
  const workflow = readFileSync(join(project, ".github/workflows/test.yml"), "utf8");
  const scripts = [...workflow.matchAll(/run: npm (?:run )?(\w+)/g)].map(([, script]) => script);
  assert.equal(
    scripts.filter((script) => script in manifest.scripts),
    ["typecheck"],
  );
  const { $schema } = JSON.parse(readFileSync(join(project, "walk.scenario.json"), "utf8"));
  assert.match(readFileSync(join(project, $schema), "utf8"), "everyFrame");
});

test("bundled code ships with its licence: in the package, in the scripts that users copy, and in a page", async () => {
  const copyright = (name: string) => /^Copyright.*\S/m.exec(readFileSync(`node_modules/${name}/LICENSE`, "utf8"))[0];
  const shipped = (path: string) => readFileSync(join(installed, "dist", path), "utf8");
  assert.match(shipped("LICENSES.txt"), copyright("fflate"));
  assert.ok(shipped("pages/firmware.js").includes(copyright("fflate")));
  const page = String(await pageScript(await loadBundle(bundledCart("hello"))));
  for (const script of [page, ...["browser/player.js", "site/studio.js", "pages/firmware.js"].map(shipped)]) {
    for (const notice of [copyright("lit"), "Apache License"]) assert.ok(script.includes(notice));
  }
});

test("no name in the tarball is cut short by tar's 100 characters", () => {
  assert.equal(
    entries.map(({ name }) => name).filter((name) => name.length >= 100),
    [],
  );
});

test("an installed copy makes a project with the same tarball", () => {
  assertRuns(join(installed, "scripts/gbmeta.js"), "new", "../second");
  assert.ok(tarball(join(parent, "second")).equals(tarball(project)));
});

test("a folder with files in it is left alone", async () => {
  const { status, stderr } = await gbmeta(["new", "taken"], { cwd: parent });
  assert.is(status, 2);
  assert.match(stderr, "taken is not empty");
  assert.equal(readdirSync(join(parent, "taken")), ["cart.ts"]);
});

test.run();
