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
  /** A number for each instruction that has run and that no earlier call has given. */
  takeNewCode(): number[];
  /** Writes the game's variables into `STATE_BYTES` bytes, with 0 wherever there is nothing to learn. */
  readState(target: Uint8Array): void;
}

/** Remembers which values each byte of the state has had. 0 counts as known from the start. */
export class KnownValues {
  private readonly bits = new Uint8Array((STATE_BYTES * 256) / 8);

  /** Takes `address << 8 | value`, and says whether it is new. */
  add(pair: number): boolean {
    const bit = 1 << (pair & 7);
    if ((pair & 0xff) === 0 || this.bits[pair >> 3] & bit) return false;
    this.bits[pair >> 3] |= bit;
    return true;
  }
}

/** Finds the values that are new in each state of a game. Few words change from one to the next. */
export class StateScanner {
  private readonly known = new KnownValues();
  private readonly words = new Int32Array(STATE_BYTES / 4);
  private readonly bytes = new Uint8Array(this.words.buffer);
  private readonly lastWords = new Int32Array(STATE_BYTES / 4);

  takeNewValues(guide: Guide): number[] {
    const { words, bytes, lastWords, known } = this;
    guide.readState(bytes);
    const pairs: number[] = [];
    for (let word = 0; word < words.length; word++) {
      if (words[word] === lastWords[word]) continue;
      lastWords[word] = words[word];
      for (let address = 4 * word; address < 4 * word + 4; address++) {
        const pair = (address << 8) | bytes[address];
        if (known.add(pair)) pairs.push(pair);
      }
    }
    return pairs;
  }
}

/** Finds the bytes of a map of marks that have gained a bit since the last look. */
export class MarkScanner {
  private readonly given: Int32Array;

  constructor(
    words: number,
    private readonly bit: number,
  ) {
    this.given = new Int32Array(words);
  }

  takeNew(marks: Int32Array): number[] {
    const { given } = this;
    const mask = this.bit * 0x01010101;
    const found: number[] = [];
    for (let word = 0; word < given.length; word++) {
      const fresh = marks[word] & mask & ~given[word];
      if (fresh === 0) continue;
      given[word] |= fresh;
      for (let byte = 0; byte < 4; byte++) if ((fresh >> (8 * byte)) & 0xff) found.push(4 * word + byte);
    }
    return found;
  }
}
