import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/package-paths.ts";

/** The command line, the library and each `*.worker.ts`, sharing chunks that load on demand. */
export async function buildNode(): Promise<void> {
  const folder = join(PACKAGE_ROOT, "emulator/node");
  const workers = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith(".worker.ts"),
  );
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: {
      cli: "emulator/node/cli.ts",
      node: "emulator/node/index.ts",
      index: "emulator/cart/index.ts",
      ...Object.fromEntries(workers.map((path) => [basename(path, ".ts"), join(folder, path)])),
    },
    outdir: distPath(),
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    write: false,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) writeAtomically(path, restoreConstants(text));
}

/** esbuild declares everything with `var`, which the engine must look up at each use. That costs games about 7%. */
function restoreConstants(code: string): string {
  return code.replace(/^var (?=[A-Z][A-Z\d_]+ = |\w+ = class\b)/gm, "const ");
}
