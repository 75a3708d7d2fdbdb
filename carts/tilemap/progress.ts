import type { Gamebuino } from "gbmeta";
import { WORLDS } from "./worlds.ts";

/** The fox walks a pixel a frame, so this sets its speed too. */
export const FRAME_RATE: number = 50;

/** The blocks of the save file. Each holds 0 until it is set. */
enum Block {
  world,
  frames,
  bestFrames,
}

/** The furthest world reached, and how long it took to get there. */
export interface Checkpoint {
  world: number;
  frames: number;
}

export const START: Checkpoint = { world: 0, frames: 0 };

export function loadCheckpoint({ save }: Gamebuino): Checkpoint {
  const world = save.get(Block.world);
  return WORLDS[world] ? { world, frames: save.get(Block.frames) } : START;
}

export function saveCheckpoint({ save }: Gamebuino, { world, frames }: Checkpoint): void {
  save.set(Block.world, world);
  save.set(Block.frames, frames);
}

/** Ends the game in progress, and gives the best time so far. */
export function saveWin(gb: Gamebuino, frames: number): number {
  const bestFrames = Math.min(frames, gb.save.get(Block.bestFrames) || frames);
  gb.save.set(Block.bestFrames, bestFrames);
  saveCheckpoint(gb, START);
  return bestFrames;
}

export function formatTime(frames: number): string {
  const seconds = Math.floor(frames / FRAME_RATE);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
