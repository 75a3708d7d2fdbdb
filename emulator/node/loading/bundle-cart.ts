import { dirname, resolve } from "node:path";
import type { BuildFailure, Message } from "esbuild";
import { InputError } from "../../board/errors.ts";
import type { CartBundle } from "../../board/game-bundle.ts";
import { SCOPE_NAMES } from "../../cart/scope-names.ts";
import { quoteLine } from "../../cart/source-location.ts";
import { ASSET_PLUGIN, assetPlugin, withAssetHint } from "../assets/asset-plugin.ts";
import { displayPath } from "../files/paths.ts";
import { loadEsbuild } from "../installation/native-tools.ts";
import { apiPlugin } from "./api-plugin.ts";
import { readCartName } from "./cart-name.ts";
import type { GameLocation } from "./locate-game.ts";

const MAX_ERRORS_SHOWN = 5;

export interface BundledCart {
  bundle: CartBundle;
  /** Every file that went into it. */
  sources: string[];
}

/** A cart that does not compile. `sources` are the files that the build read or missed. */
export class CartBuildError extends InputError {
  constructor(
    message: string,
    readonly sources: string[],
  ) {
    super(message);
  }
}

/** Bundles a cart and its imports into a `CartFactory`. `"gbmeta"` is left for the machine to supply. */
export async function bundleCart({ name, path }: GameLocation, { minify = false } = {}): Promise<BundledCart> {
  const sources = new Set<string>();
  const { outputFiles, warnings } = await loadEsbuild()
    .build({
      entryPoints: [path],
      outfile: "cart.js",
      absWorkingDir: process.cwd(),
      write: false,
      bundle: true,
      format: "cjs",
      target: "es2022",
      // `**` would reach the engine's own pow, past the Math that the cart is given.
      supported: { "exponent-operator": false },
      banner: { js: `(function ({ ${SCOPE_NAMES.join(", ")} }) { return (() => { "use strict";` },
      footer: { js: "return module.exports; })(); })" },
      loader: { ".TS": "ts", ".JS": "js", ".JSON": "json" },
      minify,
      sourcemap: "external",
      plugins: [apiPlugin, assetPlugin(sources)],
      logLevel: "silent",
    })
    .catch((failure) => explainFailure(failure, [...sources]));
  const output = (extension: string): string => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
  const ownName = await readCartName(path);
  const naming = ownName === undefined ? { name } : { name: ownName, isNamed: true };
  const losses = warnings.filter(({ pluginName }) => pluginName === ASSET_PLUGIN).map(({ text }) => text);
  return {
    bundle: {
      kind: "cart",
      ...naming,
      entry: displayPath(path),
      code: output(".js"),
      sourceMap: output(".map"),
      warnings: losses,
    },
    sources: [...sources],
  };
}

function explainFailure(failure: BuildFailure, sources: string[]): never {
  if (!failure.errors) throw failure;
  const messages = failure.errors.slice(0, MAX_ERRORS_SHOWN).map(describeError);
  throw new CartBuildError(messages.join("\n"), [...sources, ...failure.errors.flatMap(missingImport)]);
}

function missingImport({ text, location }: Message): string[] {
  const path = /^Could not resolve "(\..*)"$/.exec(text)?.[1];
  return path && location ? [resolve(dirname(location.file), path)] : [];
}

function describeError({ text: problem, location, notes }: Message): string {
  const suggestion = notes.find((note) => note.text.startsWith("Did you mean"));
  const text = suggestion ? `${problem}. ${suggestion.text}` : withAssetHint(problem);
  if (!location) return text;
  const { file, line, lineText } = location;
  // esbuild counts columns in bytes.
  const column = Buffer.from(lineText).subarray(0, location.column).toString().length;
  return `${displayPath(resolve(file))}:${line}:${column + 1}: ${text}\n${quoteLine(lineText, line, column)}`;
}
