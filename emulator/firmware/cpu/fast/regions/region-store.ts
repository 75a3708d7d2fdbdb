// Compiled regions hold nothing of the machine that made them, so those that run the same flash can share them. The engine
// then shares its optimised code too.
import type { MemoryTiming } from "../../model/timing.ts";
import type { Sighting } from "../runtime/profile.ts";

/** A game needs a few hundred regions. Past this many, the rest is interpreted, so memory stays bounded. */
export const MAX_REGIONS: number = 4000;

export interface Region {
  readonly entry: number;
  /** Its place among the regions of its shelf, and so in the table of every machine that uses it. */
  readonly index: number;
  /** What its maker had seen of each of its instructions. */
  readonly sightings: readonly Sighting[];
  /** The addresses in flash on which it depends. */
  readonly sources: readonly number[];
}

export interface StoredRegion extends Region {
  readonly module: WebAssembly.Module;
}

/** The regions that were made for one timing of memory. */
export class Shelf {
  count = 0;
  private readonly byEntry = new Map<number, StoredRegion[]>();

  /** The newest first. */
  at(entry: number): readonly StoredRegion[] {
    return this.byEntry.get(entry) ?? [];
  }

  add(region: StoredRegion): void {
    this.byEntry.set(region.entry, [region, ...this.at(region.entry)]);
    this.count++;
  }
}

/** For one content of flash. */
export class RegionStore {
  private readonly shelves = new Map<string, Shelf>();

  /** Code holds the costs of one timing. Whoever starts on a shelf has half its room or more. */
  shelfFor(timing: MemoryTiming): Shelf {
    const key = JSON.stringify(timing);
    const known = this.shelves.get(key);
    const shelf = known && known.count < MAX_REGIONS / 2 ? known : new Shelf();
    this.shelves.set(key, shelf);
    return shelf;
  }
}
