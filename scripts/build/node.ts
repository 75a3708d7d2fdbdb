import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { build, type Plugin } from "esbuild";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { API_NAMES } from "../../emulator/node/loading/api-names.ts";
import manifest from "../../package.json" with { type: "json" };
import { Licences } from "./licences.ts";

const SOURCE = join(PACKAGE_ROOT, "emulator/node");
const licences = new Licences();

/**
 * The command line, its commands, the library and each `*.worker.ts`. They are bundled one by one, since sharing code
 * would cut it into dozens of chunks, and each file costs a millisecond at start-up.
 */
export async function buildNode(): Promise<void> {
  const workers = readdirSync(SOURCE, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".worker.ts"))
    .map((path) => join(SOURCE, path));
  const commands: string[] = [];
  await bundle({ cli: join(SOURCE, "cli.ts") }, [leaveCommandsOut(commands)]);
  await Promise.all([
    bundle({ node: join(SOURCE, "index.ts"), index: join(PACKAGE_ROOT, "emulator/cart/host-index.ts") }),
    ...commands.map((path) => bundle({ [`${basename(path, ".ts")}.command`]: path })),
    ...workers.map((path) => bundle({ [basename(path, ".ts")]: path })),
  ]);
  writeAtomically(distPath("LICENSES.txt"), licences.text);
}

const writeOutApiNames: Plugin = {
  name: "write-out-api-names",
  setup: (plugin) =>
    plugin.onLoad({ filter: /api-names\.ts$/ }, () => ({
      contents: `export const API_NAMES = ${JSON.stringify(API_NAMES)};`,
    })),
};

/** Collects the files that the command line imports on demand, and has it import their bundles instead. */
function leaveCommandsOut(commands: string[]): Plugin {
  return {
    name: "leave-commands-out",
    setup: (plugin) =>
      plugin.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) => {
        if (kind !== "dynamic-import") return undefined;
        commands.push(join(resolveDir, path));
        return { path: `./${basename(path, ".ts")}.command.js`, external: true };
      }),
  };
}

async function bundle(entryPoints: Record<string, string>, plugins: Plugin[] = []): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints,
    outdir: distPath(),
    chunkNames: `chunks/${Object.keys(entryPoints)[0]}/[name]-[hash]`,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    // Every compiled game loads the zip reader. All of fflate takes 15 ms to import, and the part that it uses under 1.
    alias: { fflate: "fflate/browser" },
    external: Object.keys(manifest.dependencies).filter((name) => name !== "fflate"),
    plugins: [writeOutApiNames, licences.plugin, ...plugins],
    write: false,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) writeAtomically(path, restoreConstants(text));
}

/** esbuild declares everything with `var`, which the engine must look up at each use. That costs games about 7%. */
function restoreConstants(code: string): string {
  return code.replace(/^var (?=[A-Z][A-Z\d_]+ = |\w+ = class\b)/gm, "const ");
}
