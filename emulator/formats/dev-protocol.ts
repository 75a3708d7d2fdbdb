// What passes between the player's page and the server of `gbmeta play`.
// A refusal is a status of 400 or more, with a message for the user as plain text.
import type { SetUpChoices } from "../board/machine.ts";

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
/**
 * For the scenario that the server was started with. GET, with `?restarts=N` to pick a start of the game: a
 * `TestReview` as JSON. POST, with the token: a `TestChange` as JSON, answered by a `TestOutcome`.
 */
export const SCENARIO_ROUTE: string = "/api/scenario";
export const TOKEN_HEADER: string = "x-gbmeta-token";

export interface DevSession {
  token: string;
  /** The game to start with, then the other bundled carts. */
  games: ServedGame[];
  /** Whether the first game came as a scenario's. */
  hasScenario?: boolean;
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

/** A snapshot that the player has marked or, with `expect`, an expression that is true after that frame. */
export interface Check {
  frame: number;
  name?: string;
  expect?: string;
}

/** The opened scenario's verdict on the game as it is now. */
export interface TestReview {
  name: string;
  description?: string;
  masks?: { x: number; y: number; width: number; height: number }[];
  /** In the order in which they happen. */
  failures: ReviewedFailure[];
  /** One start of the game, with the card's files in base64. Absent if the scenario cannot be played. */
  recording?: {
    restarts: number;
    seed: number;
    card: [string, string | null][];
    choices?: SetUpChoices;
    inputs: number[];
  };
}

export interface ReviewedFailure {
  message: string;
  /** Absent unless it is in the recording. */
  frame?: number;
  /** What to send to accept the picture, if that would mend it. */
  accept?: string | true;
  /** The baseline's RGB565 pixels, in base64. */
  expected?: string;
}

/** Accepts one snapshot by its name, or all the frames; or else saves new play over the test. */
export type TestChange = { accept: string | true } | SaveOver;

export interface SaveOver {
  restarts: number;
  inputs: number[];
  /** The last frame that was not played anew. */
  branch: number;
  checks: Check[];
  /** The `lostRules` of an earlier try, which the user lets go. */
  dropRules?: string[];
}

/** One of: the files that have changed; why the new test fails; the rules that it would lose. */
export interface TestOutcome {
  changes?: string[];
  refusal?: string;
  lostRules?: string[];
}
