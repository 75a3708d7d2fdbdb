import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import type { Licences } from "./licences.ts";

/** Has the machine import the API as "gbmeta", which is left unresolved. */
const leaveApiOut: Plugin = {
  name: "leave-api-out",
  setup: (plugin) =>
    plugin.onResolve({ filter: /^\.\/index\.ts$/ }, ({ importer }) =>
      importer.endsWith("cart-api.ts") ? { path: "gbmeta", external: true } : undefined,
    ),
};

/** The worker of a cart's page and the API, as modules that `pageScript` links. */
export async function buildCartWorker(licences: Licences): Promise<void> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: {
      worker: join(PACKAGE_ROOT, "emulator/browser/worker/cart.worker.ts"),
      api: join(PACKAGE_ROOT, "emulator/cart/index.ts"),
    },
    outdir: distPath("pages/cart"),
    chunkNames: "shared",
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    // This folds constants in, but keeps the comments that say what may be dropped.
    minifySyntax: true,
    plugins: [leaveApiOut, licences.plugin],
    write: false,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) writeAtomically(path, text);
}
