import { createStore, set, values } from "idb-keyval";
import type { GameBundle, GameIdentity } from "../../board/game-bundle.ts";
import { type KnownGame, recognise, remember, type Sighting } from "../../formats/known-games.ts";

/** Where a player has got its game. */
export interface GameOrigin extends Omit<Sighting, "identity"> {
  /** What 0.1.0 kept the saves and states of a game from there under. */
  formerKey: string;
}

export interface SaveKeys {
  /** The first is the game's own. The rest are 0.1.0's, which are read but never written. */
  keys: string[];
  /** Those of other games with its name, one of which may be an earlier build that it has grown too unlike. */
  namesakes: string[];
}

interface Entry extends KnownGame {
  formerKeys: string[];
}

const store = createStore("gbmeta-games", "known");
/** Stands in for a store that is forbidden or full. */
const seenHere = new Map<string, Entry>();

/** The origin of a game that was fetched from an address, or is inside the page there. A blob: or about: one tells nothing. */
export function originAt({ href }: URL | Location, { name }: GameBundle): GameOrigin {
  return { places: /^(https?|file):/.test(href) ? [href.replace(/#.*/, "")] : [], formerKey: name };
}

/** Looks a game up among those that this browser has played, and adds it if it is new. */
export async function findSaveKeys(identity: GameIdentity, { formerKey, ...origin }: GameOrigin): Promise<SaveKeys> {
  const stored = await (async () => values<Entry>(store))().catch(() => []);
  const games = [...new Map([...seenHere, ...stored.map((game) => [game.key, game] as const)]).values()];
  const sighting = { identity, ...origin };
  const known = recognise(games, sighting);
  // Two tabs that meet a game at once must choose one key.
  const key = known?.key ?? `${identity.name} ${identity.build} ${origin.isProject ? origin.places[0] : ""}`;
  const entry = {
    ...remember(key, known, sighting),
    formerKeys: [...new Set([...(known?.formerKeys ?? []), formerKey])],
  };
  seenHere.set(key, entry);
  await (async () => set(key, entry, store))().catch(() => {});
  const namesakes = games.filter((game) => game !== known && game.names.includes(identity.name));
  return { keys: [key, ...entry.formerKeys], namesakes: namesakes.map((game) => game.key) };
}
