import { cutTo } from "../../../bus/bus.ts";
import { type AccessSize, FLASH_BYTES, isFlash, isNull, isRam, offsetOf } from "../../../bus/memory.ts";
import { Read, registerAt } from "../../../bus/registers.ts";
import { Flow } from "../../isa/datapath.ts";
import { PC, PRIMASK } from "../../isa/registers.ts";
import { Mark } from "../../model/code-marks.ts";
import { CYCLES_LEFT, EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import type { MemoryPort } from "../../model/microcode.ts";
import type { Parts } from "../../model/parts.ts";
import { step } from "../../model/step.ts";
import type { Course } from "./compile-turn.ts";
import { MAX_WORDS, Turn } from "./turn.ts";

const MAX_INSTRUCTIONS = 160;

/**
 * One turn of a loop, run on a copy of the registers and with its stores held back. It may make calls and read steady
 * registers. It may not write to a device, contain another loop, or do anything that the hooks should hear of.
 */
export class DryRun implements MemoryPort {
  readonly turn: Turn;
  /** While there is one, a run adds to it. */
  course: Course | undefined = undefined;
  /** Cleared when it does what cannot be tried out: a fault, or an access that a device would notice. */
  private possible = false;

  constructor(private readonly parts: Pick<Parts, "program" | "bus" | "timing">) {
    this.turn = new Turn(parts.bus.memory.words);
  }

  /** Looks for a turn that changes nothing, carrying out those before it. */
  findWait(core: Int32Array, maxTurns: number): boolean {
    const { turn } = this;
    for (let turns = 1; this.run(core); turns++) {
      if (turn.changesNothing()) return true;
      if (turns === maxTurns || turn.cycles >= core[CYCLES_LEFT]) break;
      turn.apply(core);
      core[CYCLES_LEFT] -= turn.cycles;
      core[EXECUTED] += turn.executed;
    }
    return false;
  }

  /** Runs from the state in `core` until a loop closes, and returns whether it does so where it began. */
  run(core: Int32Array): boolean {
    const { turn, parts } = this;
    const { before, after } = turn;
    const { program } = parts;
    for (let word = 0; word <= PRIMASK; word++) before[word] = after[word] = core[word];
    after[STACK_MARK] = core[STACK_MARK];
    after[CYCLES_LEFT] = after[EXECUTED] = turn.wordCount = 0;
    turn.reads = turn.writes = 0;
    turn.readsDevice = false;
    this.possible = true;
    while (this.possible && after[EXECUTED] < MAX_INSTRUCTIONS) {
      // Code in RAM could change without our noticing.
      const instruction = after[PC] < FLASH_BYTES ? program.at(after[PC]) : undefined;
      if (instruction === undefined || instruction.flow === Flow.System || instruction.flow === Flow.Fault) break;
      if ((program.marks[instruction.index] & (Mark.Reached | Mark.Hooked)) !== Mark.Reached) break;
      const { reads, writes } = instruction.microcode;
      turn.reads |= reads & ~turn.writes;
      turn.writes |= writes;
      this.course?.instructions.push(instruction);
      const hasJumped = step(instruction, after, this, parts);
      if (hasJumped && instruction.target >= 0 && program.closesLoop(instruction)) {
        return this.possible && after[PC] === before[PC];
      }
    }
    return false;
  }

  load(address: number, size: AccessSize): number {
    const { bus, program } = this.parts;
    const offset = offsetOf(address);
    this.course?.addresses.push(address);
    if (address & (size - 1) || (isNull(address) && !program.hasMark(this.turn.after[PC], Mark.NullIsKnown)))
      return this.giveUp();
    if (isFlash(offset)) return bus.memory.read(offset, size);
    if (isRam(offset)) return cutTo(size, this.turn.final[this.touch(offset, true)] >> (8 * (offset & 3)));
    const window = bus.find(address);
    if (!window || registerAt(window.device.table, window.offsetOf(address))?.[3] !== Read.Steady) return this.giveUp();
    this.turn.readsDevice = true;
    this.turn.after[CYCLES_LEFT] -= window.extraCycles;
    return bus.read(address, size);
  }

  store(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    this.course?.addresses.push(address);
    if (!isRam(offset) || address & (size - 1)) this.giveUp();
    else {
      const i = this.touch(offset, size < 4);
      const shift = 8 * (offset & 3);
      this.turn.final[i] = (this.turn.final[i] & ~(cutTo(size, -1) << shift)) | (cutTo(size, value) << shift);
    }
  }

  stackOutsideRam(): void {
    this.giveUp();
  }

  stackBelowMark(): void {
    this.giveUp();
  }

  private touch(offset: number, isInput: boolean): number {
    const { turn } = this;
    for (let i = 0; i < turn.wordCount; i++) if (turn.indexes[i] === offset >> 2) return i;
    if (turn.wordCount === MAX_WORDS) return this.giveUp();
    const i = turn.wordCount++;
    turn.indexes[i] = offset >> 2;
    turn.isInput[i] = isInput ? 1 : 0;
    turn.initial[i] = turn.final[i] = this.parts.bus.memory.words[offset >> 2];
    return i;
  }

  private giveUp(): number {
    this.possible = false;
    return 0;
  }
}
