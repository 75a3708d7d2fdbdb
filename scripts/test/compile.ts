import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build, type Plugin } from "esbuild";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { ALIASES } from "../build/node.ts";

/** Here the output finds the packages that it imports. */
const CACHE = join(PACKAGE_ROOT, "node_modules/.cache");

export interface CompiledTests {
  runner: string;
  /** A script for each test file, in the same order. */
  scripts: string[];
}

/** A file still finds its data beside its source. */
const keepSourceUrls: Plugin = {
  name: "keep-source-urls",
  setup: (plugin) =>
    plugin.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    })),
};

/**
 * Compiles the tests and all that they import, once, into a folder that is removed on exit. A TypeScript loader in each
 * test's process would cost more than most of the tests do.
 */
export async function compileTests(files: string[]): Promise<CompiledTests> {
  mkdirSync(CACHE, { recursive: true });
  const outdir = mkdtempSync(join(CACHE, "gbmeta-tests-"));
  process.on("exit", () => rmSync(outdir, { recursive: true, force: true }));
  const sources = [fileURLToPath(new URL("run-suites.ts", import.meta.url)), ...files];
  await build({
    entryPoints: sources.map((path, index) => ({ in: path, out: String(index) })),
    outdir,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    packages: "external",
    alias: { "zod/mini": ALIASES["zod/mini"] },
    format: "esm",
    platform: "node",
    target: "node20",
    tsconfig: join(PACKAGE_ROOT, "tsconfig.json"),
    sourcemap: true,
    sourcesContent: false,
    plugins: [keepSourceUrls],
    logLevel: "silent",
  });
  const [runner, ...scripts] = sources.map((_, index) => join(outdir, `${index}.mjs`));
  return { runner, scripts };
}
