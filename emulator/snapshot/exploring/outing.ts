// What the search asks of a thread, and what it gets back: plain data. Frames count from the end of the opening.
import type { Checkpoint } from "../../board/machine.ts";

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
  lead: Uint8Array;
  tries: Uint8Array[];
  /** Makes it a trial for the shrinker, which ends at the fault with this key and reports nothing new. */
  seeks?: string;
}

export interface Fault {
  /** A game plays on after a memory check's finding, and after no other. */
  kind: "crash" | "hang" | "check" | "rule";
  /** The same for the same mistake. */
  key: string;
  message: string;
  frame: number;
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

/** Waiting to be sure of a hang can take seconds, so it counts as this many frames, or this share of a budget if more. */
const HANG_FRAMES = 500;
const HANG_SHARE = 1 / 100;

export function framesLostTo(faults: readonly Fault[], budget: number): number {
  return faults.some(({ kind }) => kind === "hang") ? Math.max(HANG_FRAMES, Math.floor(budget * HANG_SHARE)) : 0;
}

/** A failure is the same one if it is at the same line, or else the same address, whatever its frame and numbers. */
export function faultOf(message: string, frame: number): Fault {
  const [first, ...rest] = message.split("\n");
  const kind = / hung (in frame|while)/.test(first) ? "hang" : "crash";
  const calls = rest.filter((line) => /^\s+at /.test(line));
  // An endless loop is caught anywhere inside it, and in whatever it calls.
  const call = rest.find((line) => /^ +(?!at )\S.*:\d+ \| /.test(line)) ?? calls[0] ?? "";
  const place = kind === "hang" ? call.replace(/:\d+.*|0x[\da-f]+/gi, "") : call.replace(/(:\d+):\d+$/, "$1");
  return { kind, key: `${first.replace(/0x[\da-f]+|-?\d[\d.,]*|bytes?/gi, "")}${place}`, message, frame };
}
