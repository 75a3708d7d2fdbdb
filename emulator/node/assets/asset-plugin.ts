import { extname } from "node:path";
import type { OnLoadArgs, OnLoadResult, Plugin } from "esbuild";
import { InputError, messageOf } from "../../board/errors.ts";
import { displayPath } from "../files/paths.ts";
import { AssetCode, BYTES_PREFIX } from "./asset-code.ts";

export interface AssetImport {
  path: string;
  /** What the cart wrote after `with`. */
  attributes: Record<string, string>;
  code: AssetCode;
  /** Every file that the build reads, or tries to. An importer adds those that its file refers to. */
  sources: Set<string>;
}

/** Gives the expression for each name that the file exports. */
type Importer = (asset: AssetImport) => Promise<Record<string, string>>;

// A decoder is loaded only for a cart that needs it.
const picture: Importer = async (asset) => (await import("./pictures/import-image.ts")).importImage(asset);
const sound: Importer = async ({ path, code }) => {
  const { samples, sampleRate } = (await import("./sounds/wav.ts")).readWav(path);
  return { default: `{ samples: ${code.array(samples)}, sampleRate: ${sampleRate} }` };
};
const map: Importer = async (asset) => (await import("./tiled/import-map.ts")).importMap(asset);

const IMPORTERS = new Map([
  [".png", picture],
  [".bmp", picture],
  [".wav", sound],
  [".tmx", map],
  [".tmj", map],
]);

/** For the files that are most often imported by mistake. */
const ADVICE: [extension: RegExp, advice: string][] = [
  [/^\.(gif|jpe?g|webp|gmv|ase(prite)?)$/, "Save the picture as a PNG or a BMP."],
  [/^\.(mp3|ogg|flac|m4a)$/, "Save the sound as a WAV."],
  [/^\.ts[xj]$/, "A Tiled tile set comes with the map that uses it: import the .tmx or .tmj."],
];

/** Decodes the pictures, sounds and maps that a cart imports, and notes every file of the build in `sources`. */
export function assetPlugin(sources: Set<string>): Plugin {
  return {
    name: "gbmeta-assets",
    setup(build): void {
      build.onLoad({ filter: /./, namespace: "file" }, (file) => loadFile(file, sources));
      build.onResolve({ filter: new RegExp(`^${BYTES_PREFIX}`) }, ({ path, pluginData }) => ({
        path,
        namespace: "bytes",
        pluginData: (pluginData as AssetCode).bytes.get(path),
      }));
      build.onLoad({ filter: /./, namespace: "bytes" }, ({ pluginData }) => ({
        contents: pluginData,
        loader: "binary",
      }));
    },
  };
}

async function loadFile({ path, with: attributes }: OnLoadArgs, sources: Set<string>): Promise<OnLoadResult | null> {
  sources.add(path);
  const extension = extname(path).toLowerCase();
  const advice = ADVICE.find(([pattern]) => pattern.test(extension))?.[1];
  if (advice) return { errors: [{ text: `Cannot import ${displayPath(path)}. ${advice}` }] };
  const importer = IMPORTERS.get(extension);
  if (!importer) return null;
  const code = new AssetCode();
  try {
    return { contents: code.module(await importer({ path, attributes, code, sources })), pluginData: code };
  } catch (error) {
    const text =
      error instanceof InputError ? error.message : `Cannot import ${displayPath(path)}. ${messageOf(error)}`;
    return { errors: [{ text }] };
  }
}
