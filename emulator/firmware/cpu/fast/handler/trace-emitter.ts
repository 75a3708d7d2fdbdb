import { type AccessSize, FLASH_OFFSET, isFlash, isNull, isRam, offsetOf } from "../../../bus/memory.ts";
import { registerAt, Write } from "../../../bus/registers.ts";
import type { Datapath } from "../../isa/datapath.ts";
import { LR, N, PRIMASK, SP } from "../../isa/registers.ts";
import { Mark } from "../../model/code-marks.ts";
import { STACK_MARK } from "../../model/core-words.ts";
import { FRAME_BYTES } from "../../model/exception-frame.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { accessCycles, exceptionEntryCycles } from "../../model/timing.ts";
import { SLOT_COUNT, STAMPS_OFFSET, WAIT_STAMP } from "../layout.ts";
import { StraightLine } from "../runtime/straight-line.ts";
import { type Code, type Expression, load, local, Op, store } from "../wasm/code.ts";
import { FLASH, FLASH_PAST_NULL, fixedOffset, isIn, loadWord, offsetIn, RAM } from "../wasm/expressions.ts";
import { type DeviceScript, isLikeMemory } from "./device-script.ts";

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

interface Store {
  /** An offset in the memory buffer or, if a negative constant, from the frame. */
  readonly place: Expression;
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
  /** Its one write to an output, whose `place` is the register's storage. */
  output?: Store & { address: number; cycle: Expression };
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
    private readonly parts: Pick<Parts, "bus" | "memory" | "program" | "timing">,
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
      return typeof address === "number" ? this.useDevice(address, size) : this.loadAnywhere(address, size);
    }
    this.spend(this.accessCycles(!isFlash(place), false));
    if (isFlash(place)) return this.parts.memory.read(place, size);
    const { stores } = this.progress;
    const index = stores.findLastIndex((earlier) => isKnownToOverlap(earlier, place, size));
    const last = stores[index];
    if (last ? last.place !== place || last.size < size : place < 0) return this.giveUp();
    const value = last ? this.cut(last.value, size) : load(size, place);
    return place < 0 ? value : this.forward(stores.slice(index + 1), place, size, value);
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const fixed = this.placeOf(address, size);
    if (typeof address === "number" && !isRam(fixed ?? -1)) this.useDevice(address, size, this.cut(value, size));
    else {
      const place = fixed ?? this.placeInRam(address, size);
      this.spend(this.accessCycles(true, true));
      this.progress.stores = [...this.progress.stores, { place, size, value }];
    }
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

  get storesOnlyToStack(): boolean {
    return this.progress.stores.every(isOnStack);
  }

  /** Carries out the stores, unless one would disturb a wait, or the stack is so low that they might meet it. */
  commit(): void {
    const { stores, dataEnd, lowestStack } = this.progress;
    this.require(this.not(this.lessUnsigned(this.add(FRAME, lowestStack), loadWord(STACK_MARK))));
    const stackFloor = this.subtract(FRAME, RAM.start + STACK_BYTES);
    this.require(this.not(this.lessSigned(stackFloor, dataEnd - RAM.offset)));
    for (const { place } of stores.filter((waiting) => !isOnStack(waiting))) {
      const stamp = load(1, super.add(this.shiftRight(place, 2), STAMPS_OFFSET));
      this.code.returnIf(this.equal(stamp, loadWord(WAIT_STAMP)), 0);
    }
    const stack = this.hold(stackFloor);
    for (const waiting of stores) {
      const { place, size, value } = waiting;
      const offset = isOnStack(waiting) ? this.add(stack, this.add(place, RAM.offset + STACK_BYTES)) : place;
      this.code.emit(store(size, offset, value));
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

  /** Reads flash, or RAM that is clear of the stack in use and of the waiting stores to fixed places. */
  private loadAnywhere(address: Expression, size: AccessSize): Expression {
    const { stores } = this.progress;
    const held = this.keepOffStack(address);
    const inRam = isIn(RAM, held, size);
    this.require(this.or(inRam, isIn(this.mayReadNull ? FLASH : FLASH_PAST_NULL, held, size)));
    const place = this.hold(this.select(inRam, offsetIn(RAM, held), offsetIn(FLASH, held)));
    this.spend(this.select(inRam, this.accessCycles(true, false), this.accessCycles(false, false)));
    for (const waiting of stores) {
      if (typeof waiting.place === "number" && !isOnStack(waiting)) this.requireApart(waiting, place, size);
    }
    return this.forward(stores, place, size, load(size, place));
  }

  private placeInRam(address: Expression, size: AccessSize): Expression {
    const held = this.keepOffStack(address);
    this.require(isIn(RAM, held, size));
    return this.hold(offsetIn(RAM, held));
  }

  private keepOffStack(address: Expression): Expression {
    const held = this.hold(address);
    const aboveFloor = super.subtract(held, this.subtract(FRAME, STACK_BYTES));
    this.require(this.not(this.lessUnsigned(aboveFloor, STACK_BYTES + FRAME_BYTES)));
    return held;
  }

  /** What a load gives: `value`, unless one of these stores to a computed place has gone to the same place. */
  private forward(stores: readonly Store[], place: Expression, size: AccessSize, value: Expression): Expression {
    let result = value;
    for (const waiting of stores) {
      if (typeof waiting.place === "number") continue;
      if (waiting.size !== size) this.requireApart(waiting, place, size);
      else result = this.select(this.equal(waiting.place, place), this.cut(waiting.value, size), result);
    }
    return result;
  }

  /** Both are aligned, so they overlap only where one holds the other. */
  private requireApart(waiting: Store, place: Expression, size: AccessSize): void {
    this.require(this.lessUnsigned(Math.max(waiting.size, size) - 1, this.xor(place, waiting.place)));
  }

  /** Returns what it reads. One write to an output waits for the end, and any other to a plain register must change nothing. */
  private useDevice(address: number, size: AccessSize, written?: Expression): Expression {
    const { progress } = this;
    const window = this.parts.bus.find(address);
    if (window === undefined || address % size !== 0) return this.giveUp();
    this.spend(window.extraCycles);
    const offset = window.offsetOf(address);
    const register = registerAt(window.device.table, offset);
    if (!isLikeMemory(register, written !== undefined)) return this.followScript(address, size, written);
    const [, start, bytes, , write, storage] = register;
    const place = storage.byteOffset + (offset & 3);
    if (offset + size > start + bytes || (progress.output && isKnownToOverlap(progress.output, place, size)))
      return this.giveUp();
    if (written === undefined) return load(size, place);
    if (write !== Write.Output || progress.output) this.require(this.equal(written, load(size, place)));
    else progress.output = { address, place, size, value: written, cycle: progress.cycles };
    return 0;
  }

  /** The access must be the next one in the script. */
  private followScript(address: number, size: AccessSize, written: Expression | undefined): Expression {
    const access = this.script[this.progress.accessCount++];
    if (access === undefined || ((access.window.base + access.offset) | 0) !== address) return this.giveUp();
    if (access.size !== size || access.isWrite !== (written !== undefined)) return this.giveUp();
    if (written === undefined) return access.value;
    this.require(this.equal(written, access.value));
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

function isOnStack({ place }: Store): boolean {
  return typeof place === "number" && place < 0;
}

function isKnownToOverlap(earlier: Store, place: number, size: AccessSize): boolean {
  return typeof earlier.place === "number" && earlier.place < place + size && place < earlier.place + earlier.size;
}
