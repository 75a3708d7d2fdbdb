import { type AccessSize, CHANCES_OFFSET, FLASH_BYTES } from "../../../bus/memory.ts";
import {
  CYCLES_LEFT,
  EXECUTED,
  HORIZON_SHIFT,
  PC,
  QUIET_EXECUTED,
  ROUTINE_PERIOD,
  ROUTINE_SPAN,
  ROUTINES_TAKEN,
} from "../../model/core-words.ts";
import { Boundary, Exit } from "../../model/runner.ts";
import { ENTRIES_OFFSET, MEMORY_PAGES } from "../layout.ts";
import { LOOP_HASH_MASK } from "../waits/wait-loops.ts";
import { Code, call, callIndirect, type Expression, load, local, Op, operation, store } from "../wasm/code.ts";
import { Expressions, loadWord, storeWord } from "../wasm/expressions.ts";
import { encodeHeader, encodeModule, type Header } from "../wasm/module.ts";
import { writeQuickLoad, writeQuickStore } from "./quick-access.ts";

export enum TableIndex {
  /** For addresses at which no region starts. */
  Interpreter,
  Routine,
  FirstHelper,
}

/** What generated code asks of JavaScript. */
export interface Host {
  serve(depth: number, boundary: Boundary): boolean;
  /** Finishes the system instruction at `address`. */
  control(depth: number, address: number): boolean;
  load(address: number, size: AccessSize): number;
  store(address: number, value: number, size: AccessSize): void;
  stackOutsideRam(address: number): void;
  writeOutput(value: number, cycles: number): void;
  /** With the plain interpreter. */
  interpret(depth: number): Exit;
  /** Whether the branch at `address` does. */
  closesLoop(address: number): boolean;
  /** See `Translator.warm`. */
  warm(entry: number): boolean;
}

/** The runtime's functions that generated code calls, in the order of `HOST_FUNCTIONS`. They are in the table. */
export enum Helper {
  Serve,
  Control,
  Load,
  Store,
  StackOutsideRam,
  WriteOutput,
  Interpret,
  ClosesLoop,
  Warm,
  FinishCall,
}

export const FIRST_REGION: number = placeOf(Helper.FinishCall) + 1;

/** The helper for one that is `located` takes two more arguments: its instruction's address, and the countdown. */
const HOST_FUNCTIONS = [
  { name: "serve", parameterCount: 2, tryFirst: writeQuickService },
  { name: "control", parameterCount: 2 },
  { name: "load", parameterCount: 2, located: true, tryFirst: writeQuickLoad },
  { name: "store", parameterCount: 3, located: true, tryFirst: writeQuickStore },
  { name: "stackOutsideRam", parameterCount: 1, located: true },
  { name: "writeOutput", parameterCount: 2 },
  { name: "interpret", parameterCount: 1 },
  { name: "closesLoop", parameterCount: 1 },
  { name: "warm", parameterCount: 1 },
];
/** The runtime's own functions are numbered after its imports, and this is the first. */
const TAKE_ROUTINE = HOST_FUNCTIONS.length;

const x = new Expressions();

const WRAPPERS = HOST_FUNCTIONS.map(({ name, parameterCount, located, tryFirst }, index) => {
  const code = new Code();
  if (located) {
    code.emit(storeWord(PC, local(parameterCount)));
    code.emit(storeWord(CYCLES_LEFT, local(parameterCount + 1)));
  }
  tryFirst?.(code);
  code.return(call(index, ...Array.from({ length: parameterCount }, (_, parameter) => local(parameter))));
  return { name, parameterCount: parameterCount + (located ? 2 : 0), code, tableIndex: placeOf(index) };
});

/** For modules of generated code. They import no functions, since V8 would compile glue for those in each module. */
export const HEADER: Header = encodeHeader([], MEMORY_PAGES);

/**
 * The module through which generated code and JavaScript call each other. An engine compiles glue for each module
 * that crosses that border, which would take longer than compiling a region does.
 */
export function encodeRuntime(): Uint8Array<ArrayBuffer> {
  const functions = [
    { name: "takeRoutine", parameterCount: 1, code: writeTakeRoutine() },
    { name: "runFunction", parameterCount: 1, code: writeRunFunction() },
    { name: "finishCall", parameterCount: 3, code: writeFinishCall(), tableIndex: placeOf(Helper.FinishCall) },
    ...WRAPPERS,
  ];
  return encodeModule(encodeHeader(HOST_FUNCTIONS, MEMORY_PAGES), functions);
}

export function placeOf(helper: Helper): number {
  return TableIndex.FirstHelper + helper;
}

export function callHelper(helper: Helper, ...operands: Expression[]): Expression {
  return callIndirect(placeOf(helper), ...operands);
}

/** Calls the region that starts at `pc`, or else the interpreter. */
export function enter(pc: Expression, depth: Expression): Expression {
  return callIndirect(regionAt(pc), depth);
}

/** The table index of the code for `pc`. */
export function regionAt(pc: Expression): Expression {
  return load(2, x.add(asEntry(pc), ENTRIES_OFFSET));
}

/** An address that is odd or outside flash is looked up as 0, where no region ever starts. */
export function asEntry(pc: Expression): Expression {
  return x.select(x.and(pc, ~(FLASH_BYTES - 2)), 0, pc);
}

/** runFunction(depth) */
function writeRunFunction(): Code {
  const code = new Code();
  code.set(1, Exit.Jumped);
  runWhileJumping(code);
  code.return(local(1));
  return code;
}

/**
 * finishCall(depth, exit, returnAddress) sees a call through that has not simply come back. It gives `Returned` if
 * the caller can go on after all, and otherwise the caller's own exit.
 */
function writeFinishCall(): Code {
  const code = new Code();
  runWhileJumping(code);
  code.returnIf(local(1), Exit.Unwind);
  code.return(x.select(x.equal(loadWord(PC), local(2)), Exit.Returned, Exit.Jumped));
  return code;
}

/** Local 0 is the depth, and local 1 the last exit. */
function runWhileJumping(code: Code): void {
  code.open(Op.Loop, code);
  code.if(x.equal(local(1), Exit.Jumped));
  code.set(1, enter(loadWord(PC), local(0)));
  code.branch(code);
  code.end();
  code.end();
}

/**
 * takeRoutine(waitCycles) serves the repeating alarm with the routine, or returns -1. Given the length of a turn of a
 * wait loop, it goes on to skip that loop and serve the alarm by turns, and returns how many turns it skipped.
 */
function writeTakeRoutine(): Code {
  const code = new Code();
  const [waitCycles, step, cycles, turns, total] = [0, 1, 2, 3, 4].map(local);
  const [span, period, left, quietExecuted] = [ROUTINE_SPAN, ROUTINE_PERIOD, CYCLES_LEFT, QUIET_EXECUTED].map(loadWord);
  code.set(total.index, -1);
  code.open(Op.Loop, code);
  code.returnIf(x.lessSigned(span, 1), total);
  code.set(step.index, x.select(x.lessSigned(span, period), span, period));
  // A run that changed nothing would go the same way again, so it needs only to be charged for.
  code.if(x.and(x.lessSigned(0, x.multiply(cycles, quietExecuted)), x.lessSigned(cycles, x.add(left, step))));
  addToWord(code, EXECUTED, quietExecuted);
  code.else();
  code.set(cycles.index, callIndirect(TableIndex.Routine, x.add(left, step)));
  code.end();
  code.returnIf(x.equal(cycles, 0), total);
  addToWord(code, CYCLES_LEFT, x.subtract(step, cycles));
  addToWord(code, HORIZON_SHIFT, step);
  addToWord(code, ROUTINES_TAKEN, 1);
  code.emit(storeWord(ROUTINE_SPAN, x.subtract(span, period)));
  code.returnIf(x.equal(waitCycles, 0), 0);
  code.set(turns.index, operation(Op.DivideUnsigned, x.add(left, x.subtract(waitCycles, 1)), waitCycles));
  code.emit(storeWord(CYCLES_LEFT, x.subtract(left, x.multiply(turns, waitCycles))));
  code.set(total.index, x.add(turns, x.select(x.lessSigned(total, 0), 0, total)));
  code.branch(code);
  code.end();
  return code;
}

/** The start of serve(depth, boundary): all is done if the routine was, unless a loop is due to be looked at. */
function writeQuickService(code: Code): void {
  const chances = x.add(x.and(loadWord(PC), LOOP_HASH_MASK), CHANCES_OFFSET);
  code.if(x.equal(call(TAKE_ROUTINE, 0), 0));
  code.returnIf(x.equal(local(1), Boundary.Transfer), 0);
  code.if(load(2, chances));
  code.emit(store(2, chances, x.subtract(load(2, chances), 1)));
  code.return(0);
  code.end();
  code.end();
}

export function addToWord(code: Code, word: number, amount: Expression): void {
  code.emit(storeWord(word, x.add(loadWord(word), amount)));
}
