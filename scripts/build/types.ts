import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";

/** Declarations for the three entry points. Checking them is `npm run typecheck`'s job. */
export async function buildTypes(): Promise<void> {
  const tsc = join(PACKAGE_ROOT, "node_modules/typescript/bin/tsc");
  const flags = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly", "--rootDir", "."];
  const child = spawn(
    process.execPath,
    [tsc, "-p", "scripts/build/tsconfig.json", ...flags, "--outDir", distPath("types")],
    {
      cwd: PACKAGE_ROOT,
      stdio: "inherit",
    },
  );
  const [status] = await once(child, "exit");
  if (status !== 0) throw new Error("tsc could not write the declarations.");
  addAssetTypes();
}

/** tsc does not carry hand-written declarations over, so the entry point gets those of imported files here. */
function addAssetTypes(): void {
  const entry = distPath("types/emulator/cart/index.d.ts");
  copyFileSync(join(PACKAGE_ROOT, "emulator/cart/assets.d.ts"), distPath("types/emulator/cart/assets.d.ts"));
  writeFileSync(entry, `/// <reference path="./assets.d.ts" />\n${readFileSync(entry, "utf8")}`);
}
