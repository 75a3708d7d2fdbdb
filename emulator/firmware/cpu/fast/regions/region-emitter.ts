import { cutTo } from "../../../bus/bus.ts";
import { type AccessSize, FLASH_OFFSET, isRam, type Memory, RAM_BYTES, RAM_START } from "../../../bus/memory.ts";
import { PC } from "../../isa/registers.ts";
import { CYCLES_LEFT, STACK_MARK } from "../../model/core-words.ts";
import type { Instruction } from "../../model/program.ts";
import { accessCycles, type MemoryTiming } from "../../model/timing.ts";
import { Emitter, type Knowledge, Local } from "../runtime/emitter.ts";
import { findPlainRegister } from "../runtime/plain-registers.ts";
import { Reach } from "../runtime/profile.ts";
import { callHelper, DECLINED, Helper } from "../runtime/runtime.ts";
import { type Code, type Expression, Hint, load, local, store } from "../wasm/code.ts";
import { fixedOffset, loadWord, storeWord } from "../wasm/expressions.ts";

/**
 * The datapath that writes a region. Whatever is unusual takes a side exit, which hands the state from before the
 * instruction to the interpreter. That keeps calls out of most loops, so that their values stay in the host's registers.
 */
export class RegionEmitter extends Emitter {
  private before!: Knowledge;
  private writeExit!: () => void;

  constructor(
    code: Code,
    timing: MemoryTiming,
    private readonly memory: Memory,
    /** Reads flash, and notes that the code now depends on it. */
    private readonly readConstant: (address: number, size: AccessSize) => number,
  ) {
    super(code, timing);
  }

  /** Only the kinds of place in `reach` get a path of their own. */
  execute(instruction: Instruction, reach: number, writeExit: () => void): Expression {
    this.before = this.copyKnowledge();
    this.writeExit = writeExit;
    this.address = instruction.address;
    this.reach = reach;
    this.spend(instruction.microcode.baseCycles);
    this.known.executed++;
    return instruction.execute(this) as Expression;
  }

  override load(address: Expression, size: AccessSize): Expression {
    const offset = fixedOffset(address, size);
    if (offset < 0) return super.load(address, size);
    this.spend(accessCycles(this.timing, isRam(offset), false));
    return isRam(offset) ? this.hold(load(size, offset)) : this.readConstant(offset - FLASH_OFFSET, size);
  }

  override store(address: Expression, value: Expression, size: AccessSize): void {
    const offset = fixedOffset(address, size);
    if (isRam(offset)) {
      this.spend(accessCycles(this.timing, true, true));
      this.code.emit(store(size, offset, value));
    } else super.store(address, value, size);
  }

  /** An SP above RAM exits too, so that the fault that must follow finds the registers in memory. */
  lowerStack(address: Expression): void {
    if (address === -1) return;
    const mark = loadWord(STACK_MARK);
    this.exitIf(this.lessUnsigned(this.subtract(RAM_START + RAM_BYTES, mark), this.subtract(address, mark)));
  }

  protected accessElsewhere(result: number, isWrite: boolean, operands: Expression[]): void {
    const { code } = this;
    if (!(this.reach & Reach.Device)) {
      this.branchOff(this.before, this.writeExit);
      return;
    }
    const [address, value] = operands;
    const size = operands.at(-1) as AccessSize;
    const plain = typeof address === "number" && findPlainRegister(this.memory, address, size, isWrite);
    if (plain) {
      const contents = load(size, plain.place);
      const isInTime = this.lessSigned(plain.extraCycles, this.cyclesLeft);
      code.if(
        isWrite ? this.and(isInTime, this.equal(this.and(value, cutTo(size, -1)), contents)) : isInTime,
        isWrite ? undefined : Hint.Usually,
      );
      code.set(result, contents);
      code.set(Local.CyclesLeft, this.subtract(local(Local.CyclesLeft), plain.extraCycles));
      code.else();
    }
    this.callDevice(result, isWrite, operands);
    if (plain) code.end();
  }

  private callDevice(result: number, isWrite: boolean, operands: Expression[]): void {
    const { code } = this;
    if (this.reach === Reach.Device) {
      code.emit(storeWord(PC, this.address));
      code.emit(storeWord(CYCLES_LEFT, this.cyclesLeft));
      code.set(result, callHelper(isWrite ? Helper.StoreDevice : Helper.LoadDevice, ...operands));
    } else {
      const helper = isWrite ? Helper.TryStore : Helper.TryLoad;
      code.set(result, callHelper(helper, ...operands, this.address, this.cyclesLeft));
    }
    code.set(Local.Scratch, loadWord(CYCLES_LEFT));
    this.exitIf(this.equal(local(Local.Scratch), DECLINED));
    code.set(Local.CyclesLeft, this.add(local(Local.Scratch), this.known.cycles));
  }

  private exitIf(condition: Expression): void {
    this.code.if(condition, Hint.Seldom);
    this.branchOff(this.before, this.writeExit);
    this.code.end();
  }
}
