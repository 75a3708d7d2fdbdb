import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build, type Format, type Plugin } from "esbuild";
import type { Gallery } from "../../emulator/browser/studio/games/studio-game.ts";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { buildCartWorker } from "./cart-worker.ts";
import { describeCarts } from "./gallery.ts";
import { Licences } from "./licences.ts";

const SOURCE_FOLDER = join(PACKAGE_ROOT, "emulator/browser");

/** `import text from "./file?inline"` gives that script or style sheet, itself bundled, as a string. */
const inlinePlugin = (licences: Licences): Plugin => ({
  name: "inline",
  setup(esbuild) {
    esbuild.onResolve({ filter: /\?inline$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.replace("?inline", "")),
      namespace: "inline",
    }));
    esbuild.onLoad({ filter: /./, namespace: "inline" }, async ({ path }) => ({
      contents: await bundle(path, licences),
      loader: "text",
    }));
  },
});

/** The element, the page of `gbmeta play`, the scripts for `gbmeta build`, and the static site. */
export async function buildBrowser(): Promise<void> {
  const [element, studio, cartPage, firmwarePage, debugPage, gallery] = await Promise.all([
    bundleWithLicences("index.ts", "esm"),
    bundleWithLicences("studio/main.ts"),
    buildCartPage(),
    bundleWithLicences("page/firmware-page.ts"),
    bundleWithLicences("debugging/screen-page.ts"),
    describeCarts(),
  ]);
  const withoutCode = Object.entries(gallery).map(([name, card]) => [name, { ...card, bundle: undefined }]);
  const files = {
    "browser/player.js": element,
    "browser/studio.js": studio,
    "browser/play.html": studioPage(Object.fromEntries(withoutCode)),
    "pages/cart.js": cartPage,
    "pages/firmware.js": firmwarePage,
    "pages/debug.html": readFileSync(join(SOURCE_FOLDER, "debugging/index.html"), "utf8").replace(
      "</script>",
      (end) => debugPage + end,
    ),
    "site/studio.js": studio,
    "site/index.html": studioPage(gallery),
  };
  for (const [path, contents] of Object.entries(files)) writeAtomically(distPath(path), contents);
}

/** Its worker is linked in later, for each cart, but the page's script carries the licences of both. */
async function buildCartPage(): Promise<string> {
  const licences = new Licences();
  const [script] = await Promise.all([bundle("page/cart-page.ts", licences), buildCartWorker(licences)]);
  return script + licences.comment;
}

/** Users copy these scripts to their own sites, so each carries its licences. */
async function bundleWithLicences(entry: string, format?: Format): Promise<string> {
  const licences = new Licences();
  return (await bundle(entry, licences, format)) + licences.comment;
}

async function bundle(entry: string, licences: Licences, format: Format = "iife"): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [resolve(SOURCE_FOLDER, entry)],
    bundle: true,
    write: false,
    minify: true,
    format,
    target: "es2022",
    legalComments: "none",
    plugins: [inlinePlugin(licences), licences.plugin],
    logLevel: "warning",
  });
  return outputFiles[0].text;
}

function studioPage(gallery: Gallery): string {
  // No "</script>" in a cart may end the element early.
  const json = JSON.stringify(gallery).replaceAll("<", "\\u003c");
  return readFileSync(join(SOURCE_FOLDER, "studio/index.html"), "utf8").replace("{}", () => json);
}
