import type { AccessSize } from "../../../bus/memory.ts";
import type { Datapath } from "../../isa/datapath.ts";
import { N, PC } from "../../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED } from "../../model/core-words.ts";
import { accessCycles, type MemoryTiming } from "../../model/timing.ts";
import { SLOT_COUNT } from "../layout.ts";
import { type Code, type Expression, Hint, load, local, Op, type Operation, store } from "../wasm/code.ts";
import { Expressions, FLASH_PAST_NULL, isIn, loadWord, offsetIn, RAM, storeWord } from "../wasm/expressions.ts";
import { Reach } from "./profile.ts";
import { callHelper, Helper } from "./runtime.ts";

/** A region's local variables. The first is its parameter. */
export enum Local {
  Depth,
  CyclesLeft,
  Executed,
  Scratch,
  FirstSlot,
}

const FIRST_TEMPORARY = Local.FirstSlot + SLOT_COUNT;
export const SLOT_LOCALS: readonly Operation[] = Array.from({ length: SLOT_COUNT }, (_, slot) =>
  local(Local.FirstSlot + slot),
);
const SCRATCH = local(Local.Scratch);

/** What is known at one point of the generated code. */
export interface Knowledge {
  /** Undefined for a slot that is only in memory. */
  readonly slots: (Expression | undefined)[];
  dirty: number;
  /** Spent, but not yet taken off or added to the counters. */
  cycles: number;
  executed: number;
  nextTemporary: number;
}

/**
 * What the datapaths of regions and of the fast interpreter share. Between two joins, each register value gets a variable of its own that is never
 * overwritten, so a flag can stay an expression over those: it costs nothing unless something reads it.
 */
export abstract class Emitter extends Expressions implements Datapath {
  protected known = knowledgeAtJoin(0, 0);
  /** The present instruction's, and the kinds of place that it is expected to load from or store to. */
  protected address: Expression = 0;
  protected reach = 0;

  constructor(
    protected readonly code: Code,
    readonly timing: MemoryTiming<Expression>,
  ) {
    super();
  }

  abstract lowerStack(address: Expression): void;

  /** A load or store that has no direct path. `operands` are those of the helper. */
  protected abstract accessElsewhere(result: number, isWrite: boolean, operands: Expression[]): void;

  spend(cycles: Expression): void {
    if (typeof cycles === "number") this.known.cycles += cycles;
    else this.spendAtOnce(cycles);
  }

  pc(): Expression {
    return this.add(this.address, 4);
  }

  get(word: number): Expression {
    if (word >= SLOT_COUNT) return this.hold(loadWord(word));
    this.known.slots[word] ??= this.hold(loadWord(word));
    return this.known.slots[word];
  }

  set(word: number, value: Expression): Expression {
    const held = word < N ? this.hold(value) : value;
    if (word >= SLOT_COUNT) this.code.emit(storeWord(word, held));
    else {
      this.known.slots[word] = held;
      this.known.dirty |= 1 << word;
    }
    return held;
  }

  load(address: Expression, size: AccessSize): Expression {
    const result = this.known.nextTemporary++;
    const direct = (offset: Expression): void => this.code.set(result, load(size, offset));
    this.access(this.reach, address, size, false, direct, () => this.accessElsewhere(result, false, [address, size]));
    return local(result);
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const direct = (offset: Expression): void => this.code.emit(store(size, offset, value));
    this.access(Reach.Ram, address, size, true, direct, () =>
      this.accessElsewhere(Local.Scratch, true, [address, value, size]),
    );
  }

  stackWords(address: Expression, bytes: Expression): Expression {
    const { code } = this;
    code.set(Local.Scratch, this.xor(address, RAM.start));
    code.if(this.lessUnsigned(this.subtract(RAM.bytes, bytes), SCRATCH), Hint.Seldom);
    code.return(callHelper(Helper.StackOutsideRam, address, this.address, this.cyclesLeft));
    code.end();
    return SCRATCH;
  }

  loadStack(words: Expression, offset: Expression): Expression {
    this.spend(accessCycles(this.timing, true, false));
    return this.hold(load(4, this.add(words, this.add(offset, RAM.offset))));
  }

  storeStack(words: Expression, offset: Expression, value: Expression): void {
    this.spend(accessCycles(this.timing, true, true));
    this.code.emit(store(4, this.add(words, this.add(offset, RAM.offset)), value));
  }

  /** Writes code that runs only on `condition`, and never falls out of its end. */
  leaveIf(condition: Expression, write: () => void, hint?: Hint): void {
    this.code.if(condition, hint);
    this.branchOff(this.known, write);
    this.code.end();
  }

  get cyclesLeft(): Expression {
    return this.subtract(local(Local.CyclesLeft), this.known.cycles);
  }

  /** Brings the two counters' variables up to date. */
  count(): void {
    const { code, known } = this;
    if (known.cycles > 0) code.set(Local.CyclesLeft, this.cyclesLeft);
    if (known.executed > 0) code.set(Local.Executed, this.add(local(Local.Executed), known.executed));
    known.cycles = known.executed = 0;
  }

  /** Puts the state in memory, for other code to go on from `pc`. Slots outside `wanted` may be left out. */
  handOver(pc: Expression, wanted: number = -1): void {
    const { code, known } = this;
    this.count();
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const value = known.slots[slot];
      if (value !== undefined && known.dirty & wanted & (1 << slot)) code.emit(storeWord(slot, value));
    }
    code.emit(storeWord(PC, pc));
    code.emit(storeWord(CYCLES_LEFT, local(Local.CyclesLeft)));
    code.emit(storeWord(EXECUTED, local(Local.Executed)));
  }

  /** Goes on from the state that other code has left in memory. */
  takeOver(): void {
    this.code.set(Local.CyclesLeft, loadWord(CYCLES_LEFT));
    this.code.set(Local.Executed, loadWord(EXECUTED));
    this.known = knowledgeAtJoin(0, 0);
  }

  /** Moves slots into their own variables, all at once, since one's value may be in terms of another's old one. */
  leaveForJoin(carried: number): void {
    const moved: number[] = [];
    this.count();
    for (let slot = 0; slot < SLOT_COUNT; slot++) {
      const value = this.known.slots[slot];
      if (!(carried & (1 << slot)) || value === SLOT_LOCALS[slot]) continue;
      this.code.emit(value ?? loadWord(slot));
      moved.push(slot);
    }
    for (const slot of moved.reverse()) this.code.set(Local.FirstSlot + slot);
  }

  arriveAtJoin(carried: number, dirty: number): void {
    this.known = knowledgeAtJoin(carried, dirty);
  }

  /** Called in the code for each kind of place that an access may go to. */
  protected noteReach(_reach: Reach): void {}

  protected copyKnowledge(): Knowledge {
    return copyOf(this.known);
  }

  /** Writes code that starts from `known` and never comes back, so that what it changes is forgotten. */
  protected branchOff(known: Knowledge, write: () => void): void {
    const actual = this.known;
    this.known = copyOf(known);
    write();
    this.known = actual;
  }

  protected hold(value: Expression): Expression {
    return typeof value === "number" || value.op === Op.LocalGet ? value : this.newVariable(value);
  }

  protected newVariable(value: Expression): Operation {
    this.code.set(this.known.nextTemporary, value);
    return local(this.known.nextTemporary++);
  }

  /** Writes a direct path for each kind of memory in `reach`. The first one's cycles are counted with the constants. */
  private access(
    reach: number,
    address: Expression,
    size: AccessSize,
    isWrite: boolean,
    writeDirect: (offset: Expression) => void,
    writeOther: () => void,
  ): void {
    const { code } = this;
    const kinds = typeof address === "number" ? [] : [Reach.Ram, Reach.Flash].filter((kind) => reach & kind);
    const costs = kinds.map((kind) => accessCycles(this.timing, kind === Reach.Ram, isWrite));
    const usualCycles = typeof costs[0] === "number" ? costs[0] : 0;
    for (const [index, kind] of kinds.entries()) {
      const area = kind === Reach.Ram ? RAM : FLASH_PAST_NULL;
      const isLast = index === kinds.length - 1 && !(this.reach & Reach.Device);
      code.if(isIn(area, address, size), isLast ? Hint.Usually : undefined);
      this.noteReach(kind);
      writeDirect(offsetIn(area, address));
      this.spendAtOnce(this.subtract(costs[index], usualCycles));
      code.else();
    }
    writeOther();
    this.spendAtOnce(0 - usualCycles);
    for (const _ of kinds) code.end();
    this.spend(usualCycles);
  }

  private spendAtOnce(cycles: Expression): void {
    if (cycles !== 0) this.code.set(Local.CyclesLeft, this.subtract(local(Local.CyclesLeft), cycles));
  }
}

function copyOf(known: Knowledge): Knowledge {
  return { ...known, slots: known.slots.slice() };
}

function knowledgeAtJoin(carried: number, dirty: number): Knowledge {
  const slots = SLOT_LOCALS.map((variable, slot) => (carried & (1 << slot) ? variable : undefined));
  return { slots, dirty, cycles: 0, executed: 0, nextTemporary: FIRST_TEMPORARY };
}
