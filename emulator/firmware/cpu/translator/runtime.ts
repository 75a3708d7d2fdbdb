import {
  type AccessSize,
  FLASH_BYTES,
  FLASH_OFFSET,
  MEMORY_BYTES,
  RAM_BYTES,
  RAM_OFFSET,
  RAM_START,
} from "../../memory.ts";
import { CYCLES_LEFT, PC } from "../core-words.ts";
import { type Boundary, Exit } from "../runner.ts";
import { Expressions, isWithin } from "./expressions.ts";
import { Code, call, callIndirect, type Expression, load, local, Op, operation, store } from "./wasm-code.ts";
import { encodeModule, type FunctionDefinition, PAGE_BYTES, type Signature } from "./wasm-module.ts";

/** After the emulated memory lies a halfword for each one of flash: the table index of the region that starts there. */
export const ENTRIES_OFFSET: number = MEMORY_BYTES;
export const MEMORY_PAGES: number = (ENTRIES_OFFSET + FLASH_BYTES) / PAGE_BYTES;
/** The table index for addresses at which no region starts. */
export const INTERPRETER_INDEX: number = 0;

const expressions = new Expressions();

/** What generated code calls on. Those that take no `depth` find PC at their instruction. */
export interface Host {
  serve(depth: number, boundary: Boundary): boolean;
  /** Finishes the system instruction at `address`. */
  control(depth: number, address: number): boolean;
  load(address: number, size: AccessSize): number;
  store(address: number, value: number, size: AccessSize): void;
  stackOutsideRam(address: number): void;
  interpret(depth: number): Exit;
}

/** How generated code numbers the host's functions. */
export enum Helper {
  Serve,
  Control,
  Load,
  Store,
  StackOutsideRam,
  FinishCall,
}

/** In the order of `Helper`. One that is `located` takes two more arguments: its instruction's address and time. */
const HOST_FUNCTIONS = [
  { name: "serve", parameterCount: 2, located: false },
  { name: "control", parameterCount: 2, located: false },
  { name: "load", parameterCount: 2, located: true },
  { name: "store", parameterCount: 3, located: true },
  { name: "stackOutsideRam", parameterCount: 1, located: true },
  { name: "interpret", parameterCount: 1, located: false, tableIndex: INTERPRETER_INDEX },
];

const WRAPPERS: FunctionDefinition[] = HOST_FUNCTIONS.map(({ name, parameterCount, located, tableIndex }, index) => {
  const code = new Code();
  if (located) {
    code.emit(storeWord(PC, local(parameterCount)));
    code.emit(storeWord(CYCLES_LEFT, local(parameterCount + 1)));
  }
  if (index === Helper.Load) writeMemoryLoad(code);
  code.return(call(index, ...Array.from({ length: parameterCount }, (_, parameter) => local(parameter))));
  return { name, parameterCount: parameterCount + (located ? 2 : 0), code, tableIndex };
});

const FINISH_CALL: FunctionDefinition = { name: "finishCall", parameterCount: 3, code: writeFinishCall() };

export const HELPERS: readonly Signature[] = [
  ...WRAPPERS.filter(({ tableIndex }) => tableIndex === undefined),
  FINISH_CALL,
];

/** What generated code shares with JavaScript. */
export interface Platform {
  readonly memory: WebAssembly.Memory;
  readonly runtime: WebAssembly.Module;
}

/** Undefined where WebAssembly is missing, or a page's policy forbids compiling it. */
export function createPlatform(): Platform | undefined {
  try {
    const runtime = new WebAssembly.Module(encodeRuntime());
    return { runtime, memory: new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES }) };
  } catch {
    return undefined;
  }
}

/**
 * The module through which regions and JavaScript call each other. An engine compiles glue for each module that
 * crosses that border, which would take longer than compiling a region does.
 */
function encodeRuntime(): Uint8Array<ArrayBuffer> {
  const code = new Code();
  code.set(1, Exit.Jumped);
  runWhileJumping(code, local(0), 1);
  code.return(local(1));
  const functions = [...WRAPPERS, FINISH_CALL, { name: "runFunction", parameterCount: 1, code }];
  return encodeModule({ imports: HOST_FUNCTIONS, functions, memoryPages: MEMORY_PAGES });
}

/** The start of the load helper, for an instruction that turns to a kind of memory which it has not read before. */
function writeMemoryLoad(code: Code): void {
  const address = local(0);
  for (const size of [1, 2, 4] as const) {
    const inRam = expressions.xor(address, RAM_START);
    code.if(expressions.equal(local(1), size));
    code.returnIf(isWithin(inRam, RAM_BYTES, size), load(size, expressions.add(inRam, RAM_OFFSET)));
    code.returnIf(isWithin(address, FLASH_BYTES, size), load(size, expressions.add(address, FLASH_OFFSET)));
    code.end();
  }
}

/**
 * finishCall(depth, exit, returnAddress) sees a call through that has not simply come back. It gives `Returned` if
 * the caller can go on after all, and otherwise the caller's own exit.
 */
function writeFinishCall(): Code {
  const code = new Code();
  runWhileJumping(code, local(0), 1);
  code.returnIf(local(1), Exit.Unwind);
  code.return(operation(Op.Select, Exit.Jumped, Exit.Returned, operation(Op.Xor, loadWord(PC), local(2))));
  return code;
}

function runWhileJumping(code: Code, depth: Expression, exitLocal: number): void {
  code.open(Op.Loop, code);
  code.if(operation(Op.Equal, local(exitLocal), Exit.Jumped));
  code.set(exitLocal, enter(loadWord(PC), depth));
  code.branch(code);
  code.end();
  code.end();
}

/** Calls the region that starts at `pc`, or else the interpreter. */
export function enter(pc: Expression, depth: Expression): Expression {
  // An address that is odd or outside flash is looked up as 0, where no region ever starts.
  const address = expressions.select(expressions.and(pc, ~(FLASH_BYTES - 2)), 0, pc);
  return callIndirect(load(2, expressions.add(address, ENTRIES_OFFSET)), depth);
}

export function loadWord(word: number): Expression {
  return load(4, 4 * word);
}

export function storeWord(word: number, value: Expression): Expression {
  return store(4, 4 * word, value);
}
