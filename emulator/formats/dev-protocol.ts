// What passes between the player's page and the server of `gbmeta play`.
// A refusal is a status of 400 or more, with a message for the user as plain text.

/** GET: a `DevSession` as JSON. */
export const SESSION_ROUTE: string = "/api/session";
/** GET: server-sent events. Each one's data is the id of a game that has changed on disk and is ready to fetch. */
export const CHANGES_ROUTE: string = "/api/changes";
/** GET, with a game's id after it: `packServedBundle`'s bytes, or the build's error as plain text. */
export const GAME_ROUTE: string = "/api/games/";
/**
 * POST, with a game's id after it and the session's token in `TOKEN_HEADER`. The body is a zip of `NAME.scenario.json`,
 * `NAME.snapshots/0040.png` and so on, and the card's starting state under `NAME.sd/`.
 * The answer is the scenario's path as text, or status 409 if the name is taken: nothing is ever overwritten.
 */
export const TEST_ROUTE: string = "/api/tests/";
export const TOKEN_HEADER: string = "x-gbmeta-token";

export interface DevSession {
  token: string;
  /** The game to start with, then the other bundled carts. */
  games: ServedGame[];
}

export interface ServedGame {
  /** Safe in a URL. A bundled cart's id is its name. */
  id: string;
  name: string;
  bundled: boolean;
  /** Tells this game's path from any other on the machine. 0.1.0 kept its saves under this. */
  saveKey: string;
  /** Where it lies, for `recognise`. */
  places: string[];
  /** The `game` of a scenario that is saved for it. */
  scenarioGame: string;
}
