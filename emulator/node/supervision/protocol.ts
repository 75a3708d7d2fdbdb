import type { ErrorRecord } from "../../board/errors.ts";

/** Slots of the Int32Array that a worker shares with its supervisor. */
export enum Pulse {
  /** Counts entries to and exits from the game's code, so it is odd while the game runs. */
  beat,
  /** The frame being run; 0 while the game starts. */
  frame,
  length,
}

export type WorkerMessage<Result, Note> =
  { type: "result"; result: Result } | { type: "error"; error: ErrorRecord } | { type: "note"; note: Note };
