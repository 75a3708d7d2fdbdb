import { readdirSync } from "node:fs";
import { basename, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Plugin } from "esbuild";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { isInside } from "../../emulator/node/files/paths.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { API_NAMES } from "../../emulator/node/loading/api-names.ts";
import manifest from "../../package.json" with { type: "json" };
import { Licences } from "./licences.ts";

const SOURCE = join(PACKAGE_ROOT, "emulator/node");
/** With their imports, the small files that both kinds of game need. */
const BOTH_MACHINES = [
  "./core/pixels/color.ts",
  "./core/random.ts",
  "./emulator/board/card.ts",
  "./emulator/board/lights.ts",
  "./emulator/board/speaker.ts",
  "./emulator/board/st7735.ts",
  "./emulator/cart/save/save-file.ts",
  "./emulator/formats/wav.ts",
];
const PICTURE_IMPORTER = join(SOURCE, "assets/pictures/import-image.ts");
/** Those on the way to a game's first frame, or a scenario's. Importing each as a package takes 3 to 60 ms longer. */
const BUNDLED_PACKAGES = ["commander", "fflate", "jsep", "jsonc-parser"];
/** The builds that can be cut down to what is used. Of zod, only this small part is bundled. */
export const ALIASES: Record<string, string> = {
  fflate: "fflate/browser",
  "jsonc-parser": "jsonc-parser/lib/esm/main.js",
  "zod/mini": fileURLToPath(import.meta.resolve("zod/mini")),
};
/** commander is CommonJS, and asks for Node's own modules by `require`. */
const DEFINE_REQUIRE = 'import { createRequire } from "node:module";\nconst require = createRequire(import.meta.url);';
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
  await bundle({ cli: join(SOURCE, "cli.ts") }, [leaveCommandsOut(commands)], { js: DEFINE_REQUIRE });
  await Promise.all([
    bundle({ node: join(SOURCE, "index.ts"), index: join(PACKAGE_ROOT, "emulator/cart/host-index.ts") }),
    ...commands.map((path) => bundle({ [`${basename(path, ".ts")}.command`]: path }, [joinChunks(path)])),
    ...workers.map((path) => bundle({ [basename(path, ".ts")]: path }, [joinChunks(path, BOTH_MACHINES)])),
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

/**
 * esbuild cuts a chunk for each set of lazy parts that share some code, so an entry would start by loading dozens. Once
 * every lazy part imports the entry, all that the entry needs at once is one chunk, and so are the `shared` files.
 * Likewise, every asset's importer imports that of pictures, which most carts need.
 */
function joinChunks(entry: string, shared: string[] = []): Plugin {
  return {
    name: "join-chunks",
    setup(plugin): void {
      plugin.onResolve({ filter: /\.ts$/ }, ({ kind, path, resolveDir }) =>
        kind === "dynamic-import"
          ? { path: relative(PACKAGE_ROOT, join(resolveDir, path)), namespace: "lazy" }
          : undefined,
      );
      plugin.onLoad({ filter: /./, namespace: "lazy" }, ({ path }) => {
        const part = join(PACKAGE_ROOT, path);
        const others = isInside(part, join(SOURCE, "assets")) ? [PICTURE_IMPORTER] : shared;
        const imports = [entry, ...others].map((file) => `import ${JSON.stringify(file)};`).join("");
        return { contents: `${imports} export * from ${JSON.stringify(part)};`, resolveDir: PACKAGE_ROOT };
      });
    },
  };
}

async function bundle(
  entryPoints: Record<string, string>,
  plugins: Plugin[] = [],
  banner?: BuildOptions["banner"],
): Promise<void> {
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
    alias: ALIASES,
    external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED_PACKAGES.includes(name)),
    plugins: [writeOutApiNames, licences.plugin, ...plugins],
    banner,
    write: false,
    logLevel: "warning",
  });
  for (const { path, text } of outputFiles) writeAtomically(path, restoreConstants(text));
}

/** esbuild declares everything with `var`, which the engine must look up at each use. That costs compiled games 3.5%. */
function restoreConstants(code: string): string {
  return code.replace(/^var (?=[A-Z][A-Z\d_]+ = |\w+ = class\b)/gm, "const ");
}
