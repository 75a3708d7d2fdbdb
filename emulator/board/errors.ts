/** Wrong usage or unusable input. The message names the file, the cause and the way out. Exit status 2. */
export class InputError extends Error {
  override readonly name: string = "InputError";
}

/** The game crashed or hung. The message names the cause and the frame. Exit status 1. */
export class GameFailure extends Error {
  override readonly name: string = "GameFailure";

  /** `frame` is the frame that did not finish, or 0 while a cart starts. */
  constructor(
    message: string,
    readonly frame: number,
  ) {
    super(message);
  }
}

/** An error as plain data, to cross from one thread to another. */
export interface ErrorRecord {
  name: string;
  message: string;
  frame?: number;
}

export function recordError(error: unknown): ErrorRecord {
  if (error instanceof GameFailure) return { name: error.name, message: error.message, frame: error.frame };
  return { name: error instanceof Error ? error.name : "Error", message: messageOf(error) };
}

export function reviveError({ name, message, frame }: ErrorRecord): Error {
  if (frame !== undefined) return new GameFailure(message, frame);
  return name === "InputError" ? new InputError(message) : new Error(message);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
