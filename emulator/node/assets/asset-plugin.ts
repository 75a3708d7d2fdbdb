import { dirname, relative, resolve } from "node:path";
import type { OnLoadArgs, OnLoadResult, OnResolveArgs, OnResolveResult, Plugin, PluginBuild } from "esbuild";
import { InputError, messageOf } from "../../board/errors.ts";
import { displayPath } from "../files/paths.ts";
import { AssetCache, StampedSources } from "./asset-cache.ts";
import { AssetCode, BYTES_PREFIX, bytesModule } from "./asset-code.ts";
import type { AssetExports, AssetImport } from "./asset-import.ts";
import { ASSET_EXTENSIONS, type AssetKind, adviceFor, kindOf } from "./asset-kinds.ts";

export const ASSET_PLUGIN: string = "gbmeta-assets";

/** A decoder is loaded only for a cart that needs it. One that gives nothing leaves the file to esbuild. */
const IMPORTERS: Record<AssetKind, (asset: AssetImport) => Promise<AssetExports | undefined>> = {
  picture: async (asset) => (await import("./pictures/import-image.ts")).importImage(asset),
  sprite: async (asset) => (await import("./pictures/import-image.ts")).importSprite(asset),
  palette: async (asset) => (await import("./palettes/read-palette.ts")).importPalette(asset),
  font: async (asset) => (await import("./fonts/import-font.ts")).importFont(asset),
  sound: async (asset) => (await import("./sounds/read-sound.ts")).importSound(asset),
  map: async (asset) => (await import("./tiled/import-map.ts")).importMap(asset),
  json: async (asset) => (await import("./import-json.ts")).importJson(asset),
};

/** What esbuild's own messages leave unsaid. */
const HINTS: [message: RegExp, hint: string][] = [
  [/^No loader is configured/, `Besides code, a cart imports ${ASSET_EXTENSIONS}, and any file with { type: "text" }.`],
  [/^No matching export in .*\.(png|bmp|ase|aseprite|gif)\b.* "palette"$/i, 'Import it with { palette: "own" }.'],
  [/^No matching export in .*\.(png|bmp)\b.* "font"$/i, 'Give the size of a character: with { font: "8x8" }.'],
];

const decodedAssets = new AssetCache<OnLoadResult>();

/** Decodes the assets that a cart imports, and notes every file of the build in `sources`. */
export function assetPlugin(sources: Set<string>): Plugin {
  return {
    name: ASSET_PLUGIN,
    setup(build): void {
      build.onResolve({ filter: /\.(png|bmp|ase|aseprite|gif)$/i }, (request) => noteImporter(request, build));
      build.onLoad({ filter: /./, namespace: "file" }, (file) => loadFile(file, sources));
      build.onResolve({ filter: new RegExp(`^${BYTES_PREFIX}`) }, ({ path, pluginData }) => ({
        path,
        namespace: "bytes",
        pluginData: (pluginData as AssetCode).bytes.get(path),
      }));
      build.onLoad({ filter: /./, namespace: "bytes" }, ({ pluginData }) =>
        bytesModule(pluginData, build.initialOptions.minify),
      );
    },
  };
}

/** A palette's path starts from the importing file, as the picture's does, so the way there joins the module's name. */
async function noteImporter(request: OnResolveArgs, build: PluginBuild): Promise<OnResolveResult | undefined> {
  if (!request.with.palette) return undefined;
  const { resolveDir, kind } = request;
  const { path } = await build.resolve(request.path, { resolveDir, kind });
  return path ? { path, suffix: `?${relative(dirname(path), resolveDir)}` } : undefined;
}

async function loadFile(file: OnLoadArgs, sources: Set<string>): Promise<OnLoadResult | null> {
  // Warnings name their files from the working folder.
  const key = JSON.stringify([process.cwd(), file.path, file.suffix, file.with]);
  const known = decodedAssets.find(key);
  const own = known?.sources ?? new StampedSources().add(file.path);
  const decoded = known?.decoded ?? (await decodeFile(file, own));
  for (const source of own) sources.add(source);
  // A map also depends on which project files lie in the folders above it.
  const mayBeMap = ["map", "json"].includes(kindOf(file.path) ?? "");
  if (!known && decoded?.contents && !mayBeMap) {
    const arrays = [decoded.contents, ...(decoded.pluginData as AssetCode).bytes.values()];
    const bytes = arrays.reduce((sum, { length }) => sum + length, 0);
    decodedAssets.keep(key, decoded, own, bytes);
  }
  return decoded;
}

async function decodeFile(
  { path, suffix, with: given }: OnLoadArgs,
  sources: Set<string>,
): Promise<OnLoadResult | null> {
  const { type, warnings: setting = "on", ...attributes } = given;
  if (type === "text" || type === "bytes") return null;
  const kind = kindOf(path);
  const advice = adviceFor(path);
  if (advice && type !== "json") return { errors: [{ text: `Cannot import ${displayPath(path)}. ${advice}` }] };
  if (!kind) return null;
  const code = new AssetCode();
  const warnings: { text: string }[] = [];
  const warn = (problem: string): void => void warnings.push({ text: `${displayPath(path)}: ${problem}` });
  try {
    if (setting !== "on" && setting !== "off") throw new Error(`warnings is "on" or "off", not "${setting}".`);
    const importerFolder = resolve(dirname(path), suffix.slice(1));
    const exports = await IMPORTERS[kind]({ path, importerFolder, attributes, code, sources, warn });
    if (!exports) return null;
    return { contents: code.module(exports), pluginData: code, warnings: setting === "on" ? warnings : [] };
  } catch (error) {
    const text =
      error instanceof InputError ? error.message : `Cannot import ${displayPath(path)}. ${messageOf(error)}`;
    return { errors: [{ text }] };
  }
}

/** One of esbuild's errors, with what to do if it concerns an asset. */
export function withAssetHint(problem: string): string {
  const hint = HINTS.find(([pattern]) => pattern.test(problem))?.[1];
  return hint ? `${problem}. ${hint}` : problem;
}
