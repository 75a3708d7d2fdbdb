import { type AccessSize, FLASH_BYTES, FLASH_OFFSET, RAM_BYTES, RAM_OFFSET, RAM_START } from "../../../bus/memory.ts";
import type { Datapath, Instruction } from "../../isa/datapath.ts";
import { CYCLES_LEFT, EXECUTED, N, PC, SLOT_COUNT } from "../../model/core-words.ts";
import { type Code, type Expression, load, local, Op, type Operation, operation, store } from "../wasm/code.ts";
import { Expressions, fixedOffset, isWithin, loadWord, storeWord } from "../wasm/expressions.ts";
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
const SLOT_LOCALS = Array.from({ length: SLOT_COUNT }, (_, slot) => local(Local.FirstSlot + slot));
const SCRATCH = local(Local.Scratch);
const IN_RAM = operation(Op.Add, SCRATCH, RAM_OFFSET);

/** What is known at one point of the generated code. */
interface Knowledge {
  /** Undefined for a slot that is only in memory. */
  readonly slots: (Expression | undefined)[];
  dirty: number;
  /** Spent, but not yet taken off or added to the counters. */
  cycles: number;
  executed: number;
  nextTemporary: number;
}

/**
 * The datapath that writes code. Between two joins, each register value gets a variable of its own that is never
 * overwritten, so a flag can stay an expression over those: it costs nothing unless something reads it.
 */
export class Emitter extends Expressions implements Datapath {
  private known = knowledgeAtJoin(0, 0);
  protected address: Expression = 0;
  protected reach = 0;
  /** Writes code that leaves the present instruction to the interpreter, where that is allowed. */
  private retreat: (() => void) | undefined = undefined;

  constructor(
    protected readonly code: Code,
    /** Reads flash, and notes that the code now depends on it. */
    private readonly readConstant: (address: number, size: AccessSize) => number,
  ) {
    super();
  }

  /**
   * `leave` writes a way out of the region. An access that has never gone to a device takes it if it ever does, or is
   * misaligned. That keeps calls out of most loops, and so lets their values stay in the host's registers.
   */
  execute(instruction: Instruction, reach: number, leave: (() => void) | undefined): Expression {
    const before = leave && reach !== 0 && !(reach & Reach.Device) ? copyOf(this.known) : undefined;
    this.retreat = before && leave && (() => this.imagining(before, leave));
    this.address = instruction.address;
    this.reach = reach;
    this.spend(instruction.meaning.cycles);
    this.known.executed++;
    return instruction.execute(this) as Expression;
  }

  spend(cycles: number): void {
    this.known.cycles += cycles;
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

  /** Has a direct path for each kind of memory that the instruction has read. */
  load(address: Expression, size: AccessSize): Expression {
    const { code } = this;
    const offset = fixedOffset(address, size);
    if (offset >= FLASH_OFFSET) return this.readConstant(offset - FLASH_OFFSET, size);
    if (offset >= 0) return this.hold(load(size, offset));
    const result = this.known.nextTemporary++;
    const reach = typeof address === "number" ? Reach.Device : this.reach;
    if (reach & Reach.Ram) {
      this.ifInRam(address, size);
      code.set(result, load(size, IN_RAM));
      code.else();
    }
    if (reach & Reach.Flash) {
      code.if(isWithin(address, FLASH_BYTES, size));
      this.noteReach(Reach.Flash);
      code.set(result, load(size, this.add(address, FLASH_OFFSET)));
      code.else();
    }
    if (this.retreat && reach !== Reach.Device) this.retreat();
    else this.callDevice(result, Helper.Load, address, size);
    if (reach & Reach.Flash) code.end();
    if (reach & Reach.Ram) code.end();
    return local(result);
  }

  store(address: Expression, value: Expression, size: AccessSize): void {
    const { code } = this;
    const offset = fixedOffset(address, size);
    if (offset >= 0 && offset < FLASH_OFFSET) code.emit(store(size, offset, value));
    else if (typeof address === "number") this.callDevice(Local.Scratch, Helper.Store, address, value, size);
    else {
      this.ifInRam(address, size);
      code.emit(store(size, IN_RAM, value));
      code.else();
      if (this.retreat) this.retreat();
      else this.callDevice(Local.Scratch, Helper.Store, address, value, size);
      code.end();
    }
  }

  stackWords(address: Expression, bytes: Expression): Expression {
    const { code } = this;
    code.set(Local.Scratch, this.xor(address, RAM_START));
    code.if(this.lessUnsigned(this.subtract(RAM_BYTES, bytes), SCRATCH));
    code.return(callHelper(Helper.StackOutsideRam, address, this.address, this.cyclesLeft));
    code.end();
    return SCRATCH;
  }

  loadStack(words: Expression, offset: Expression): Expression {
    return this.hold(load(4, this.add(words, this.add(offset, RAM_OFFSET))));
  }

  storeStack(words: Expression, offset: Expression, value: Expression): void {
    this.code.emit(store(4, this.add(words, this.add(offset, RAM_OFFSET)), value));
  }

  /** Writes code that runs only on `condition`, and never falls out of its end. */
  aside(condition: Expression, write: () => void): void {
    this.code.if(condition);
    this.imagining(this.known, write);
    this.code.end();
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

  private imagining(known: Knowledge, write: () => void): void {
    const actual = this.known;
    this.known = copyOf(known);
    write();
    this.known = actual;
  }

  private get cyclesLeft(): Expression {
    return this.subtract(local(Local.CyclesLeft), this.known.cycles);
  }

  protected hold(value: Expression): Expression {
    return typeof value === "number" || value.op === Op.LocalGet ? value : this.newVariable(value);
  }

  protected newVariable(value: Expression): Operation {
    this.code.set(this.known.nextTemporary, value);
    return local(this.known.nextTemporary++);
  }

  /** Opens an `if` in which the scratch variable is the place in RAM. */
  private ifInRam(address: Expression, size: AccessSize): void {
    this.code.set(Local.Scratch, this.xor(address, RAM_START));
    this.code.if(isWithin(SCRATCH, RAM_BYTES, size));
    this.noteReach(Reach.Ram);
  }

  /** A device may move the countdown. */
  private callDevice(result: number, helper: Helper, ...operands: Expression[]): void {
    this.noteReach(Reach.Device);
    this.code.set(result, callHelper(helper, ...operands, this.address, this.cyclesLeft));
    this.code.set(Local.CyclesLeft, this.add(loadWord(CYCLES_LEFT), this.known.cycles));
  }
}

function copyOf(known: Knowledge): Knowledge {
  return { ...known, slots: known.slots.slice() };
}

function knowledgeAtJoin(carried: number, dirty: number): Knowledge {
  const slots = SLOT_LOCALS.map((variable, slot) => (carried & (1 << slot) ? variable : undefined));
  return { slots, dirty, cycles: 0, executed: 0, nextTemporary: FIRST_TEMPORARY };
}
