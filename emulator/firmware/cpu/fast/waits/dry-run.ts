import { lowestBit } from "../../../bus/bits.ts";
import { cutTo } from "../../../bus/bus.ts";
import { type AccessSize, FLASH_BYTES, isFlash, isNull, isRam, offsetOf } from "../../../bus/memory.ts";
import { Read, registerAt } from "../../../bus/registers.ts";
import { Flow } from "../../isa/datapath.ts";
import { PC, PRIMASK } from "../../isa/registers.ts";
import { Mark } from "../../model/code-marks.ts";
import { CORE_WORD_COUNT, CYCLES_LEFT, EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import type { MemoryPort } from "../../model/microcode.ts";
import type { Parts } from "../../model/parts.ts";
import { step } from "../../model/step.ts";
import { Boundary } from "../../model/timing.ts";
import type { Course } from "./compile-turn.ts";

const MAX_INSTRUCTIONS = 160;
const MAX_WORDS = 48;

/**
 * One turn of a loop, run on a copy of the registers and with its stores held back. It may make calls and read steady
 * registers. It may not write to a device, contain another loop, or do anything that the hooks should hear of.
 */
export class DryRun implements MemoryPort {
  readsDevice = false;
  /** While there is one, a run adds to it. */
  course: Course | undefined = undefined;
  /** The turn as `writeTurn` has it, which then stands in for the values that are kept here. */
  compiled: ((applies: number) => number) | undefined = undefined;
  private readonly before = new Int32Array(PRIMASK + 1);
  private readonly after = new Int32Array(CORE_WORD_COUNT);
  /** The words of memory that it touches: where they are, whether it reads what they held, and what they end as. */
  private readonly indexes = new Int32Array(MAX_WORDS);
  private readonly isInput = new Uint8Array(MAX_WORDS);
  private readonly initial = new Int32Array(MAX_WORDS);
  private readonly final = new Int32Array(MAX_WORDS);
  private wordCount = 0;
  /** Cleared when it does what cannot be tried out: a fault, or an access that a device would notice. */
  private possible = false;
  /** Masks of the core words that it reads before writing, and that it writes. */
  private reads = 0;
  private writes = 0;
  private readonly words: Int32Array;

  constructor(private readonly parts: Pick<Parts, "program" | "bus" | "timing">) {
    this.words = parts.bus.memory.words;
  }

  get cycles(): number {
    return -this.after[CYCLES_LEFT];
  }

  get executed(): number {
    return this.after[EXECUTED];
  }

  /** How many turns can be skipped before a deadline. So can the one in which it falls, if that could not notice. */
  turnsToSkip(cyclesLeft: number): number {
    const includesLast = !this.readsDevice && this.cycles <= Boundary.Transfer;
    return (((cyclesLeft + this.cycles - 1) / this.cycles) | 0) - (includesLast ? 0 : 1);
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

  /** Runs from the state in `core` until a loop closes, and returns whether it does so where it began. */
  run(core: Int32Array): boolean {
    const { before, after, parts } = this;
    const { program } = parts;
    for (let word = 0; word <= PRIMASK; word++) before[word] = after[word] = core[word];
    after[STACK_MARK] = core[STACK_MARK];
    after[CYCLES_LEFT] = after[EXECUTED] = this.wordCount = 0;
    this.reads = this.writes = 0;
    this.readsDevice = false;
    this.possible = true;
    while (this.possible && after[EXECUTED] < MAX_INSTRUCTIONS) {
      // Code in RAM could change without our noticing.
      const instruction = after[PC] < FLASH_BYTES ? program.at(after[PC]) : undefined;
      if (instruction === undefined || instruction.flow === Flow.System || instruction.flow === Flow.Fault) break;
      if ((program.marks[instruction.index] & (Mark.Reached | Mark.Hooked)) !== Mark.Reached) break;
      const { reads, writes } = instruction.microcode;
      this.reads |= reads & ~this.writes;
      this.writes |= writes;
      this.course?.instructions.push(instruction);
      const hasJumped = step(instruction, after, this, parts);
      if (hasJumped && instruction.target >= 0 && program.closesLoop(instruction)) {
        return this.possible && after[PC] === before[PC];
      }
    }
    return false;
  }

  /** Whether the next turn would start from all that this one started from, and so be the same. */
  changesNothing(): boolean {
    if (!this.startsFrom(this.after)) return false;
    for (let i = 0; i < this.wordCount; i++) if (this.isInput[i] && this.final[i] !== this.initial[i]) return false;
    return true;
  }

  /** Whether a turn from the present state would be this one again. */
  recurs(core: Int32Array): boolean {
    const { words, indexes, isInput, initial, compiled } = this;
    if (compiled !== undefined) return compiled(0) === 1;
    if (!this.startsFrom(core) || core[STACK_MARK] !== this.after[STACK_MARK]) return false;
    for (let i = 0; i < this.wordCount; i++) if (isInput[i] && words[indexes[i]] !== initial[i]) return false;
    return true;
  }

  /** Writes what the turn writes. */
  apply(core: Int32Array): void {
    const { words, indexes, final, compiled } = this;
    if (compiled !== undefined) return void compiled(1);
    for (let i = 0; i < this.wordCount; i++) words[indexes[i]] = final[i];
    for (let rest = this.writes; rest !== 0; rest &= rest - 1) core[lowestBit(rest)] = this.after[lowestBit(rest)];
  }

  load(address: number, size: AccessSize): number {
    const { bus, program } = this.parts;
    const offset = offsetOf(address);
    this.course?.addresses.push(address);
    if (address & (size - 1) || (isNull(address) && !program.hasMark(this.after[PC], Mark.NullIsKnown)))
      return this.giveUp();
    if (isFlash(offset)) return bus.memory.read(offset, size);
    if (isRam(offset)) return cutTo(size, this.final[this.touch(offset, true)] >> (8 * (offset & 3)));
    const window = bus.find(address);
    if (!window || registerAt(window.device.table, (address - window.base) | 0)?.[3] !== Read.Steady)
      return this.giveUp();
    this.readsDevice = true;
    this.after[CYCLES_LEFT] -= window.extraCycles;
    return bus.read(address, size);
  }

  store(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    this.course?.addresses.push(address);
    if (!isRam(offset) || address & (size - 1)) this.giveUp();
    else {
      const i = this.touch(offset, size < 4);
      const shift = 8 * (offset & 3);
      this.final[i] = (this.final[i] & ~(cutTo(size, -1) << shift)) | (cutTo(size, value) << shift);
    }
  }

  stackOutsideRam(): void {
    this.giveUp();
  }

  stackBelowMark(): void {
    this.giveUp();
  }

  private startsFrom(core: Int32Array): boolean {
    for (let rest = this.reads | (1 << PC); rest !== 0; rest &= rest - 1) {
      if (core[lowestBit(rest)] !== this.before[lowestBit(rest)]) return false;
    }
    return true;
  }

  private touch(offset: number, isInput: boolean): number {
    for (let i = 0; i < this.wordCount; i++) if (this.indexes[i] === offset >> 2) return i;
    if (this.wordCount === MAX_WORDS) return this.giveUp();
    const i = this.wordCount++;
    this.indexes[i] = offset >> 2;
    this.isInput[i] = isInput ? 1 : 0;
    this.initial[i] = this.final[i] = this.words[offset >> 2];
    return i;
  }

  private giveUp(): number {
    this.possible = false;
    return 0;
  }
}
