import type { Checkpoint, Game, Machine, MachineOptions } from "../../board/machine.ts";

/** The size of a game's state as the search sees it, which is that of the console's RAM. */
export const STATE_BYTES: number = 0x8000;

/** A game, with a view of what it has done. One guide follows one machine at a time: the last that it gave out. */
export interface Guide {
  /** What it starts is followed. */
  readonly game: Game;
  /** Like `game.start`, but as fast as can be, and from a checkpoint if given one. */
  resume(options: MachineOptions, checkpoint?: Checkpoint): Machine;
  /** Gives nothing if the game's state cannot be copied. */
  save(): Checkpoint | undefined;
  /** Makes the checks report again what they have stopped reporting. */
  rearm(): void;
  /** A number for each instruction that has run since the last call, and has not been given before at this `distanceOf` or less. */
  takeNewCode(distance: number): number[];
  /** Writes the game's variables into `STATE_BYTES` bytes, with 0 wherever there is nothing to learn. */
  readState(target: Uint8Array): void;
}

/**
 * How far from the start a frame is, from 1, where each step is twice as far. A game with no saves is played again to
 * get back to a place, so the same code or value is news again when it turns up nearer. With saves, all is equally near.
 */
export function distanceOf(frame: number, hasSaves: boolean): number {
  return hasSaves ? 1 : 32 - Math.clz32(1 + (frame >> 5));
}
