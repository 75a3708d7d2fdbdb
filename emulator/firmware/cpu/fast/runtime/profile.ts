import { FLASH_OFFSET, MEMORY_BYTES } from "../../../bus/memory.ts";
import { CALLEES_OFFSET, RUNS_OFFSET } from "../layout.ts";
import { type Expression, load, store } from "../wasm/code.ts";
import type { Expressions } from "../wasm/expressions.ts";

/** The kinds of place that a load or store has gone to, as bits. */
export enum Reach {
  Ram = 1,
  Flash = 2,
  Device = 4,
}

/** An instruction's runs are counted above the bits of its reach. */
export const ONE_RUN: number = 8;
/** In place of the callee of a call that has had several. No code is at an odd address. */
export const VARIOUS_CALLEES: number = 1;

/** Where the runs and reach lie of the instruction at this place in the memory buffer. */
export function countsOf(x: Expressions, place: Expression): Expression {
  return x.add(x.add(place, place), RUNS_OFFSET);
}

export function addRun(x: Expressions, counts: Expression): Expression {
  return store(4, counts, x.add(load(4, counts), ONE_RUN));
}

/** What a profile has for one instruction. */
export interface Sighting {
  readonly address: number;
  readonly counts: number;
  readonly callee: number;
}

/** What the fast interpreter has seen in flash, and regions of their calls. It shapes code, but never what that does. */
export class Profile {
  private readonly counts: Uint32Array;
  private readonly callees: Int32Array;

  constructor(buffer: ArrayBuffer) {
    const length = (MEMORY_BYTES - FLASH_OFFSET) / 2;
    this.counts = new Uint32Array(buffer, RUNS_OFFSET + 2 * FLASH_OFFSET, length);
    this.callees = new Int32Array(buffer, CALLEES_OFFSET + 2 * FLASH_OFFSET, length);
  }

  runsAt(address: number): number {
    return Math.floor(this.counts[address >> 1] / ONE_RUN);
  }

  reachAt(address: number): number {
    return this.counts[address >> 1] & (ONE_RUN - 1);
  }

  calleeAt(address: number): number {
    return this.callees[address >> 1];
  }

  sightingAt(address: number): Sighting {
    return { address, counts: this.counts[address >> 1], callee: this.calleeAt(address) };
  }

  /** Code that runs in another machine's region is not counted here, yet later regions should take it in. */
  takeIn({ address, counts, callee }: Sighting): void {
    this.counts[address >> 1] = Math.max(this.counts[address >> 1], counts) | this.reachAt(address);
    this.callees[address >> 1] ||= callee;
  }

  clear(): void {
    this.counts.fill(0);
    this.callees.fill(0);
  }
}
