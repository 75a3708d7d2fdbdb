// Most of what "gbmeta" exports is of no use to any one cart, so each page is linked with only the names that its cart takes.
import { readFileSync } from "node:fs";
import type { Plugin } from "esbuild";
import type { GameBundle } from "../../board/game-bundle.ts";
import { loadEsbuild } from "../installation/native-tools.ts";
import { distPath } from "../installation/package-paths.ts";

/** The script that plays this game in a page of its own. */
export async function pageScript(bundle: GameBundle): Promise<Uint8Array> {
  const script = readFileSync(distPath("pages", `${bundle.kind}.js`));
  if (bundle.kind !== "cart") return script;
  const { namesTakenBy } = await import("../loading/api-plugin.ts");
  const esbuild = loadEsbuild();
  const options = { minify: true, charset: "utf8", target: "es2022", logLevel: "silent" } as const;
  const { outputFiles } = await esbuild.build({
    ...options,
    entryPoints: [distPath("pages/cart/worker.js")],
    bundle: true,
    write: false,
    plugins: [narrowApi(namesTakenBy(bundle.code))],
  });
  const define = { CART_WORKER_SOURCE: JSON.stringify(outputFiles[0].text) };
  return Buffer.from((await esbuild.transform(script, { ...options, define })).code);
}

function narrowApi(names: string[]): Plugin {
  const contents = `export { ${names.join(", ")} } from "./api.js";`;
  return {
    name: "narrow-api",
    setup(build): void {
      build.onResolve({ filter: /^gbmeta$/ }, ({ path }) => ({ path, namespace: "api" }));
      build.onLoad({ filter: /./, namespace: "api" }, () => ({ contents, resolveDir: distPath("pages/cart") }));
    },
  };
}
