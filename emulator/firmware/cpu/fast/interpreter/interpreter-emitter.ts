import { cyclesOf, type Encoding, fieldsOf, type RegisterList } from "../../isa/encoding.ts";
import { CYCLES_LEFT, EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import { HEAT_OFFSET } from "../layout.ts";
import { Emitter, Local } from "../runtime/emitter.ts";
import { addReach, addRun, countsOf, Reach } from "../runtime/profile.ts";
import { PRESENT_TIMING } from "../runtime/quick-access.ts";
import { callHelper, Helper } from "../runtime/runtime.ts";
import { type Code, type Expression, Hint, load, local, Op, type Operation, operation, store } from "../wasm/code.ts";
import { loadWord } from "../wasm/expressions.ts";

/** The fast interpreter keeps every register in memory, so these take the places of a region's slots. */
export const [ADDRESS, OPCODE, PLACE, MARKS, ENTRY, TARGET]: Operation[] = [0, 1, 2, 3, 4, 5].map((index) =>
  local(Local.FirstSlot + index),
);
/** Where the heat lies of the address at which the interpreter was entered. */
export const HEAT: Expression = operation(Op.Add, ENTRY, HEAT_OFFSET);

/** Entering the interpreter costs as much as this many instructions. */
const ENTRY_COST = 2;

/** The datapath that writes code for any opcode of an encoding, and for noting in the profile what that does. */
export class InterpreterEmitter extends Emitter {
  private readonly counts = countsOf(this, PLACE);

  constructor(code: Code) {
    super(code, PRESENT_TIMING);
    this.address = ADDRESS;
    this.reach = Reach.Ram | Reach.Flash;
  }

  /** Returns what the description does, or where a branch goes if it is taken. */
  interpret(encoding: Encoding): { outcome: Expression; target: Expression } {
    this.arriveAtJoin(0, 0);
    const fields = fieldsOf(this, encoding, OPCODE, (mask) => this.listOf(mask as Expression));
    this.spend(cyclesOf(this, encoding, fields) as Expression);
    this.count();
    const outcome = encoding.execute?.(this, fields) as Expression;
    return { outcome, target: this.add(this.pc(), (encoding.offset?.(this, fields) ?? 0) as Expression) };
  }

  countRun(): void {
    this.code.emit(addRun(this, this.counts));
    this.code.set(Local.Executed, this.add(local(Local.Executed), 1));
  }

  override get(word: Expression): Expression {
    return this.hold(load(4, this.multiply(word, 4)));
  }

  override set(word: Expression, value: Expression): Expression {
    const held = this.hold(value);
    this.code.emit(store(4, this.multiply(word, 4), held));
    return held;
  }

  override handOver(pc: Expression): void {
    const executed = this.subtract(local(Local.Executed), loadWord(EXECUTED));
    this.code.emit(store(2, HEAT, this.add(load(2, HEAT), this.add(executed, ENTRY_COST))));
    super.handOver(pc);
  }

  lowerStack(address: Expression): void {
    this.code.if(this.lessUnsigned(address, loadWord(STACK_MARK)), Hint.Seldom);
    this.callHost(Local.Scratch, Helper.StackBelowMark, [address]);
    this.code.end();
  }

  protected accessElsewhere(result: number, isWrite: boolean, operands: Expression[]): void {
    this.noteReach(Reach.Device);
    this.callHost(result, isWrite ? Helper.Store : Helper.Load, operands);
  }

  protected override noteReach(reach: Reach): void {
    this.code.emit(addReach(this, this.counts, reach));
  }

  /** The host may move the countdown. */
  private callHost(result: number, helper: Helper, operands: Expression[]): void {
    this.code.set(result, callHelper(helper, ...operands, ADDRESS, local(Local.CyclesLeft)));
    this.code.set(Local.CyclesLeft, loadWord(CYCLES_LEFT));
  }

  private listOf(mask: Expression): RegisterList {
    const { code } = this;
    return {
      mask,
      bytes: this.hold(this.multiply(operation(Op.CountOnes, mask), 4)),
      forEach: (visit) => {
        const [rest, offset] = [this.newVariable(mask), this.newVariable(0)];
        code.open(Op.Loop, rest);
        code.if(rest);
        visit(operation(Op.CountTrailingZeros, rest), offset);
        code.set(rest.index, this.and(rest, this.subtract(rest, 1)));
        code.set(offset.index, this.add(offset, 4));
        code.branch(rest);
        code.end();
        code.end();
      },
    };
  }
}
