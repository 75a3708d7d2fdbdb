// What passes between a page and the worker that runs its game.
import type { ButtonMask } from "../../board/buttons.ts";
import type { CardOverlay, CardWrite } from "../../board/card.ts";
import type { GameBundle, GameIdentity } from "../../board/game-bundle.ts";
import type { Checkpoint } from "../../board/machine.ts";
import type { SlowFrame } from "../../formats/frame-profile.ts";
import type { FrameTiming, PeakLoad, Recording } from "../../playback/rewindable-run.ts";
import type { Moment } from "../../playback/sparse-history.ts";

/** Every worker takes these. */
export interface PlayCommands {
  /** Starts a game, paused before its first frame. */
  start(bundle: GameBundle, seed: number, card: CardOverlay): Promise<void>;
  hold(buttons: ButtonMask): void;
  /** 0 pauses. */
  setSpeed(speed: number): void;
  /** Its reply shows that the worker is alive. */
  ping(): void;
}

/** For a worker that may be given a game with no identity worked out. A built page's never is. */
export interface IdentifyCommands {
  identify(bundle: GameBundle): Promise<GameIdentity>;
}

/** Only the studio's worker takes these. */
export interface StudioCommands {
  /** Starts a game and replays it to `frame`, where it pauses. */
  replay(bundle: GameBundle, recording: Recording, frame: number, shortcut?: Moment<Checkpoint>): Promise<void>;
  /** Runs one new frame with the buttons that are held. */
  step(): void;
  seek(frame: number): void;
  preview(frame: number): Uint16Array | undefined;
  shortcutTo(frame: number): Moment<Checkpoint> | undefined;
  slices(): Uint16Array[];
  loads(columns: number): PeakLoad[];
  /** The current frame of a compiled game, in cycles. */
  profileFrame(): SlowFrame | undefined;
  screensAt(frames: number[]): Uint16Array[];
  /** The last `spanMs` of emulated time, up to the current frame. */
  gif(spanMs: number, scale: number): Blob;
  watch(expressions: string[]): { frame: number; values: WatchedValue[] };
  /** The text with each name that could end it. */
  complete(text: string): string[];
}

export interface WatchedValue {
  /** The value, or what is wrong with the expression. */
  text: string;
  failed?: boolean;
  /** An expression that says that it has this value. */
  expectation?: string;
}

export type Commands = PlayCommands & IdentifyCommands & StudioCommands;

export interface Request {
  id: number;
  name: keyof Commands;
  values: unknown[];
}

export interface ShownFrame {
  frame: number;
  screen: Uint16Array;
  lights: Uint8Array;
  /** The processor's, if the game has one. */
  load?: number;
  timing?: FrameTiming;
}

export type Report =
  /** The game's code is about to run. `buttons` come with a frame that is not a replay. */
  | { type: "entering"; frame: number; buttons?: ButtonMask }
  | { type: "picture"; picture: ShownFrame }
  /** Only the studio hears these two. `first` marks the start of what that frame prints. */
  | { type: "printed"; frame: number; text: string; first: boolean }
  | { type: "warning"; frame: number; message: string }
  | { type: "sound"; samples: Int16Array }
  /** `branched` marks the first writes since a start or a jump in time. */
  | { type: "saved"; writes: CardWrite[]; branched: boolean }
  | { type: "failure"; message: string }
  | { type: "reply"; id: number; result?: unknown; error?: string };
