// `npm run check-install [-- --git] [--toolchain DIR]`: installs gbmeta into an empty folder, from `npm pack`'s tarball or
// from this repository's git URL, and uses its commands and entry points there. With a folder that `.ci/newest-node` has
// filled, all that is done by its Node and npm. This needs the npm registry, so `npm test` omits it.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { GAME_ROUTE } from "../emulator/formats/dev-protocol.ts";
import { distPath, PACKAGE_ROOT } from "../emulator/node/installation/package-paths.ts";

const USES_ENTRY_POINTS = `
import { rgb565 } from "gbmeta";
import { expectFrame, loadGame } from "gbmeta/node";
import type { GbmetaPlayer } from "gbmeta/player";

export const framesPlayed = (player: GbmetaPlayer): number => player.frame;
const game = await loadGame("my game/cart.ts", { seed: 1 });
game.run(40, "10-40:right");
await expectFrame(game).toMatch("run.png");
console.log(rgb565(255, 0, 0), import.meta.resolve("gbmeta/player").split("/").pop());
`;

/** Games that between them use floating point, sound, the card and the translator. */
const COMPARED = ["shading", "tilemap", "raster", "pond", join(PACKAGE_ROOT, "tests/firmware/demo.bin")];

const { git, toolchain } = parseArgs({ options: { git: { type: "boolean" }, toolchain: { type: "string" } } }).values;
assert(process.env.npm_execpath, "Run this through npm: npm run check-install");
const nodePath = toolchain ? resolve(toolchain, "bin/node") : process.execPath;
const npmPath = toolchain ? resolve(toolchain, "node_modules/npm/bin/npm-cli.js") : process.env.npm_execpath;
const tools = toolchain ? [resolve(toolchain, "node_modules/.bin"), dirname(nodePath)] : [];
const env = { ...process.env, PATH: [...tools, process.env.PATH].join(delimiter) };

const scratch = mkdtempSync(join(tmpdir(), "gbmeta été "));
const folder = join(scratch, "empty folder");
const installed = join(folder, "node_modules/gbmeta");
const cli = join(installed, "scripts/gbmeta.js");

/** Returns what the program prints. A warning from Node or npm about gbmeta is a failure too. */
function node(args: string[], cwd: string = folder, program: string = nodePath): string {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: "utf8" });
  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(stderr, /^\(node:\d+\)|^npm warn .*gbmeta@/m);
  return stdout;
}

function npm(args: string[], cwd: string = folder): string {
  return node([npmPath, "--loglevel=warn", ...args], cwd);
}

async function step(name: string, check: () => unknown): Promise<void> {
  await check();
  console.log(`ok   ${name}`);
}

function install(): void {
  const pack = (): string => npm(["pack", "--pack-destination", scratch], PACKAGE_ROOT).trim().split("\n").pop() ?? "";
  const source = git ? ["--allow-git=all", `git+${pathToFileURL(PACKAGE_ROOT)}`] : [join(scratch, pack())];
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  npm(["install", "--no-audit", ...source]);
  assert.match(npm(["exec", "--no", "--", "gbmeta", "--help"]), /Usage: gbmeta/);
}

function makeProject(): void {
  node([cli, "new", "my game"]);
  for (const args of [["install", "--no-audit"], ["run", "typecheck"], ["test"], ["run", "build"]]) {
    npm(args, join(folder, "my game"));
  }
}

async function play(): Promise<void> {
  const server = spawn(nodePath, [cli, "play", "my game", "--port", "0", "--no-open"], { cwd: folder, env });
  try {
    const url = /http:\S+/.exec(String(await once(server.stdout, "data")))?.[0];
    for (const route of ["/", `${GAME_ROUTE}own`, `${GAME_ROUTE}tilemap`]) {
      assert.equal((await fetch(new URL(route, url))).status, 200, route);
    }
  } finally {
    server.kill();
  }
}

function useEntryPoints(): void {
  writeFileSync(join(folder, "check.ts"), USES_ENTRY_POINTS);
  const tsc = join(folder, "my game/node_modules/typescript/bin/tsc");
  node([tsc, "--strict", "--module", "nodenext", "--target", "es2022", "check.ts"]);
  assert.equal(node(["check.js"]).replace(/\p{Cc}\[\d+m/gu, ""), "63488 player.js\n");
}

/** Every frame and sample, from the installed copy and from this checkout under the Node that runs this script. */
function compareFrames(): void {
  const record = (game: string, command: string, program?: string): Buffer[] => {
    const options = ["--frames", "200", "--input", "5:a 10-120:right+up", "--gif", "all.gif", "--wav", "all.wav"];
    node([command, "run", game, ...options], folder, program);
    return ["all.gif", "all.wav"].map((name) => readFileSync(join(folder, name)));
  };
  for (const game of COMPARED) {
    const [theirs, ours] = [record(game, cli), record(game, distPath("cli.js"), process.execPath)];
    assert(Buffer.concat(theirs).equals(Buffer.concat(ours)), `${game} differs`);
  }
  assert.match(node([cli, "test", join(installed, "carts")]), /\d passed, 0 failed/);
}

function listInstalledFiles(): string[] {
  const names = readdirSync(installed, { recursive: true, encoding: "utf8" });
  return names.map((name) => `${name} ${statSync(join(installed, name)).mtimeMs}`);
}

try {
  await step(
    `install, with Node ${node(["--version"], scratch).trim()} and npm ${npm(["--version"], scratch).trim()}`,
    install,
  );
  const filesAsInstalled = listInstalledFiles();
  await step("new, and the project's own install, typecheck, test and build", makeProject);
  await step("play", play);
  await step("run", () => {
    assert.equal(JSON.parse(node([cli, "run", "shading", "--frames", "100", "--json"])).frames, 100);
    node([cli, "run", "my game", "--frames", "40", "--seed", "1", "--input", "10-40:right", "--screenshot", "run.png"]);
  });
  await step("test", () => assert.match(node([cli, "test"]), /1 passed/));
  await step("build", () => {
    node([cli, "build", "tilemap", "-o", "page.html"]);
    assert.match(readFileSync(join(folder, "page.html"), "utf8"), /^<!doctype html>/i);
  });
  await step("convert", () => assert.match(node([cli, "convert", "run.png", "--lang", "cpp"]), /uint16_t/));
  await step(`the same frames and sound as under Node ${process.version}`, compareFrames);
  await step("the three entry points and their types", useEntryPoints);
  await step("nothing wrote into the package", () => assert.deepEqual(listInstalledFiles(), filesAsInstalled));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
