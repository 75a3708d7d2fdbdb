// The fast interpreter: one WebAssembly function that does what `Interpreter.interpret` would, and profiles the code as
// it goes. It needs nothing decoded, and is ready to run at speed long before an engine has optimised any JavaScript.
// An unusual instruction it leaves to the reference interpreter.

import { Flow } from "../../isa/datapath.ts";
import { ENCODINGS, LEADING_BITS } from "../../isa/decode.ts";
import type { Encoding } from "../../isa/encoding.ts";
import { PC } from "../../isa/registers.ts";
import { Mark } from "../../model/code-marks.ts";
import { Exit } from "../../model/interpreter.ts";
import { Boundary, fallThroughCycles, jumpCycles } from "../../model/timing.ts";
import { CANDIDATES_OFFSET } from "../layout.ts";
import { Boundaries } from "../runtime/boundaries.ts";
import { Local } from "../runtime/emitter.ts";
import type { Instrumentation } from "../runtime/instrumentation.ts";
import { marksAt } from "../runtime/quick-access.ts";
import { asEntry, callHelper, Helper, regionAt, TableIndex } from "../runtime/runtime.ts";
import { Code, type Expression, Hint, load, local, Op, operation, store } from "../wasm/code.ts";
import { FLASH, isIn, loadWord, offsetIn, RAM } from "../wasm/expressions.ts";
import { ADDRESS, ENTRY, HEAT, InterpreterEmitter, MARKS, OPCODE, PLACE, TARGET } from "./interpreter-emitter.ts";

/** The translator hears of an address each time that about this many instructions have been interpreted from it. */
export const HEAT_STEP: number = 2000;

/** The labels at which control goes on. */
const START = "start";
const NEXT = "next";
const ONWARDS = "onwards";
const TAKEN = "taken";
const REFUSED = "refused";

const SCRATCH = local(Local.Scratch);

export function writeInterpreter(instrumentation?: Instrumentation): Code {
  const code = new Code();
  new InterpreterWriter(code).write(instrumentation);
  return code;
}

class InterpreterWriter {
  private readonly emitter: InterpreterEmitter;
  private readonly boundaries: Boundaries;

  constructor(private readonly code: Code) {
    this.emitter = new InterpreterEmitter(code);
    this.boundaries = new Boundaries(code, this.emitter);
  }

  write(instrumentation?: Instrumentation): void {
    const { code, emitter } = this;
    code.open(Op.Loop, START);
    this.writeStart();
    code.open(Op.Loop, NEXT);
    code.open(Op.Block, REFUSED);
    code.open(Op.Block, TAKEN);
    code.open(Op.Block, ONWARDS);
    this.writeFetch();
    instrumentation?.({ code, emitter, address: ADDRESS, leaveIf: (condition) => code.branch(REFUSED, condition) });
    emitter.countRun();
    for (const encoding of ENCODINGS.toReversed()) code.open(Op.Block, encoding);
    code.branchTable(ENCODINGS, load(1, emitter.add(emitter.shiftRight(OPCODE, 32 - LEADING_BITS), CANDIDATES_OFFSET)));
    for (const encoding of ENCODINGS) {
      code.end();
      code.if(emitter.equal(emitter.and(OPCODE, encoding.mask), encoding.bits), Hint.Usually);
      if (encoding.flow === Flow.Fault) code.branch(REFUSED);
      else this.writeInstruction(encoding);
      code.end();
    }
    code.end();
    emitter.arriveAtJoin(0, 0);
    this.spendFallingThrough();
    this.writeStepForwards(0);
    code.end();
    this.writeTakenBranch();
    code.end();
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
    code.if(x.lessUnsigned(HEAT_STEP, load(2, HEAT)), Hint.Seldom);
    code.emit(store(2, HEAT, 0));
    code.returnIf(callHelper(Helper.Warm, ENTRY), Exit.Jumped);
    code.end();
  }

  private writeFetch(): void {
    const { code, emitter: x } = this;
    code.set(PLACE.index, offsetIn(FLASH, ADDRESS));
    code.if(x.not(isIn(FLASH, ADDRESS, 2)), Hint.Seldom);
    code.branch(REFUSED, x.not(isIn(RAM, ADDRESS, 2)));
    code.set(PLACE.index, offsetIn(RAM, ADDRESS));
    code.end();
    code.set(MARKS.index, load(1, marksAt(PLACE)));
    code.if(x.xor(x.and(MARKS, Mark.Hooked | Mark.Reached), Mark.Reached), Hint.Seldom);
    code.branch(REFUSED, x.and(MARKS, Mark.Hooked));
    code.emit(store(1, marksAt(PLACE), x.or(MARKS, Mark.Reached)));
    code.end();
    code.set(OPCODE.index, operation(Op.RotateLeft, load(4, PLACE), 16));
  }

  private writeInstruction(encoding: Encoding): void {
    const { code, emitter, boundaries } = this;
    const { flow } = encoding;
    const next = emitter.add(ADDRESS, encoding.size);
    const { outcome, target } = emitter.interpret(encoding);
    const jumpTo = (address: Expression): void => {
      emitter.spend(jumpCycles(emitter, emitter.timing, MARKS, flow));
      code.set(TARGET.index, address);
    };
    if (flow === Flow.Goto || flow === Flow.Branch) {
      emitter.leaveIf(flow === Flow.Goto ? 1 : outcome, () => {
        jumpTo(target);
        code.branch(TAKEN);
      });
    }
    if (flow === Flow.Return || flow === Flow.Jump) {
      jumpTo(outcome);
      boundaries.writeDeparture(flow, TARGET);
    } else if (flow === Flow.Call) {
      jumpTo(outcome);
      boundaries.writeCall(TARGET, next);
    } else {
      code.set(TARGET.index, next);
      if (flow !== Flow.System) code.branch(ONWARDS);
      else {
        this.spendFallingThrough();
        boundaries.writeSystem(ADDRESS, next, encoding.control !== undefined);
      }
    }
    code.set(ADDRESS.index, next);
    code.branch(NEXT);
  }

  private spendFallingThrough(): void {
    const { emitter } = this;
    emitter.spend(fallThroughCycles(emitter, emitter.timing, MARKS, ADDRESS, TARGET));
  }

  /** Goes on at `TARGET`. No loop closes here, so only what is very late can be due. */
  private writeStepForwards(isTaken: number): void {
    const { code, emitter } = this;
    emitter.leaveIf(
      this.boundaries.isDueAt(Boundary.Page),
      () => {
        emitter.handOver(TARGET);
        this.writeAnyBoundary(isTaken);
        code.return(Exit.Jumped);
      },
      Hint.Seldom,
    );
    code.set(ADDRESS.index, TARGET);
    code.branch(NEXT);
  }

  /** A branch back starts afresh, since its target may be hot, or have a region. */
  private writeTakenBranch(): void {
    const { code, emitter } = this;
    emitter.leaveIf(emitter.lessSigned(ADDRESS, TARGET), () => this.writeStepForwards(1));
    emitter.handOver(TARGET);
    code.if(this.boundaries.isDueAt(Boundary.Loop), Hint.Seldom);
    this.writeAnyBoundary(1);
    code.end();
    code.branch(START, emitter.equal(regionAt(TARGET), TableIndex.Interpreter));
    code.return(Exit.Jumped);
  }

  private writeAnyBoundary(isTaken: number): void {
    const { code, boundaries } = this;
    code.set(Local.Scratch, callHelper(Helper.BoundaryAfter, ADDRESS, isTaken));
    code.if(boundaries.isDueAt(SCRATCH));
    boundaries.writeService(SCRATCH);
    code.end();
  }
}
