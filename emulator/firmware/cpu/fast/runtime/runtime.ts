// The fixed module that stands between generated code and the model. A module of regions imports no functions
// and calls helpers through a shared table, since V8 would compile glue for every module that crosses that border.
import type { AccessSize } from "../../../bus/memory.ts";
import { PC } from "../../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED } from "../../model/core-words.ts";
import { Exit, Served } from "../../model/interpreter.ts";
import { Boundary } from "../../model/timing.ts";
import {
  BACKOFF_OFFSET,
  ENTRIES_OFFSET,
  ENTRY_MASK,
  HANDLER_PERIOD,
  HANDLER_QUIET_EXECUTED,
  HANDLER_RUNS,
  HANDLER_SHIFT,
  HANDLER_SPAN,
  LOOP_HASH_MASK,
  MEMORY_PAGES,
} from "../layout.ts";
import { Code, call, callIndirect, type Expression, load, local, Op, operation, store } from "../wasm/code.ts";
import { Expressions, loadWord, storeWord } from "../wasm/expressions.ts";
import { encodeHeader, encodeModule, type Header } from "../wasm/module.ts";
import { writeQuickLoad, writeQuickStore } from "./quick-access.ts";

export enum TableIndex {
  /** For addresses at which no region starts. */
  Interpreter,
  Handler,
  FirstHelper,
}

/** In CYCLES_LEFT after an access that was not made. No countdown comes near it. */
export const DECLINED: number = 1 << 30;

/** What generated code asks of the model, in JavaScript or compiled. The first three are the reference interpreter's. */
export interface Host {
  serve(depth: number, boundary: Boundary): Served;
  finishSystem(depth: number, next: number): Served;
  /** One instruction. */
  interpret(depth: number): Exit;
  /** `Instruction.control` of the one at this address. */
  control(address: number): void;
  load(address: number, size: AccessSize): number;
  store(address: number, value: number, size: AccessSize): number;
  /** These two are for code whose registers are not in memory, and may be `DECLINED`. */
  tryLoad(address: number, size: AccessSize): number;
  tryStore(address: number, value: number, size: AccessSize): number;
  stackOutsideRam(address: number): void;
  stackBelowMark(address: number): void;
  writeOutput(address: number, value: number, size: AccessSize, cycles: number): number;
  /** As `Program.boundaryAfter`, or else `Boundary.Instruction`. */
  boundaryAfter(address: number, isTaken: number): number;
  /** See `Translator.warm`. */
  warm(entry: number): boolean;
}

/** The runtime's functions that generated code calls, in the order of `HOST_FUNCTIONS`. They are in the table. */
export enum Helper {
  Serve,
  FinishSystem,
  Interpret,
  Control,
  Load,
  Store,
  TryLoad,
  TryStore,
  StackOutsideRam,
  StackBelowMark,
  WriteOutput,
  BoundaryAfter,
  Warm,
  FinishCall,
  /** The host's `tryLoad` and `tryStore` themselves. */
  LoadDevice,
  StoreDevice,
}

export const FIRST_REGION: number = placeOf(Helper.StoreDevice) + 1;

/** The helper for one that is `located` takes two more arguments: its instruction's address, and the countdown. */
const HOST_FUNCTIONS = [
  { name: "serve", parameterCount: 2, tryFirst: writeQuickService },
  { name: "finishSystem", parameterCount: 2 },
  { name: "interpret", parameterCount: 1 },
  { name: "control", parameterCount: 1 },
  { name: "load", parameterCount: 2, located: true, tryFirst: (code: Code) => writeQuickLoad(code, true) },
  { name: "store", parameterCount: 3, located: true, tryFirst: (code: Code) => writeQuickStore(code, true) },
  {
    name: "tryLoad",
    parameterCount: 2,
    located: true,
    tryFirst: writeQuickLoad,
    tableIndex: placeOf(Helper.LoadDevice),
  },
  {
    name: "tryStore",
    parameterCount: 3,
    located: true,
    tryFirst: writeQuickStore,
    tableIndex: placeOf(Helper.StoreDevice),
  },
  { name: "stackOutsideRam", parameterCount: 1, located: true },
  { name: "stackBelowMark", parameterCount: 1, located: true },
  { name: "writeOutput", parameterCount: 4 },
  { name: "boundaryAfter", parameterCount: 2 },
  { name: "warm", parameterCount: 1 },
];
/** The runtime's own functions are numbered after its imports, and this is the first. */
const TAKE_HANDLER = HOST_FUNCTIONS.length;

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

/** For modules of generated code. */
export const HEADER: Header = encodeHeader([], MEMORY_PAGES);

export function encodeRuntime(): Uint8Array<ArrayBuffer> {
  const functions = [
    { name: "takeHandler", parameterCount: 1, code: writeTakeHandler() },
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
  return x.select(x.and(pc, loadWord(ENTRY_MASK)), 0, pc);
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
  const isBack = x.equal(loadWord(PC), local(2));
  // A function may return by a computed jump.
  runWhileJumping(code, () => code.returnIf(isBack, Exit.Returned));
  code.returnIf(local(1), Exit.Unwind);
  code.return(x.select(isBack, Exit.Returned, Exit.Jumped));
  return code;
}

/** Local 0 is the depth, and local 1 the last exit. */
function runWhileJumping(code: Code, beforeEach?: () => void): void {
  code.open(Op.Loop, code);
  code.if(x.equal(local(1), Exit.Jumped));
  beforeEach?.();
  code.set(1, enter(loadWord(PC), local(0)));
  code.branch(code);
  code.end();
  code.end();
}

/**
 * takeHandler(waitCycles) serves the repeating alarm with the compiled handler, or returns -1. Given the length of a turn of a
 * wait loop, it goes on to skip that loop and serve the alarm by turns, and returns how many turns it skipped.
 */
function writeTakeHandler(): Code {
  const code = new Code();
  const [waitCycles, step, cycles, turns, total, runs] = [0, 1, 2, 3, 4, 5].map(local);
  const [span, period, left, quietExecuted] = [HANDLER_SPAN, HANDLER_PERIOD, CYCLES_LEFT, HANDLER_QUIET_EXECUTED].map(
    loadWord,
  );
  code.set(total.index, -1);
  code.open(Op.Loop, code);
  code.returnIf(x.lessSigned(span, 1), total);
  code.set(step.index, x.select(x.lessSigned(span, period), span, period));
  code.set(runs.index, 1);
  // A run that changed nothing would go the same way again, so it needs only to be charged for.
  code.if(x.and(x.lessSigned(0, x.multiply(cycles, quietExecuted)), x.lessSigned(cycles, x.add(left, step))));
  // So do all in the span at once, if a turn of the wait fits between each two.
  code.if(x.lessSigned(x.add(cycles, waitCycles), step));
  code.set(runs.index, operation(Op.DivideUnsigned, span, step));
  code.end();
  addToWord(code, EXECUTED, x.multiply(runs, quietExecuted));
  code.else();
  code.set(cycles.index, callIndirect(TableIndex.Handler, x.add(left, step)));
  code.end();
  code.returnIf(x.equal(cycles, 0), total);
  addToWord(code, CYCLES_LEFT, x.multiply(runs, x.subtract(step, cycles)));
  addToWord(code, HANDLER_SHIFT, x.multiply(runs, step));
  addToWord(code, HANDLER_RUNS, runs);
  code.emit(storeWord(HANDLER_SPAN, x.subtract(span, x.multiply(runs, period))));
  code.returnIf(x.equal(waitCycles, 0), 0);
  code.set(turns.index, operation(Op.DivideUnsigned, x.add(left, x.subtract(waitCycles, 1)), waitCycles));
  code.emit(storeWord(CYCLES_LEFT, x.subtract(left, x.multiply(turns, waitCycles))));
  code.set(total.index, x.add(turns, x.select(x.lessSigned(total, 0), 0, total)));
  code.branch(code);
  code.end();
  return code;
}

/** The start of serve(depth, boundary): the compiled handler is all it takes, unless a loop is due a dry run. */
function writeQuickService(code: Code): void {
  const backoff = x.add(x.and(loadWord(PC), LOOP_HASH_MASK), BACKOFF_OFFSET);
  code.if(x.equal(call(TAKE_HANDLER, 0), 0));
  code.returnIf(x.xor(local(1), Boundary.Loop), Served.Resume);
  code.if(load(2, backoff));
  code.emit(store(2, backoff, x.subtract(load(2, backoff), 1)));
  code.return(Served.Resume);
  code.end();
  code.end();
}

export function addToWord(code: Code, word: number, amount: Expression): void {
  code.emit(storeWord(word, x.add(loadWord(word), amount)));
}
