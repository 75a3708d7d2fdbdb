import { Flow } from "../../isa/datapath.ts";
import { PC } from "../../isa/registers.ts";
import { HELD_BACK } from "../../model/core-words.ts";
import { Exit } from "../../model/interpreter.ts";
import { Boundary } from "../../model/timing.ts";
import { type Code, type Expression, Hint, local, Op, operation } from "../wasm/code.ts";
import { loadWord } from "../wasm/expressions.ts";
import { type Emitter, Local } from "./emitter.ts";
import { callHelper, enter, Helper } from "./runtime.ts";

const DEPTH = local(Local.Depth);
const CALLEE_DEPTH = operation(Op.Subtract, DEPTH, 1);
const SCRATCH = local(Local.Scratch);

/** Writes the points at which a region, or the fast interpreter, lets other code run. They match `Interpreter`. */
export class Boundaries {
  constructor(
    private readonly code: Code,
    private readonly emitter: Emitter,
  ) {}

  isDueAt(boundary: Expression): Expression {
    return operation(Op.AtMostSigned, this.emitter.cyclesLeft, this.emitter.subtract(0, boundary));
  }

  writeStart(): void {
    this.code.returnIf(operation(Op.AtMostSigned, DEPTH, 0), Exit.Unwind, Hint.Seldom);
    this.emitter.takeOver();
  }

  /** One without `control`, such as CPSIE, needs no help unless something is waiting. */
  writeSystem(address: Expression, next: Expression, hasControl: boolean): void {
    const { code, emitter } = this;
    emitter.handOver(next);
    if (hasControl) code.set(Local.Scratch, callHelper(Helper.Control, address));
    code.if(hasControl ? 1 : emitter.or(this.isDueAt(Boundary.Loop), loadWord(HELD_BACK)));
    code.returnIf(callHelper(Helper.FinishSystem, DEPTH, next), Exit.Unwind, Hint.Seldom);
    code.end();
    emitter.takeOver();
  }

  writeCall(target: Expression, next: Expression): void {
    const { code, emitter } = this;
    this.writeTransfer(target);
    code.set(Local.Scratch, enter(target, CALLEE_DEPTH));
    code.if(emitter.or(SCRATCH, emitter.xor(loadWord(PC), next)), Hint.Seldom);
    code.set(Local.Scratch, callHelper(Helper.FinishCall, CALLEE_DEPTH, SCRATCH, next));
    code.returnIf(SCRATCH, SCRATCH);
    code.end();
    emitter.takeOver();
  }

  /** A return or a computed jump. */
  writeDeparture(flow: Flow, target: Expression): void {
    this.writeTransfer(target);
    this.code.return(flow === Flow.Return ? Exit.Returned : Exit.Jumped);
  }

  /** Hands the state over at a call, a return or a computed jump. */
  private writeTransfer(target: Expression): void {
    this.emitter.handOver(target);
    this.code.if(this.isDueAt(Boundary.Transfer), Hint.Seldom);
    this.writeService(Boundary.Transfer);
    this.code.end();
  }

  writeService(boundary: Expression): void {
    this.code.returnIf(callHelper(Helper.Serve, DEPTH, boundary), Exit.Unwind, Hint.Seldom);
  }
}
