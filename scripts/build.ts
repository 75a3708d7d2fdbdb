// Makes dist/: the command line and its workers, the library, the prebuilt carts, the player and the types.
import { rmSync } from "node:fs";
import { distPath } from "../emulator/node/installation/package-paths.ts";
import { buildBrowser } from "./build/browser.ts";
import { buildCarts } from "./build/carts.ts";
import { buildCompiledConsole } from "./build/compiled-console.ts";
import { buildNode } from "./build/node.ts";
import { buildTypes } from "./build/types.ts";

rmSync(distPath(), { recursive: true, force: true });
await Promise.all([buildTypes(), buildBundles()]);

async function buildBundles(): Promise<void> {
  await Promise.all([buildCarts(), buildCompiledConsole()]);
  await Promise.all([buildNode(), buildBrowser()]);
}
