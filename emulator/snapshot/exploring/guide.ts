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

/** The values that each byte of the state has had, as pairs of `address << 8 | value`. 0 is never news. */
export class KnownValues {
  private readonly distances = new Uint8Array(STATE_BYTES * 256);

  has(pair: number): boolean {
    return this.distances[pair] > 0;
  }

  isNews(pair: number, distance: number): boolean {
    return (pair & 0xff) > 0 && (this.distances[pair] || Infinity) > distance;
  }

  add(pair: number, distance: number): void {
    this.distances[pair] = distance;
  }
}

/** Finds the values that are news in each state of a game. Few words change from one to the next. */
export class StateScanner {
  private readonly known = new KnownValues();
  private readonly words = new Int32Array(STATE_BYTES / 4);
  private readonly bytes = new Uint8Array(this.words.buffer);
  private readonly lastWords = new Int32Array(STATE_BYTES / 4);
  private lastDistance = 0;

  takeNews(guide: Guide, distance: number): number[] {
    const { words, bytes, lastWords, known } = this;
    guide.readState(bytes);
    if (distance < this.lastDistance) lastWords.fill(0);
    this.lastDistance = distance;
    const pairs: number[] = [];
    for (let word = 0; word < words.length; word++) {
      if (words[word] === lastWords[word]) continue;
      lastWords[word] = words[word];
      for (let address = 4 * word; address < 4 * word + 4; address++) {
        const pair = (address << 8) | bytes[address];
        if (!known.isNews(pair, distance)) continue;
        known.add(pair, distance);
        pairs.push(pair);
      }
    }
    return pairs;
  }
}
