import { statSync } from "node:fs";
import { join, normalize, resolve, sep } from "node:path";
import { GameFailure, InputError } from "../../board/errors.ts";
import type { CartBundle, FirmwareBundle, GameBundle } from "../../board/game-bundle.ts";
import type { SetUpChoices } from "../../board/machine.ts";
import { counted, inBytes } from "../../board/wording.ts";
import { identifyGame } from "../../playback/identify-game.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, gameLabel, locateGame } from "../loading/locate-game.ts";
import { formatGamePage } from "../publishing/game-page.ts";
import { pageScript } from "../publishing/page-script.ts";
import { chooseFiles } from "../publishing/published-files.ts";
import { SupervisedPool } from "../supervision/supervised-pool.ts";
import { log } from "../terminal/log.ts";

export interface BuildOptions extends SetUpChoices {
  output?: string;
  data?: string;
  seed?: number;
}

/** A game as the public gets it, and the lines that tell its author what that holds. */
interface Edition {
  bundle: GameBundle;
  contents: string[];
}

export async function build(game: string, options: BuildOptions): Promise<void> {
  const location = locateGame(game);
  const output = outputPath(options.output, location);
  const { bundle, contents } =
    location.kind === "cart" ? await cartEdition(location, options) : await firmwareEdition(location, output, options);
  const page = await formatGamePage(bundle, await pageScript(bundle), options.seed);
  writeAtomically(output, page);
  log([`Wrote ${displayPath(output)}, ${inBytes(Buffer.byteLength(page))}.`, ...contents].join("\n"));
}

function outputPath(output: string = ".", { name }: GameLocation): string {
  const isFolder = /[/\\]$/.test(output) || statSync(output, { throwIfNoEntry: false })?.isDirectory();
  return resolve(isFolder ? join(output, `${name}.html`) : output);
}

/** A page carries neither the cart's source nor its path. */
async function cartEdition(location: GameLocation, { data, folder, usb }: BuildOptions): Promise<Edition> {
  if ((folder ?? usb) !== undefined) throw new InputError("A page takes --folder and --usb only for a compiled game.");
  if (data !== undefined) throw new InputError("--data is for compiled games. A cart's page holds what it imports.");
  const bundle = location.bundled
    ? ((await loadBundle(location)) as CartBundle)
    : (await (await import("../loading/bundle-cart.ts")).bundleCart(location, { minify: true })).bundle;
  if (!location.bundled) await checkUsable(bundle, location);
  for (const warning of bundle.warnings ?? []) log(`warning: ${warning}`, "yellow", process.stderr);
  const identity = await identifyGame(bundle);
  return {
    bundle: { ...bundle, identity, entry: bundle.name, sourceMap: undefined, warnings: undefined },
    contents: [],
  };
}

/** Throws what no seed or save could cure, such as a missing `loop`. */
async function checkUsable(bundle: CartBundle, location: GameLocation): Promise<void> {
  const pool = new SupervisedPool<CartBundle, void>("start-cart");
  try {
    await pool.run(bundle, { name: gameLabel(location) });
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
    log(`warning: ${error.message}`, "yellow", process.stderr);
  } finally {
    await pool.close();
  }
}

async function firmwareEdition(location: GameLocation, output: string, options: BuildOptions): Promise<Edition> {
  const { data, folder, usb } = options;
  const loaded = (await loadBundle(location)) as FirmwareBundle;
  const chosen = chooseFiles(loaded, location.path, data);
  // Whatever it is called, a page must not take in the one that it replaces.
  const files = new Map([...chosen.files].filter(([path]) => !output.endsWith(sep + normalize(path))));
  const bundle = { ...loaded, files };
  const contents = [
    `It holds ${loaded.name} (${inBytes(loaded.image.length)}) and ${counted(files.size, "file")}${files.size ? ":" : "."}`,
    ...[...files].map(([path, { length }]) => `  ${path} (${inBytes(length)})`),
  ];
  if (chosen.leftOut.length > 0) {
    contents.push(`Left out, as not a game's data: ${chosen.leftOut.join(", ")}`);
    if (data === undefined) contents.push("If the game reads one of those, give its files with --data FOLDER.");
  }
  if (chosen.sourceFile) {
    contents.push(
      `${gameLabel(location)} is a source tree (it has ${chosen.sourceFile}), so only the game was taken. ` +
        "If the game reads files from its card, put them in a folder of their own and add --data FOLDER.",
    );
  }
  const guessed = await identifyGame(bundle);
  const identity = { ...guessed, folder: folder ?? guessed.folder };
  return { bundle: { ...bundle, identity, choices: { folder, usb } }, contents };
}
