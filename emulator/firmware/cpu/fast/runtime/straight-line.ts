import { cutTo } from "../../../bus/bus.ts";
import type { AccessSize } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import type { Instruction } from "../../model/program.ts";
import { type Code, type Expression, local, Op } from "../wasm/code.ts";
import { Expressions } from "../wasm/expressions.ts";

/** The label of the block that the code leaves when a guard fails. */
export const MISS: string = "miss";

/** For datapaths that follow a way through the code that has been seen, and guard that it is taken again. */
export abstract class StraightLine extends Expressions {
  protected instruction!: Instruction;

  constructor(protected readonly code: Code) {
    super();
  }

  pc(): Expression {
    return this.instruction.address + 4;
  }

  require(condition: Expression): void {
    if (condition !== 1) this.code.branch(MISS, this.not(condition));
  }

  /** Whether an instruction with this outcome is followed by the one at `address`. */
  goesTo({ flow, target }: Instruction, outcome: Expression, address: number): Expression {
    if (flow === Flow.Next || flow === Flow.Goto) return 1;
    if (flow === Flow.Branch) return address === target ? outcome : this.not(outcome);
    return this.equal(outcome, address);
  }

  protected abstract newLocal(): number;

  protected hold(value: Expression): Expression {
    if (typeof value === "number" || value.op === Op.LocalGet) return value;
    const index = this.newLocal();
    this.code.set(index, value);
    return local(index);
  }

  protected cut(value: Expression, size: AccessSize): Expression {
    return size === 4 ? value : this.and(value, cutTo(size, -1));
  }
}

/** A list of instructions does not show whether a branch to the next one was taken. */
export function showsItsWay({ flow, target, next }: Instruction): boolean {
  return flow !== Flow.Branch || target !== next;
}
