import { isDeepStrictEqual } from "node:util";
import { readFolderName } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import type { GameBundle } from "../../board/game-bundle.ts";
import type { Game, UsbCable } from "../../board/machine.ts";
import { openGame } from "../../playback/open-game.ts";
import { loadBundle } from "../loading/load-bundle.ts";
import { type GameLocation, locateGame } from "../loading/locate-game.ts";
import { readCardFolders } from "../saves/card-folders.ts";
import { checkRange, HeadlessGame } from "./headless-game.ts";
import { pathOf, type UserPath } from "./user-path.ts";

export interface LoadOptions {
  /** Seeds the game's randomness. Default 0. */
  seed?: number;
  /** A folder whose files go in the card's root. It is never written to. */
  sd?: UserPath;
  /** Where on the card a compiled game's files go: a name, or "/" for the root. Default: the folder that it makes. */
  folder?: string;
  /** A compiled game's USB cable. Default: in, unless the game leaves too little RAM for that. */
  usb?: UsbCable;
  /** Start a compiled game from power-on, with the logo and title screen. */
  coldBoot?: boolean;
  /** Keep the sound for `takeSound`, at 5 MB a minute until it is taken. Default true. */
  sound?: boolean;
}

/** By path, the games that are still in use. */
const openGames = new Map<string, WeakRef<Game>>();
const bundles = new WeakMap<Game, GameBundle>();

/** Loads anything that the command line takes as a game, ready for frame 1. `Exports` types a cart's exports. */
export async function loadGame<Exports = Record<string, unknown>>(
  game: UserPath,
  options: LoadOptions = {},
): Promise<HeadlessGame<Exports>> {
  const { seed = 0, sd, usb, coldBoot, sound = true } = options;
  checkRange("The seed", seed, 2 ** 32 - 1);
  const folder = options.folder === undefined ? undefined : readFolderName(String(options.folder));
  if (folder === undefined && options.folder !== undefined) {
    throw new InputError(
      `The folder must be one name, such as "Pong", or "/" for the root. It is ${JSON.stringify(options.folder)}.`,
    );
  }
  if (usb !== undefined && usb !== "in" && usb !== "out")
    throw new InputError(`usb must be "in" or "out". It is ${JSON.stringify(usb)}.`);
  const card = readCardFolders({ sd: sd && pathOf(sd) });
  const opened = await openOnce(locateGame(pathOf(game)));
  return new HeadlessGame(opened, { seed, card, folder, usb, coldBoot, sound });
}

/** A game that has not changed is not opened again, so its machines share what has been compiled and worked out. */
async function openOnce(location: GameLocation): Promise<Game> {
  const bundle = await loadBundle(location);
  const known = openGames.get(location.path)?.deref();
  if (known && isDeepStrictEqual(bundles.get(known), bundle)) return known;
  const game = await openGame(bundle);
  openGames.set(location.path, new WeakRef(game));
  bundles.set(game, bundle);
  return game;
}
