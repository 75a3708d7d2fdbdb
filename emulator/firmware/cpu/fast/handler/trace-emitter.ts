import { type AccessSize, FLASH_OFFSET, isFlash, isNull, offsetOf } from "../../../bus/memory.ts";
import type { Datapath } from "../../isa/datapath.ts";
import { LR, N, PRIMASK, SP } from "../../isa/registers.ts";
import { Mark } from "../../model/code-marks.ts";
import { STACK_MARK } from "../../model/core-words.ts";
import { FRAME_BYTES } from "../../model/exception-frame.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { accessCycles, exceptionEntryCycles } from "../../model/timing.ts";
import { SLOT_COUNT } from "../layout.ts";
import { StraightLine } from "../runtime/straight-line.ts";
import { type Code, type Expression, load, local, Op, store } from "../wasm/code.ts";
import { FLASH, FLASH_PAST_NULL, fixedOffset, isIn, loadWord, offsetIn, RAM } from "../wasm/expressions.ts";
import { type DeviceScript, isOutput } from "./device-script.ts";

/** The first local variables of a compiled handler. */
export enum HandlerLocal {
  /** Its parameter: it must take fewer cycles than this. */
  Room,
  /** The address of the exception frame, which is already written. */
  Frame,
  ExcReturn,
  FirstTemporary,
}

/** How much of the stack, below its frame, a compiled handler may use. */
export const STACK_BYTES: number = 256;

const FRAME = local(HandlerLocal.Frame);
const ENTRY_SLOTS = Array.from({ length: SLOT_COUNT }, (_, slot) =>
  slot === SP ? FRAME : slot === LR ? local(HandlerLocal.ExcReturn) : loadWord(slot),
);
/** The exception return restores all but these. */
const KEPT_SLOTS = [4, 5, 6, 7, 8, 9, 10, 11, SP];

/** `place` is an offset in the memory buffer or, if negative, from the frame. */
interface Store {
  readonly place: number;
  readonly size: AccessSize;
  readonly value: Expression;
}

/** What a trace has done so far, none of it for real. */
export interface Progress {
  slots: Expression[];
  stores: readonly Store[];
  /** The end of the RAM that it has used by fixed addresses, as an offset in the memory buffer. */
  dataEnd: number;
  accessCount: number;
  output?: { value: Expression; cycle: Expression };
  /** The lowest SP, from the frame. */
  lowestStack: number;
  cycles: Expression;
  executed: number;
  nextTemporary: number;
  /** Cleared when it does what a compiled handler cannot. */
  possible: boolean;
}

/**
 * The datapath that writes code for one trace through a handler. With no joins, loops unroll and addresses become
 * constants. Stores wait for the end, so that a trace can be given up at any point with nothing changed.
 */
export class TraceEmitter extends StraightLine implements Datapath {
  progress: Progress = {
    slots: [...ENTRY_SLOTS],
    stores: [],
    dataEnd: RAM.offset,
    accessCount: 0,
    lowestStack: 0,
    cycles: exceptionEntryCycles(this.parts.timing),
    executed: 0,
    nextTemporary: HandlerLocal.FirstTemporary,
    possible: true,
  };

  constructor(
    code: Code,
    private readonly parts: Pick<Parts, "memory" | "program" | "timing">,
    private readonly script: DeviceScript,
  ) {
    super(code);
  }

  execute(instruction: Instruction): Expression {
    this.instruction = instruction;
    this.spend(instruction.microcode.baseCycles);
    this.progress.executed++;
    return instruction.execute(this) as Expression;
  }

  spend(cycles: Expression): void {
    this.progress.cycles = super.add(this.progress.cycles, cycles);
  }

  /** Keeps addresses on the stack in the form "frame plus a constant". */
  override add(a: Expression, b: Expression): Expression {
    const offset = offsetFromFrame(a);
    return offset !== undefined && typeof b === "number" ? super.add(FRAME, (offset + b) | 0) : super.add(a, b);
  }

  override subtract(a: Expression, b: Expression): Expression {
    return offsetFromFrame(a) !== undefined && typeof b === "number" ? this.add(a, -b) : super.subtract(a, b);
  }

  /** The frame is aligned, so an address on the stack needs no aligning. */
  override and(a: Expression, b: Expression): Expression {
    return b === ~3 && (offsetFromFrame(a) ?? 1) % 4 === 0 ? a : super.and(a, b);
  }

  get(word: number): Expression {
    return word === PRIMASK ? 0 : this.progress.slots[word];
  }

  set(word: number, value: Expression): Expression {
    if (word === PRIMASK) return this.giveUp();
    const isSimple = word >= N || offsetFromFrame(value) !== undefined || ENTRY_SLOTS.includes(value);
    this.progress.slots[word] = isSimple ? value : this.hold(value);
    return this.progress.slots[word];
  }

  load(address: Expression, size: AccessSize): Expression {
    const isAllowedNull = typeof address === "number" && isNull(address) && address % size === 0 && this.mayReadNull;
    const place = isAllowedNull ? offsetOf(address) : this.placeOf(address, size);
    if (place === undefined) {
      return typeof address === "number" ? this.followScript(address, size) : this.loadAnywhere(address, size);
    }
    this.spend(this.accessCycles(!isFlash(place), false));
    if (isFlash(place)) return this.parts.memory.read(place, size);
    const last = this.progress.stores.findLast((earlier) => overlaps(earlier, place, size));
    if (last === undefined) return place < 0 ? this.giveUp() : load(size, place);
    return last.place === place && last.size >= size ? this.cut(last.value, size) : this.giveUp();
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const place = this.placeOf(address, size);
    if (place !== undefined && !isFlash(place)) {
      this.spend(this.accessCycles(true, true));
      this.progress.stores = [...this.progress.stores, { place, size, value }];
    } else if (typeof address === "number") this.followScript(address, size, this.cut(value, size));
    else this.giveUp();
  }

  lowerStack(address: Expression): void {
    if (address === -1) return;
    const offset = offsetFromFrame(address);
    if (offset === undefined) this.giveUp();
    else this.progress.lowestStack = Math.min(this.progress.lowestStack, offset);
  }

  stackWords(address: Expression): Expression {
    return offsetFromFrame(address) === undefined ? this.giveUp() : address;
  }

  loadStack(words: Expression, offset: number): Expression {
    return this.load(this.add(words, offset), 4);
  }

  storeStack(words: Expression, offset: number, value: Expression): void {
    this.store(this.add(words, offset), value, 4);
  }

  /** Whether the trace could end here, with the registers and the devices as a compiled handler must leave them. */
  get isComplete(): boolean {
    const { slots, accessCount } = this.progress;
    return accessCount === this.script.length && KEPT_SLOTS.every((slot) => slots[slot] === ENTRY_SLOTS[slot]);
  }

  /** Carries out the stores, unless the stack is so low that they might meet it. */
  commit(): void {
    const { stores, dataEnd, lowestStack } = this.progress;
    this.require(this.not(this.lessUnsigned(this.add(FRAME, lowestStack), loadWord(STACK_MARK))));
    const stackFloor = this.subtract(FRAME, RAM.start + STACK_BYTES);
    this.require(this.not(this.lessSigned(stackFloor, dataEnd - RAM.offset)));
    const stack = this.hold(stackFloor);
    for (const { place, size, value } of stores) {
      this.code.emit(store(size, place < 0 ? this.add(stack, RAM.offset + STACK_BYTES + place) : place, value));
    }
  }

  protected newLocal(): number {
    return this.progress.nextTemporary++;
  }

  private get mayReadNull(): boolean {
    return this.parts.program.hasMark(this.instruction.address, Mark.NullIsKnown);
  }

  private accessCycles(isInRam: boolean, isWrite: boolean): number {
    return accessCycles(this.parts.timing, isInRam, isWrite);
  }

  /** As in `Store`; undefined unless the address is known, aligned, and in memory. */
  private placeOf(address: Expression, size: AccessSize): number | undefined {
    const offset = offsetFromFrame(address);
    if (offset !== undefined) return offset < 0 && offset >= -STACK_BYTES && offset % size === 0 ? offset : undefined;
    const place = fixedOffset(address, size);
    if (place < FLASH_OFFSET) this.progress.dataEnd = Math.max(this.progress.dataEnd, place + size);
    return place < 0 ? undefined : place;
  }

  /** Reads flash, or RAM that is clear of the stack in use and of the stores that are waiting. */
  private loadAnywhere(address: Expression, size: AccessSize): Expression {
    const held = this.hold(address);
    const inRam = isIn(RAM, held, size);
    const aboveFloor = super.subtract(held, this.subtract(FRAME, STACK_BYTES));
    this.require(this.or(inRam, isIn(this.mayReadNull ? FLASH : FLASH_PAST_NULL, held, size)));
    this.require(this.not(this.lessUnsigned(aboveFloor, STACK_BYTES + FRAME_BYTES)));
    const place = this.hold(this.select(inRam, offsetIn(RAM, held), offsetIn(FLASH, held)));
    this.spend(this.select(inRam, this.accessCycles(true, false), this.accessCycles(false, false)));
    for (const waiting of this.progress.stores) {
      if (waiting.place >= 0) this.require(this.not(this.equal(this.and(place, ~3), waiting.place & ~3)));
    }
    return load(size, place);
  }

  /** A device access, which must be the next one in the script. Returns what it reads. */
  private followScript(address: number, size: AccessSize, written?: Expression): Expression {
    const { progress } = this;
    const access = this.script[progress.accessCount++];
    if (access === undefined || ((access.window.base + access.offset) | 0) !== address) return this.giveUp();
    if (access.size !== size || access.isWrite !== (written !== undefined)) return this.giveUp();
    this.spend(access.window.extraCycles);
    if (written === undefined) return access.value;
    if (isOutput(access)) progress.output = { value: written, cycle: progress.cycles };
    else this.require(this.equal(written, access.value));
    return 0;
  }

  private giveUp(): Expression {
    this.progress.possible = false;
    return 0;
  }
}

function offsetFromFrame(value: Expression): number | undefined {
  if (value === FRAME) return 0;
  if (typeof value === "number" || value.op !== Op.Add || value.operands[0] !== FRAME) return undefined;
  return typeof value.operands[1] === "number" ? value.operands[1] : undefined;
}

function overlaps(earlier: Store, place: number, size: AccessSize): boolean {
  return earlier.place < place + size && place < earlier.place + earlier.size;
}
