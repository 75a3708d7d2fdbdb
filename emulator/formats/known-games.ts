/**
 * Whose save is it? A file's name will not tell: every PlatformIO game is firmware.bin, and a second download is
 * "Game (1).bin". So whoever keeps saves also keeps a list of the games that it has seen, and looks each game up there
 * by its bytes, its own name, the place that it came from and how much of it is unchanged.
 */
import type { GameIdentity } from "../board/game-bundle.ts";

/** Of each list in a `KnownGame`. */
const MAX_REMEMBERED = 32;
/** Rebuilds of public games with another compiler score over 0.6, and two games with one library about 0.4. */
const MIN_LIKENESS = 0.55;

export interface KnownGame {
  /** What its saves are kept under. */
  key: string;
  /** All that it has been seen with, the latest first. */
  names: string[];
  builds: string[];
  places: string[];
  /** Of its latest build. */
  marks: number[];
  naming: GameIdentity["naming"];
}

export interface Sighting {
  identity: GameIdentity;
  /** What tells where it was loaded from, such as an address or the hash of a path. */
  places: readonly string[];
  /** It is a cart in a project's folder. Two of those that start as copies will not stay so. */
  isProject?: boolean;
  /** Its places are proof enough, though its name and its text have both changed. A project's always are. */
  trustsPlaces?: boolean;
}

/** The game among `games` that this is, if any. */
export function recognise<Game extends KnownGame>(
  games: readonly Game[],
  { identity, places, isProject, trustsPlaces = isProject }: Sighting,
): Game | undefined {
  const { name, naming, build, marks } = identity;
  const hasName = (game: KnownGame): boolean => game.names.includes(name);
  const hasPlace = (game: KnownGame): boolean => places.some((place) => game.places.includes(place));
  const bothDeclare = (game: KnownGame): boolean => naming === "declared" && game.naming === "declared";
  // The strongest evidence first.
  const tests: ((game: KnownGame) => boolean)[] = [
    (game) => bothDeclare(game) && game.names[0] === name,
    (game) => hasPlace(game) && !bothDeclare(game) && (trustsPlaces || hasName(game)),
    (game) => !isProject && game.builds.includes(build),
    (game) => !isProject && naming !== "vague" && hasName(game) && likeness(game.marks, marks) > MIN_LIKENESS,
  ];
  return tests.map((test) => games.find(test)).find(Boolean);
}

/** What to know of a game after this sighting. */
export function remember(key: string, known: KnownGame | undefined, { identity, places }: Sighting): KnownGame {
  const add = (latest: readonly string[], earlier: string[] = []): string[] =>
    [...new Set([...latest, ...earlier])].slice(0, MAX_REMEMBERED);
  return {
    key,
    names: add([identity.name], known?.names),
    builds: add([identity.build], known?.builds),
    places: add(places, known?.places),
    marks: identity.marks,
    naming: identity.naming,
  };
}

/** Dice's coefficient, from 0 to 1. Two games with no marks at all give no sign of being different. */
function likeness(one: readonly number[], other: readonly number[]): number {
  const total = one.length + other.length;
  return total === 0 ? 1 : (2 * one.filter((mark) => other.includes(mark)).length) / total;
}
