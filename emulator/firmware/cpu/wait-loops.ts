import { type Bus, cutTo } from "../bus.ts";
import { type AccessSize, FLASH_BYTES, FLASH_OFFSET, offsetOf } from "../memory.ts";
import { CORE_WORD_COUNT, CYCLES_LEFT, EXECUTED, PC, PRIMASK } from "./core-words.ts";
import { Flow } from "./datapath.ts";
import { Evaluator, type Port } from "./evaluator.ts";
import { step } from "./interpreter.ts";
import type { Program } from "./program.ts";
import { PATIENCE_CYCLES, type Timeline } from "./timeline.ts";

const MAX_INSTRUCTIONS = 160;
const MAX_TURNS = 3;
const MAX_WORDS = 48;
/** A loop that keeps turning out to do work is looked at ever more rarely, down to once in this many chances. */
const MAX_BACKOFF = 255;
const BACKOFF_SLOTS = 4096;

/** One turn of a loop, tried out on the side. */
class Turn implements Port {
  readonly before = new Int32Array(PRIMASK + 1);
  readonly after = new Int32Array(CORE_WORD_COUNT);
  /** The words of memory that it touches: where they are, whether it reads what they held, and what they end as. */
  readonly indexes = new Int32Array(MAX_WORDS);
  readonly isInput = new Uint8Array(MAX_WORDS);
  readonly initial = new Int32Array(MAX_WORDS);
  readonly final = new Int32Array(MAX_WORDS);
  wordCount = 0;
  readsDevice = false;
  loopsInside = false;
  /** Cleared when it does what cannot be tried out: a fault, or an access that a device would notice. */
  possible = false;
  private readonly evaluator = new Evaluator(this.after, this);
  private readonly words: Int32Array;

  constructor(
    private readonly program: Program,
    private readonly bus: Bus,
  ) {
    this.words = bus.memory.words;
  }

  get cycles(): number {
    return -this.after[CYCLES_LEFT];
  }

  /** Runs from the state in `core` until a loop closes at the same PC, and returns whether one does. */
  rehearse(core: Int32Array): boolean {
    const { before, after, program } = this;
    for (let word = 0; word <= PRIMASK; word++) before[word] = after[word] = core[word];
    after[CYCLES_LEFT] = after[EXECUTED] = this.wordCount = 0;
    this.readsDevice = this.loopsInside = false;
    this.possible = true;
    while (this.possible && after[EXECUTED] < MAX_INSTRUCTIONS) {
      // Code in RAM could change without our noticing.
      const instruction = after[PC] < FLASH_BYTES ? program.at(after[PC]) : undefined;
      if (instruction === undefined || instruction.flow >= Flow.System) break;
      if (!step(instruction, after, this.evaluator) || !program.closesLoop(instruction)) continue;
      if (after[PC] === before[PC]) return true;
      this.loopsInside = true;
    }
    return false;
  }

  /** Whether the next turn would start from all that this one started from, and so be the same. */
  changesNothing(): boolean {
    for (let word = 0; word <= PRIMASK; word++) if (this.after[word] !== this.before[word]) return false;
    for (let i = 0; i < this.wordCount; i++) if (this.isInput[i] && this.final[i] !== this.initial[i]) return false;
    return true;
  }

  /** Whether a turn from the present state would be this one again. */
  recurs(core: Int32Array): boolean {
    const { before, words, indexes, isInput, initial } = this;
    for (let word = 0; word <= PRIMASK; word++) if (core[word] !== before[word]) return false;
    for (let i = 0; i < this.wordCount; i++) if (isInput[i] && words[indexes[i]] !== initial[i]) return false;
    return true;
  }

  applyToMemory(): void {
    const { words, indexes, final } = this;
    for (let i = 0; i < this.wordCount; i++) words[indexes[i]] = final[i];
  }

  applyToRegisters(core: Int32Array): void {
    for (let word = 0; word <= PRIMASK; word++) core[word] = this.after[word];
  }

  load(address: number, size: AccessSize): number {
    const offset = offsetOf(address);
    if (address & (size - 1)) return this.giveUp();
    if (offset >= FLASH_OFFSET) return this.bus.memory.read(offset, size);
    if (offset >= 0) return cutTo(size, this.final[this.touch(offset, true)] >> (8 * (offset & 3)));
    const mapping = this.bus.find(address);
    if (!mapping?.device.isSteady?.((address - mapping.base) | 0)) return this.giveUp();
    this.readsDevice = true;
    this.after[CYCLES_LEFT] -= mapping.extraCycles ?? 0;
    return this.bus.read(address, size);
  }

  store(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    if (offset < 0 || offset >= FLASH_OFFSET || address & (size - 1)) this.giveUp();
    else {
      const i = this.touch(offset, size < 4);
      const shift = 8 * (offset & 3);
      this.final[i] = (this.final[i] & ~(cutTo(size, -1) << shift)) | (cutTo(size, value) << shift);
    }
  }

  stackOutsideRam(): void {
    this.giveUp();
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

/** Skips the turns of any loop that leaves the state as it was, up to the next alarm. */
export class WaitLoops {
  private readonly turn: Turn;
  /** Whether `turn` is known to change nothing, and to depend on nothing but registers and memory. */
  private isKnown = false;
  private readonly backoff = new Uint8Array(BACKOFF_SLOTS);
  private readonly chancesToPass = new Uint8Array(BACKOFF_SLOTS);

  constructor(
    private readonly core: Int32Array,
    program: Program,
    bus: Bus,
    private readonly timeline: Timeline,
  ) {
    this.turn = new Turn(program, bus);
  }

  forget(): void {
    this.isKnown = false;
  }

  /** Call with nothing due. Returns true if time has moved on to a point where something is. */
  skip(): boolean {
    const { core, turn } = this;
    if (!(this.isKnown && turn.recurs(core)) && !this.findWait()) return false;
    const { cycles } = turn;
    const left = core[CYCLES_LEFT];
    // The turn during which the alarm falls due can be skipped too, if nothing in it could notice.
    const includesLast = !turn.readsDevice && !turn.loopsInside && cycles <= PATIENCE_CYCLES;
    const turns = (((left - 1) / cycles) | 0) + (includesLast ? 1 : 0);
    if (turns > 0) turn.applyToMemory();
    this.timeline.idle(turns * cycles, turns * turn.after[EXECUTED]);
    return includesLast;
  }

  private findWait(): boolean {
    const slot = (this.core[PC] >> 1) & (BACKOFF_SLOTS - 1);
    if (this.chancesToPass[slot] > 0) {
      this.chancesToPass[slot]--;
      return false;
    }
    const found = this.rehearseWait();
    this.isKnown = found && !this.turn.readsDevice;
    this.chancesToPass[slot] = found ? 0 : this.backoff[slot] >> 2;
    this.backoff[slot] = found ? 0 : Math.min(2 * this.backoff[slot] + 1, MAX_BACKOFF);
    return found;
  }

  /** The first turns after an interrupt may still be taking in its news, so those are carried out on the way. */
  private rehearseWait(): boolean {
    const { core, turn } = this;
    for (let turns = 1; turn.rehearse(core); turns++) {
      if (turn.changesNothing()) return true;
      if (turns === MAX_TURNS || turn.cycles >= core[CYCLES_LEFT]) break;
      turn.applyToMemory();
      turn.applyToRegisters(core);
      core[CYCLES_LEFT] -= turn.cycles;
      core[EXECUTED] += turn.after[EXECUTED];
    }
    return false;
  }
}
