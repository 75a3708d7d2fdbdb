import { FLASH_BYTES, FLASH_OFFSET, type Memory, offsetOf } from "../../bus/memory.ts";
import { Decoded } from "../isa/decode.ts";
import { NUMBERS } from "../isa/numbers.ts";
import { MARK_COUNT, MARKS_OFFSET, Mark } from "./code-marks.ts";
import { type Microcode, microcodeOf } from "./microcode.ts";
import {
  Boundary,
  closesLoop,
  crossesPage,
  fallThroughCycles,
  findShortLoops,
  jumpCycles,
  type MemoryTiming,
  SHORT_LOOP_BYTES,
} from "./timing.ts";

const PAGE_BITS = 8;
const PAGE_MASK = (1 << PAGE_BITS) - 1;

type Page = (Instruction | undefined)[];

export class Instruction extends Decoded {
  /** Its place in `Program.marks`. */
  readonly index = offsetOf(this.address) >> 1;
  /** What going on to the next instruction costs, and what going elsewhere does, as of `costsRevision`. */
  onwardCycles = 0;
  jumpCycles = 0;
  costsRevision = -1;
  private known: Microcode | undefined = undefined;

  get microcode(): Microcode {
    this.known ??= microcodeOf(this);
    return this.known;
  }
}

/** The code in flash and RAM, decoded on demand, and what is known of it. */
export class Program {
  /** A byte of `Mark` bits for each halfword of the memory buffer. */
  readonly marks: Uint8Array;
  /** By the same index, in pages that are made on demand. */
  private readonly decoded: (Page | undefined)[] = new Array(MARK_COUNT >> PAGE_BITS).fill(undefined);
  private readonly loopBranches = new Map<number, boolean>();
  private costsRevision = 0;

  constructor(
    private readonly memory: Memory,
    private readonly timing: MemoryTiming,
  ) {
    this.marks = new Uint8Array(memory.bytes.buffer, MARKS_OFFSET, MARK_COUNT);
    this.marks.fill(Mark.InFlash | Mark.OutsideShortLoop, FLASH_OFFSET >> 1);
  }

  /** Undefined where there can be no code. What was decoded is checked against memory, so it is never stale. */
  at(address: number): Instruction | undefined {
    const offset = offsetOf(address);
    if (offset < 0 || address & 1) return undefined;
    const index = offset >> 1;
    const { halfwords } = this.memory;
    const opcode = (halfwords[index] << 16) | halfwords[index + 1];
    const known = this.decoded[index >> PAGE_BITS]?.[index & PAGE_MASK];
    return known !== undefined && known.opcode === opcode ? known : this.keep(new Instruction(opcode, address));
  }

  /** What an instruction costs beyond its base cycles and its accesses. */
  cyclesAfter(instruction: Instruction, hasJumped: boolean): number {
    if (instruction.costsRevision !== this.costsRevision) this.findCosts(instruction);
    return hasJumped ? instruction.jumpCycles : instruction.onwardCycles;
  }

  /** Call when the timing has changed. */
  forgetCosts(): void {
    this.costsRevision++;
  }

  hasMark(address: number, mark: Mark): boolean {
    return (this.marks[offsetOf(address) >> 1] & mark) !== 0;
  }

  setMark(address: number, mark: Mark, isSet: boolean): void {
    const index = offsetOf(address) >> 1;
    this.marks[index] = isSet ? this.marks[index] | mark : this.marks[index] & ~mark;
  }

  clearMarks(marks: Mark): void {
    const words = new Int32Array(this.marks.buffer, MARKS_OFFSET, MARK_COUNT / 4);
    const inEachByte = marks * 0x01010101;
    for (let i = 0; i < words.length; i++) words[i] &= ~inEachByte;
  }

  closesLoop(branch: Instruction): boolean {
    if (branch.target > branch.address) return false;
    let closes = this.loopBranches.get(branch.address);
    if (closes === undefined) {
      closes = closesLoop(branch, (address) => this.at(address));
      this.loopBranches.set(branch.address, closes);
    }
    return closes;
  }

  /** The boundary, if any, after a branch or an ordinary instruction. */
  boundaryAfter(instruction: Instruction, isTaken: boolean): Boundary | undefined {
    if (isTaken && this.closesLoop(instruction)) return Boundary.Loop;
    return crossesPage(instruction.address, isTaken ? instruction.target : instruction.next)
      ? Boundary.Page
      : undefined;
  }

  onFlashChange(start: number, end: number): void {
    const marks = this.marks.subarray(FLASH_OFFSET >> 1);
    const first = Math.max(start - SHORT_LOOP_BYTES, 0) & ~1;
    for (let index = first >> 1; index < (end + 1) >> 1; index++) marks[index] |= Mark.OutsideShortLoop;
    findShortLoops(this.memory, first, Math.min(end + SHORT_LOOP_BYTES, FLASH_BYTES), (head, branch) => {
      for (let index = head >> 1; index <= branch >> 1; index++) marks[index] &= ~Mark.OutsideShortLoop;
    });
    this.loopBranches.clear();
    this.forgetCosts();
  }

  private keep(instruction: Instruction): Instruction {
    const { index } = instruction;
    const page = this.decoded[index >> PAGE_BITS] ?? new Array(1 << PAGE_BITS).fill(undefined);
    this.decoded[index >> PAGE_BITS] = page;
    page[index & PAGE_MASK] = instruction;
    return instruction;
  }

  private findCosts(instruction: Instruction): void {
    const { address, next, flow, index } = instruction;
    instruction.onwardCycles = fallThroughCycles(NUMBERS, this.timing, this.marks[index], address, next);
    instruction.jumpCycles = jumpCycles(NUMBERS, this.timing, this.marks[index], flow);
    instruction.costsRevision = this.costsRevision;
  }
}
