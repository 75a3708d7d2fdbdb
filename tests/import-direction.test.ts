import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix, sep } from "node:path";
import { buildSync, transformSync } from "esbuild";
import { test } from "uvu";
import * as assert from "uvu/assert";

const PURE = ["core", "board", "formats", "cart", "firmware", "playback", "snapshot"];
const MAY_IMPORT = {
  core: [],
  board: ["core"],
  formats: ["core", "board"],
  cart: ["core", "board", "formats"],
  firmware: ["core", "board", "formats"],
  playback: ["core", "board", "formats", "cart", "firmware"],
  snapshot: ["core", "board", "formats", "cart", "firmware", "playback"],
  node: PURE,
  browser: PURE,
};
/** Globals of Node, the DOM and the wall clock. */
const HOST_GLOBALS = [
  ..."process Buffer require window document navigator self fetch localStorage indexedDB crypto console".split(" "),
  ..."setTimeout setInterval requestAnimationFrame performance Date.now Math.random".split(" "),
];

/** Its text goes into the HTML report, and runs only there. */
const REPORT_SCRIPT = "emulator/snapshot/reports/html-viewer.ts";

function sources(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => posix.join(folder, ...name.split(sep)));
}

function layerOf(path: string) {
  const [top, second] = path.split("/");
  return top === "emulator" ? second : top;
}

/** Type imports count too, so this reads the text rather than a bundle. */
function importsOf(path: string) {
  const pattern = /^(?:import |(?:import|export) [^;]*?\bfrom )"([^"]+)"|\bimport\("([^"]+)"\)/gm;
  return [...readFileSync(path, "utf8").matchAll(pattern)].map((match) => match[1] ?? match[2]);
}

const resolveImport = (path: string, name: string) => posix.join(posix.dirname(path), name);

for (const [layer, allowed] of Object.entries(MAY_IMPORT)) {
  const files = sources(layer === "core" ? layer : `emulator/${layer}`);

  test(`${layer} imports from ${allowed.join(", ") || "no other layer"}`, () => {
    assert.ok(files.length > 0);
    const isAllowed = (path: string, name: string) => {
      if (!name.startsWith(".")) return name !== "gbmeta" && (layer === "node" || !isBuiltin(name));
      return [layer, ...allowed, "package.json"].includes(layerOf(resolveImport(path, name)));
    };
    const wrong = files.flatMap((path) =>
      importsOf(path).flatMap((name) => (isAllowed(path, name) ? [] : [`${path}: ${name}`])),
    );
    assert.equal(wrong, []);
  });

  if (!PURE.includes(layer)) continue;
  test(`${layer} touches neither Node, the DOM nor the wall clock`, () => {
    // esbuild replaces only true globals, so a local or a property of the same name does not count.
    const define = Object.fromEntries(HOST_GLOBALS.map((name) => [name, "HOST_GLOBAL"]));
    const usesHost = (path: string) =>
      transformSync(readFileSync(path, "utf8"), { loader: "ts", define }).code.includes("HOST_GLOBAL");
    assert.equal(files.filter(usesHost), layer === "snapshot" ? [REPORT_SCRIPT] : []);
  });
}

/** Inside `firmware/`, the folders that each may import besides itself. The model knows nothing of its shortcuts. */
const WITHIN_FIRMWARE = {
  bus: [],
  "cpu/isa": ["bus"],
  "cpu/model": ["bus", "cpu/isa"],
  "cpu/fast": ["bus", "cpu/isa", "cpu/model"],
  card: [],
  samd21: ["bus", "cpu/processor.ts"],
  console: ["bus", "card", "cpu/isa", "cpu/model", "cpu/processor.ts", "cpu/fast/shortcuts.ts", "loading", "samd21"],
  arduino: ["bus", "card", "cpu/isa", "cpu/processor.ts", "console", "samd21"],
};

for (const [folder, allowed] of Object.entries(WITHIN_FIRMWARE)) {
  test(`firmware/${folder} imports from ${allowed.join(", ") || "no other part of firmware"}`, () => {
    const isAllowed = (target: string) =>
      layerOf(target) !== "firmware" ||
      [folder, ...allowed].some((part) => `${target}/`.startsWith(`emulator/firmware/${part}/`));
    const wrong = sources(`emulator/firmware/${folder}`).flatMap((path) =>
      importsOf(path).flatMap((name) =>
        !name.startsWith(".") || isAllowed(resolveImport(path, name)) ? [] : [`${path}: ${name}`],
      ),
    );
    assert.equal(wrong, []);
  });
}

test("no file imports itself by way of others, not even for types", () => {
  const done = new Set<string>();
  const visit = (path: string, trail: string[]) => {
    assert.not.ok(trail.includes(path), [...trail.slice(trail.indexOf(path)), path].join(" -> "));
    if (done.has(path)) return;
    const targets = importsOf(path).filter((name) => /^\..*\.ts$/.test(name));
    for (const name of targets) visit(resolveImport(path, name), [...trail, path]);
    done.add(path);
  };
  for (const path of ["core", "emulator", "carts", "scripts"].flatMap(sources)) visit(path, []);
});

test("a compiled game's built page has no symbols, stacks, checks, profile, coverage or debugger", () => {
  const entryPoints = ["page/firmware-page.ts", "worker/firmware.worker.ts"].map((path) => `emulator/browser/${path}`);
  const options = { bundle: true, write: false, metafile: true, outdir: "pages", external: ["*?inline"] };
  const paths = Object.keys(buildSync({ entryPoints, ...options }).metafile.inputs);
  assert.ok(paths.includes("emulator/firmware/cpu/processor.ts"));
  assert.equal(
    paths.filter((path) => /\/debug|call-stack|call-tree|coverage|frame-profile/.test(path)),
    [],
  );
});

test('carts import only "gbmeta" and the files of carts', () => {
  const wrong = sources("carts").flatMap((path) =>
    importsOf(path).filter(
      (name) => name !== "gbmeta" && !(name.startsWith(".") && layerOf(resolveImport(path, name)) === "carts"),
    ),
  );
  assert.equal(wrong, []);
});

test.run();
