import { readdirSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { InputError } from "../../board/errors.ts";
import { fileError } from "../files/file-error.ts";
import { displayPath, pathFrom } from "../files/paths.ts";
import { PACKAGE_ROOT } from "../installation/package-paths.ts";
import { findNewestBuild, projectIn } from "../projects/project.ts";

export const BUNDLED_CARTS: readonly string[] = ["shading", "tiling", "tilemap", "raster", "led", "pond", "hello"];

const CART_EXTENSION = /\.[cm]?[jt]s$/i;
const NEVER_MAIN = /^\.|\.(d|test|config)\.\w+$/i;
/** A folder's main file, best first. A cart in one of these is named after the folder. */
const MAIN_NAMES = ["cart", "index", "main"];

export interface GameLocation {
  /** Whatever is not a cart is taken for firmware, whose loader says what else it is. */
  kind: "cart" | "firmware";
  name: string;
  /** A cart's main file, or the firmware's file or folder. Absolute. */
  path: string;
  /** One of our own carts, which is also prebuilt. */
  bundled: boolean;
}

/** Finds what a `GAME` argument means. A file or folder comes before a bundled cart of the same name. */
export function locateGame(game: string, baseFolder: string = "."): GameLocation {
  const path = resolve(baseFolder, game);
  const entries = listIfFolder(path);
  if (entries === "missing") {
    const name = game.trim().toLowerCase();
    if (BUNDLED_CARTS.includes(name)) return bundledCart(name);
    throw new InputError(
      `There is no game at ${displayPath(path)}. Give a cart's file or folder, a .bin or .elf, a folder or .zip with one, ` +
        `or a bundled cart: ${BUNDLED_CARTS.join(", ")}.`,
    );
  }
  const main = entries === "file" ? path : findMainFile(path, entries);
  if (!main || !CART_EXTENSION.test(main)) return { kind: "firmware", name: stem(path), path, bundled: false };
  const name = MAIN_NAMES.includes(stem(main).toLowerCase()) ? basename(dirname(main)) : stem(main);
  return { kind: "cart", name, path: main, bundled: false };
}

export function bundledCart(name: string): GameLocation {
  return { kind: "cart", name, path: join(PACKAGE_ROOT, "carts", name, "cart.ts"), bundled: true };
}

/** What messages call a game. */
export function gameLabel({ bundled, name, path }: GameLocation): string {
  return bundled || path === process.cwd() ? name : displayPath(path);
}

/** What a scenario in `folder` calls a game. */
export function gameReference({ bundled, name, path }: GameLocation, folder: string): string {
  return bundled ? name : pathFrom(folder, path);
}

function listIfFolder(path: string): string[] | "file" | "missing" {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "missing";
    return stats.isDirectory() ? readdirSync(path) : "file";
  } catch (error) {
    throw fileError("open", path, error);
  }
}

function findMainFile(folder: string, entries: string[]): string | undefined {
  const sources = entries.filter((name) => CART_EXTENSION.test(name) && !NEVER_MAIN.test(name)).sort();
  const named = MAIN_NAMES.flatMap((main) => sources.filter((name) => stem(name).toLowerCase() === main))[0];
  const hasFirmware = entries.some((name) => /\.(bin|elf)$/i.test(name));
  if (hasFirmware && stem(named ?? "").toLowerCase() !== "cart") return undefined;
  if (named) return join(folder, named);
  // A sketch's scripts are its tools.
  const project = projectIn(folder);
  if (project && findNewestBuild(project)) return undefined;
  if (sources.length > 1) {
    throw new InputError(`${displayPath(folder)} has no cart.ts. Name the cart's file, one of: ${sources.join(", ")}.`);
  }
  return sources[0] && join(folder, sources[0]);
}

function stem(path: string): string {
  return basename(path, extname(path));
}
