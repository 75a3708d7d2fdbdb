import { cutTo } from "../../../bus/bus.ts";
import {
  type AccessSize,
  FLASH_BYTES,
  FLASH_OFFSET,
  type Memory,
  RAM_BYTES,
  RAM_OFFSET,
  RAM_START,
} from "../../../bus/memory.ts";
import type { Datapath } from "../../isa/datapath.ts";
import { LR, N, PRIMASK, SLOT_COUNT, SP } from "../../model/core-words.ts";
import { ENTRY_CYCLES, FRAME_WORDS } from "../../model/exceptions.ts";
import { type Code, type Expression, load, local, Op, store } from "../wasm/code.ts";
import { Expressions, fixedOffset, isWithin, loadWord } from "../wasm/expressions.ts";
import { type DeviceScript, isOutput } from "./device-script.ts";

/** The first local variables of a routine. */
export enum Local {
  /** Its parameter: it must take fewer cycles than this. */
  Room,
  /** The address of the exception frame, which is already written. */
  Frame,
  ExcReturn,
  FirstTemporary,
}

/** How much of the stack, below its frame, a routine may use. */
export const STACK_BYTES: number = 256;
/** The label of the block that a path leaves when it turns out not to be the one taken. */
export const MISS: string = "miss";

const FRAME = local(Local.Frame);
const ENTRY_SLOTS = Array.from({ length: SLOT_COUNT }, (_, slot) =>
  slot === SP ? FRAME : slot === LR ? local(Local.ExcReturn) : loadWord(slot),
);
/** The exception return restores all but these. */
const KEPT_SLOTS = [4, 5, 6, 7, 8, 9, 10, 11, SP];

/** `place` is an offset in the memory buffer or, if negative, from the frame. */
interface Store {
  readonly place: number;
  readonly size: AccessSize;
  readonly value: Expression;
}

/** What a path has done so far, none of it for real. */
export interface Progress {
  slots: Expression[];
  stores: readonly Store[];
  /** The end of the RAM that it has used by fixed addresses, as an offset in the memory buffer. */
  dataEnd: number;
  accessCount: number;
  output?: { value: Expression; cycle: number };
  cycles: number;
  executed: number;
  nextTemporary: number;
  /** Cleared when it does what a routine cannot. */
  possible: boolean;
}

/**
 * The datapath that writes code for one path through a handler. With no joins, loops unroll and addresses become
 * constants. Stores wait for the end, so that a path can be given up at any point with nothing changed.
 */
export class PathEmitter extends Expressions implements Datapath {
  progress: Progress = {
    slots: [...ENTRY_SLOTS],
    stores: [],
    dataEnd: RAM_OFFSET,
    accessCount: 0,
    cycles: ENTRY_CYCLES,
    executed: 0,
    nextTemporary: Local.FirstTemporary,
    possible: true,
  };

  constructor(
    private readonly code: Code,
    private readonly memory: Memory,
    private readonly script: DeviceScript,
  ) {
    super();
  }

  /** Keeps addresses on the stack in the form "frame plus a constant". */
  override add(a: Expression, b: Expression): Expression {
    const offset = offsetFromFrame(a);
    return offset !== undefined && typeof b === "number" ? super.add(FRAME, (offset + b) | 0) : super.add(a, b);
  }

  override subtract(a: Expression, b: Expression): Expression {
    return offsetFromFrame(a) !== undefined && typeof b === "number" ? this.add(a, -b) : super.subtract(a, b);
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
    const place = this.placeOf(address, size);
    if (place === undefined) {
      return typeof address === "number" ? this.followScript(address, size) : this.loadAnywhere(address, size);
    }
    if (place >= FLASH_OFFSET) return this.memory.read(place, size);
    const last = this.progress.stores.findLast((earlier) => overlaps(earlier, place, size));
    if (last === undefined) return place < 0 ? this.giveUp() : load(size, place);
    return last.place === place && last.size >= size ? this.cut(last.value, size) : this.giveUp();
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const place = this.placeOf(address, size);
    if (place !== undefined && place < FLASH_OFFSET) {
      this.progress.stores = [...this.progress.stores, { place, size, value }];
    } else if (typeof address === "number") this.followScript(address, size, this.cut(value, size));
    else this.giveUp();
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

  /** Leaves the path unless `condition` holds. */
  require(condition: Expression): void {
    if (condition !== 1) this.code.branch(MISS, this.not(condition));
  }

  /** Whether the path could end here, with the registers and the devices as a routine must leave them. */
  get isComplete(): boolean {
    const { slots, accessCount } = this.progress;
    return accessCount === this.script.length && KEPT_SLOTS.every((slot) => slots[slot] === ENTRY_SLOTS[slot]);
  }

  /** Carries out the stores, unless the stack is so low that they might meet it. */
  commit(): void {
    const { stores, dataEnd } = this.progress;
    const stackFloor = this.subtract(FRAME, RAM_START + STACK_BYTES);
    this.require(this.not(this.lessSigned(stackFloor, dataEnd - RAM_OFFSET)));
    const stack = this.hold(stackFloor);
    for (const { place, size, value } of stores) {
      this.code.emit(store(size, place < 0 ? this.add(stack, RAM_OFFSET + STACK_BYTES + place) : place, value));
    }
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
    const inRam = isWithin(this.xor(held, RAM_START), RAM_BYTES, size);
    const aboveFloor = super.subtract(held, this.subtract(FRAME, STACK_BYTES));
    this.require(this.or(inRam, isWithin(held, FLASH_BYTES, size)));
    this.require(this.not(this.lessUnsigned(aboveFloor, STACK_BYTES + 4 * FRAME_WORDS)));
    const place = this.hold(super.add(held, this.select(inRam, RAM_OFFSET - RAM_START, FLASH_OFFSET)));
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
    progress.cycles += access.window.extraCycles;
    if (written === undefined) return access.value;
    if (isOutput(access)) progress.output = { value: written, cycle: progress.cycles };
    else this.require(this.equal(written, access.value));
    return 0;
  }

  private cut(value: Expression, size: AccessSize): Expression {
    return size === 4 ? value : this.and(value, cutTo(size, -1));
  }

  private hold(value: Expression): Expression {
    if (typeof value === "number" || value.op === Op.LocalGet) return value;
    this.code.set(this.progress.nextTemporary, value);
    return local(this.progress.nextTemporary++);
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
