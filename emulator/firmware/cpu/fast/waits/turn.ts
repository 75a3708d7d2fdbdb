import { lowestBit } from "../../../bus/bits.ts";
import { PC, PRIMASK, SP } from "../../isa/registers.ts";
import { CORE_WORD_COUNT, CYCLES_LEFT, EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import { Boundary } from "../../model/timing.ts";

export const MAX_WORDS: number = 48;

/** What one turn of a loop reads and writes, as a dry run has found. */
export class Turn {
  readonly before = new Int32Array(PRIMASK + 1);
  readonly after = new Int32Array(CORE_WORD_COUNT);
  /** Masks of the core words that it reads before writing, and that it writes. */
  reads = 0;
  writes = 0;
  /** The words of memory that it touches: where they are, whether it reads what they held, and what they end as. */
  readonly indexes = new Int32Array(MAX_WORDS);
  readonly isInput = new Uint8Array(MAX_WORDS);
  readonly initial = new Int32Array(MAX_WORDS);
  readonly final = new Int32Array(MAX_WORDS);
  wordCount = 0;
  readsDevice = false;
  /** The turn as `writeTurn` has it, which then stands in for the values that are kept here. */
  compiled: ((applies: number) => number) | undefined = undefined;

  constructor(private readonly words: Int32Array) {}

  get address(): number {
    return this.before[PC];
  }

  get stackPointer(): number {
    return this.before[SP];
  }

  get cycles(): number {
    return -this.after[CYCLES_LEFT] | 0;
  }

  get executed(): number {
    return this.after[EXECUTED];
  }

  copyFrom(other: Turn): void {
    for (const key of ["before", "after", "indexes", "isInput", "initial", "final"] as const) this[key].set(other[key]);
    const { reads, writes, wordCount, readsDevice, compiled } = other;
    Object.assign(this, { reads, writes, wordCount, readsDevice, compiled });
  }

  /** How many turns can be skipped before a deadline. So can the one in which it falls, if that could not notice. */
  turnsToSkip(cyclesLeft: number): number {
    const { cycles } = this;
    const includesLast = !this.readsDevice && cycles <= Boundary.Transfer;
    return (((cyclesLeft + cycles - 1) / cycles) | 0) - (includesLast ? 0 : 1);
  }

  /** Puts `stamp` in a table that has a byte for each word of the memory buffer, for those that the turn touches. */
  stampWords(bytes: Uint8Array, tableOffset: number, stamp: number): void {
    for (let i = 0; i < this.wordCount; i++) bytes[tableOffset + this.indexes[i]] = stamp;
  }

  /** Words are indexes into the memory buffer. */
  readsBetween(firstWord: number, endWord: number): boolean {
    const { indexes, isInput } = this;
    for (let i = 0; i < this.wordCount; i++) {
      if (isInput[i] && indexes[i] >= firstWord && indexes[i] < endWord) return true;
    }
    return false;
  }

  /** Whether the next turn would start from all that this one started from, and so be the same. */
  changesNothing(): boolean {
    if (!this.startsFrom(this.after)) return false;
    for (let i = 0; i < this.wordCount; i++) if (this.isInput[i] && this.final[i] !== this.initial[i]) return false;
    return true;
  }

  /** Whether a turn from the present state is sure to be this one again. */
  recurs(core: Int32Array): boolean {
    const { words, indexes, isInput, initial } = this;
    if (this.compiled !== undefined) return this.compiled(0) === 1;
    if (this.readsDevice || !this.startsFrom(core) || core[STACK_MARK] !== this.after[STACK_MARK]) return false;
    for (let i = 0; i < this.wordCount; i++) if (isInput[i] && words[indexes[i]] !== initial[i]) return false;
    return true;
  }

  /** Writes what the turn writes. */
  apply(core: Int32Array): void {
    const { words, indexes, final } = this;
    if (this.compiled !== undefined) return void this.compiled(1);
    for (let i = 0; i < this.wordCount; i++) words[indexes[i]] = final[i];
    for (let rest = this.writes; rest !== 0; rest &= rest - 1) core[lowestBit(rest)] = this.after[lowestBit(rest)];
  }

  private startsFrom(core: Int32Array): boolean {
    for (let rest = this.reads | (1 << PC); rest !== 0; rest &= rest - 1) {
      if (core[lowestBit(rest)] !== this.before[lowestBit(rest)]) return false;
    }
    return true;
  }
}
