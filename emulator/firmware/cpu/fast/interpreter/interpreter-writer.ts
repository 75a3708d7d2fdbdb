import { CANDIDATES_OFFSET, FLASH_BYTES, FLASH_OFFSET, RAM_BYTES, RAM_OFFSET, RAM_START } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { ENCODINGS, LEADING_BITS } from "../../isa/decode.ts";
import type { Encoding } from "../../isa/encoding.ts";
import { PC } from "../../model/core-words.ts";
import { Boundary, Exit } from "../../model/runner.ts";
import { CALLEES_OFFSET } from "../layout.ts";
import { Boundaries, isDueAt } from "../runtime/boundaries.ts";
import { Local } from "../runtime/emitter.ts";
import { VARIOUS_CALLEES } from "../runtime/profile.ts";
import { asEntry, callHelper, Helper, regionAt, TableIndex } from "../runtime/runtime.ts";
import { Code, type Expression, load, local, Op, operation, store } from "../wasm/code.ts";
import { isWithin, loadWord } from "../wasm/expressions.ts";
import { ADDRESS, ENTRY, HEAT, InterpreterEmitter, OPCODE, PLACE, TARGET } from "./interpreter-emitter.ts";

/** The translator hears of an address each time that about this many instructions have been interpreted from it. */
export const HEAT_STEP: number = 2000;

/** The labels at which control goes on. */
const START = "start";
const NEXT = "next";
const TAKEN = "taken";
const REFUSED = "refused";

/**
 * The fast interpreter: one function that does what `Interpreter.run` would, and profiles the code as it goes. It needs
 * nothing decoded, and is ready to run at speed long before an engine has optimised any JavaScript.
 */
export function writeInterpreter(): Code {
  const code = new Code();
  new InterpreterWriter(code).write();
  return code;
}

class InterpreterWriter {
  private readonly emitter: InterpreterEmitter;
  private readonly boundaries: Boundaries;

  constructor(private readonly code: Code) {
    this.emitter = new InterpreterEmitter(code);
    this.boundaries = new Boundaries(code, this.emitter);
  }

  write(): void {
    const { code, emitter } = this;
    code.open(Op.Loop, START);
    this.writeStart();
    code.open(Op.Loop, NEXT);
    code.open(Op.Block, REFUSED);
    code.open(Op.Block, TAKEN);
    this.writeFetch();
    for (const encoding of ENCODINGS.toReversed()) code.open(Op.Block, encoding);
    code.branchTable(ENCODINGS, load(1, emitter.add(emitter.shiftRight(OPCODE, 32 - LEADING_BITS), CANDIDATES_OFFSET)));
    for (const encoding of ENCODINGS) {
      code.end();
      code.if(emitter.equal(emitter.and(OPCODE, encoding.mask), encoding.bits));
      if (encoding.flow === Flow.Fault) code.branch(REFUSED);
      else this.writeInstruction(encoding);
      code.end();
    }
    code.end();
    this.writeTakenBranch();
    code.end();
    // Faults, and returns from exceptions, are the plain interpreter's to deal with.
    emitter.handOver(ADDRESS);
    code.return(callHelper(Helper.Interpret, local(Local.Depth)));
    code.end();
    code.end();
  }

  private writeStart(): void {
    const { code, emitter: x } = this;
    this.boundaries.writeStart();
    code.set(ADDRESS.index, loadWord(PC));
    code.set(ENTRY.index, asEntry(ADDRESS));
    code.if(x.lessUnsigned(HEAT_STEP, load(2, HEAT)));
    code.emit(store(2, HEAT, 0));
    code.returnIf(callHelper(Helper.Warm, ENTRY), Exit.Jumped);
    code.end();
  }

  private writeFetch(): void {
    const { code, emitter: x } = this;
    code.set(PLACE.index, x.add(ADDRESS, FLASH_OFFSET));
    code.if(x.not(isWithin(ADDRESS, FLASH_BYTES, 2)));
    code.branch(REFUSED, x.not(isWithin(x.xor(ADDRESS, RAM_START), RAM_BYTES, 2)));
    code.set(PLACE.index, x.add(ADDRESS, RAM_OFFSET - RAM_START));
    code.end();
    code.set(OPCODE.index, operation(Op.RotateLeft, load(4, PLACE), 16));
    x.countRun();
  }

  private writeInstruction(encoding: Encoding): void {
    const { code, emitter, boundaries } = this;
    const { flow } = encoding;
    const next = emitter.add(ADDRESS, encoding.size);
    const { outcome, target } = emitter.interpret(encoding);
    if (flow === Flow.Goto) this.branchTo(target);
    else if (flow === Flow.Branch) emitter.aside(outcome, () => this.branchTo(target, 1));
    else if (flow === Flow.Call) this.writeCall(outcome, next);
    else if (flow === Flow.System) boundaries.writeSystem(ADDRESS, next, encoding.control !== undefined);
    else if (flow !== Flow.Next) {
      boundaries.writeTransfer(outcome);
      code.return(flow === Flow.Return ? Exit.Returned : Exit.Jumped);
    }
    code.set(ADDRESS.index, next);
    code.branch(NEXT);
  }

  private writeCall(target: Expression, next: Expression): void {
    const { code, emitter: x } = this;
    const callee = x.add(x.add(PLACE, PLACE), CALLEES_OFFSET);
    const isTheSame = x.or(x.not(load(4, callee)), x.equal(load(4, callee), TARGET));
    code.set(TARGET.index, target);
    code.emit(store(4, callee, x.select(isTheSame, TARGET, VARIOUS_CALLEES)));
    this.boundaries.writeCall(TARGET, next, () => code.return(Exit.Jumped));
  }

  private branchTo(target: Expression, extraCycles: number = 0): void {
    this.emitter.spend(extraCycles);
    this.emitter.count();
    this.code.set(TARGET.index, target);
    this.code.branch(TAKEN);
  }

  /** A branch back starts afresh, since its target may be hot, or have a region. */
  private writeTakenBranch(): void {
    const { code, emitter } = this;
    code.if(emitter.lessSigned(ADDRESS, TARGET));
    code.set(ADDRESS.index, TARGET);
    code.branch(NEXT);
    code.end();
    emitter.handOver(TARGET);
    code.if(isDueAt(Boundary.Loop));
    code.if(callHelper(Helper.ClosesLoop, ADDRESS));
    this.boundaries.writeService(Boundary.Loop);
    code.end();
    code.end();
    code.branch(START, emitter.equal(regionAt(TARGET), TableIndex.Interpreter));
    code.return(Exit.Jumped);
  }
}
