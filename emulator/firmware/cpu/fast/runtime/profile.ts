import { FLASH_OFFSET, MEMORY_BYTES } from "../../../bus/memory.ts";
import { RUNS_OFFSET } from "../layout.ts";
import { type Expression, load, store } from "../wasm/code.ts";
import type { Expressions } from "../wasm/expressions.ts";

/** The kinds of place that a load or store has gone to, as bits. */
export enum Reach {
  Ram = 1,
  Flash = 2,
  Device = 4,
  /** Beside `Device`: a helper has made the access without the model. */
  Quick = 8,
}

/** An instruction's runs are counted above the bits of its reach. */
const ONE_RUN = 16;

/** Where the runs and reach lie of the instruction at this place in the memory buffer. */
export function countsOf(x: Expressions, place: Expression): Expression {
  return x.add(x.add(place, place), RUNS_OFFSET);
}

export function addRun(x: Expressions, counts: Expression): Expression {
  return store(4, counts, x.add(load(4, counts), ONE_RUN));
}

export function addReach(x: Expressions, counts: Expression, reach: Reach): Expression {
  return store(4, counts, x.or(load(4, counts), reach));
}

/** What a profile has for one instruction. */
export interface Sighting {
  readonly address: number;
  readonly counts: number;
}

/** What the fast interpreter has seen in flash. It shapes code, but never what that does. */
export class Profile {
  private readonly counts: Uint32Array;

  constructor(buffer: ArrayBuffer) {
    const length = (MEMORY_BYTES - FLASH_OFFSET) / 2;
    this.counts = new Uint32Array(buffer, RUNS_OFFSET + 2 * FLASH_OFFSET, length);
  }

  runsAt(address: number): number {
    return Math.floor(this.counts[address >> 1] / ONE_RUN);
  }

  reachAt(address: number): number {
    return this.counts[address >> 1] & (ONE_RUN - 1);
  }

  sightingAt(address: number): Sighting {
    return { address, counts: this.counts[address >> 1] };
  }

  /** Code that runs in another machine's region is not counted here, yet later regions should take it in. */
  takeIn({ address, counts }: Sighting): void {
    this.counts[address >> 1] = Math.max(this.counts[address >> 1], counts) | this.reachAt(address);
  }

  clear(): void {
    this.counts.fill(0);
  }
}
