import type { Save } from "./outing.ts";

/** The end of a frame that has been played. Frame 0 of a trail with no `from` is a fresh game. */
export interface Place {
  readonly trail: Trail;
  readonly frame: number;
}

/** A place to go back to. */
export interface Lead extends Place {
  /** How often the search has come back. */
  visits: number;
  /** How many of its drills have been done there. */
  drills: number;
}

/** A stretch of play. Trails branch from one another, and so make a tree for each seed. */
export interface Trail {
  readonly seed: number;
  readonly from?: Place;
  readonly inputs: Uint8Array;
  /** The style that it was played in, if any. */
  readonly style?: number;
  /** The last frame that the game came through. */
  readonly end: number;
  saves: Save[];
}

export function freshGame(seed: number): Place {
  return { trail: { seed, inputs: new Uint8Array(0), end: 0, saves: [] }, frame: 0 };
}

export function hasFailed({ from, inputs, end }: Trail): boolean {
  return end < (from?.frame ?? 0) + inputs.length;
}

/** The place, and then each at which the way to it has branched, back to the start. */
export function* wayBack(place: Place): Generator<Place> {
  for (let at: Place | undefined = place; at; at = at.trail.from) yield at;
}

/** The buttons of every frame up to a place. */
export function inputsTo(place: Place): Uint8Array {
  const inputs = new Uint8Array(place.frame);
  for (const { trail, frame } of wayBack(place)) {
    const start = trail.from?.frame ?? 0;
    inputs.set(trail.inputs.subarray(0, frame - start), start);
  }
  return inputs;
}

export function lastSave(saves: readonly Save[], frame: number): Save | undefined {
  return saves.findLast((save) => save.frame <= frame);
}

/** The saves that are kept. Past a limit, the one that has gone unused for longest is dropped. */
export class SaveStore {
  private readonly owners = new Map<Save, Trail>();

  constructor(private readonly limit: number) {}

  add(trail: Trail, save: Save): void {
    if (trail.saves.some(({ frame }) => frame === save.frame)) return;
    trail.saves = [...trail.saves, save].sort((a, b) => a.frame - b.frame);
    this.owners.set(save, trail);
    if (this.owners.size <= this.limit) return;
    const [[oldest, owner]] = this.owners;
    this.owners.delete(oldest);
    owner.saves = owner.saves.filter((other) => other !== oldest);
  }

  /** The nearest on the way to a place. */
  use(place: Place): Save | undefined {
    for (const { trail, frame } of wayBack(place)) {
      const save = lastSave(trail.saves, frame);
      if (!save) continue;
      this.owners.delete(save);
      this.owners.set(save, trail);
      return save;
    }
    return undefined;
  }
}
