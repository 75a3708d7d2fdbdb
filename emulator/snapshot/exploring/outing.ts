// What the search asks of a thread, and what it gets back: plain data. Frames count from the end of the opening.
import type { Checkpoint } from "../../board/machine.ts";
import type { Fault } from "./fault.ts";

/** All that it takes to go on from the end of a frame. */
export interface Save {
  frame: number;
  checkpoint: Checkpoint;
  /** What the rules remember: `$still`, and those of their texts that have been printed. */
  still: number;
  printed: string[];
}

/** Goes to a place in the game, and plays each of several inputs from there. */
export interface Outing {
  seed: number;
  /** Without one, the game starts afresh. */
  save?: Save;
  /** The buttons of each frame from there to the place. */
  approach: Uint8Array;
  tries: Uint8Array[];
  /** Makes it a trial for the shrinker, which ends at the fault with this key and reports nothing new. */
  seeks?: string;
}

/** What a frame brought that its thread had not seen before. */
export interface News {
  frame: number;
  /** Instructions, by a number for each. */
  code: number[];
  /** Bytes of the game's state, each as `address << 8 | value`. */
  values: number[];
  /** Every few frames, the features of the picture, new or not. */
  picture?: Int32Array;
}

export interface TryResult {
  /** The last frame that the game came through. */
  end: number;
  news: News[];
  saves: Save[];
  faults: Fault[];
}

/** Plays an outing on any thread, and gives a result for each try. A thread must get outings in the order of the calls. */
export type PlayOuting = (outing: Outing) => Promise<TryResult[]>;
