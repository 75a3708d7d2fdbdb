import { type AccessSize, FLASH_BYTES, MEMORY_BYTES } from "../../memory.ts";
import { CYCLES_LEFT, PC } from "../core-words.ts";
import { Exit } from "../runner.ts";
import { Code, call, callIndirect, type Expression, load, local, Op, operation, store } from "./wasm-code.ts";
import { encodeModule, type FunctionDefinition, PAGE_BYTES, type Signature } from "./wasm-module.ts";

/** After the emulated memory lies a halfword for each one of flash: the table index of the region that starts there. */
export const ENTRIES_OFFSET: number = MEMORY_BYTES;
export const MEMORY_PAGES: number = (ENTRIES_OFFSET + FLASH_BYTES) / PAGE_BYTES;
/** The table index for addresses at which no region starts. */
export const INTERPRETER_INDEX: number = 0;

/** What generated code calls on. Those that take no `depth` find PC at their instruction. */
export interface Host {
  serve(depth: number, closingLoop: number): boolean;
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
  code.return(call(index, ...Array.from({ length: parameterCount }, (_, parameter) => local(parameter))));
  return { name, parameterCount: parameterCount + (located ? 2 : 0), code, tableIndex };
});

export const HELPERS: readonly Signature[] = WRAPPERS.filter(({ tableIndex }) => tableIndex === undefined);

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
  emitRunFunction(code, local(0), 1);
  code.return(local(1));
  const functions = [...WRAPPERS, { name: "runFunction", parameterCount: 1, code }];
  return encodeModule({ imports: HOST_FUNCTIONS, functions, memoryPages: MEMORY_PAGES });
}

/** Runs regions, or the interpreter, from PC until one does not end in a jump. Its `Exit` goes to `exitLocal`. */
export function emitRunFunction(code: Code, depth: Expression, exitLocal: number): void {
  const pc = loadWord(PC);
  // An address that is odd or outside flash is looked up as 0, where no region ever starts.
  const address = operation(Op.Select, 0, pc, operation(Op.And, pc, ~(FLASH_BYTES - 2)));
  code.open(Op.Loop, code);
  code.set(exitLocal, callIndirect(load(2, address, ENTRIES_OFFSET), depth));
  code.branch(code, operation(Op.Equal, local(exitLocal), Exit.Jumped));
  code.end();
}

export function loadWord(word: number): Expression {
  return load(4, 0, 4 * word);
}

export function storeWord(word: number, value: Expression): Expression {
  return store(4, 0, 4 * word, value);
}
