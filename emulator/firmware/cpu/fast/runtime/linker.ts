import { FIRST_CANDIDATES } from "../../isa/decode.ts";
import type { Exit } from "../../model/interpreter.ts";
import { writeInterpreter } from "../interpreter/interpreter-writer.ts";
import { CANDIDATES_OFFSET, MEMORY_PAGES } from "../layout.ts";
import type { Code } from "../wasm/code.ts";
import { encodeModule, type FunctionDefinition } from "../wasm/module.ts";
import type { Instrumentation } from "./instrumentation.ts";
import { encodeRuntime, FIRST_REGION, HEADER, Helper, type Host, placeOf, TableIndex } from "./runtime.ts";

/** What generated code shares with JavaScript. */
export interface Platform {
  readonly memory: WebAssembly.Memory;
  readonly runtime: WebAssembly.Module;
  readonly interpreter: WebAssembly.Module;
}

let fixedModules: Uint8Array<ArrayBuffer>[] | undefined;

/** Undefined where WebAssembly is missing, or a page's policy forbids compiling it. */
export function createPlatform(): Platform | undefined {
  fixedModules ??= [encodeRuntime(), encodeFunction(writeInterpreter(), TableIndex.Interpreter)];
  try {
    const [runtime, interpreter] = fixedModules.map((bytes) => new WebAssembly.Module(bytes));
    const memory = new WebAssembly.Memory({ initial: MEMORY_PAGES, maximum: MEMORY_PAGES });
    new Uint8Array(memory.buffer).set(FIRST_CANDIDATES, CANDIDATES_OFFSET);
    return { memory, runtime, interpreter };
  } catch {
    return undefined;
  }
}

/** Compiles generated functions, and enters them in the table that they call through. */
export class Linker {
  /** As `Interpreter.runFunction`. */
  runFunction: (depth: number) => Exit = undefined as never;
  /** See `writeTakeHandler`. */
  takeHandler: (waitCycles: number) => number = undefined as never;
  private readonly linked = new Set<WebAssembly.Module>();
  private host!: Host;
  private table!: WebAssembly.Table;
  private instrumentation: Instrumentation | undefined = undefined;

  constructor(readonly platform: Platform) {}

  /** Call before it is used. Only the first host counts. */
  connect(host: Host): void {
    if (this.host !== undefined) return;
    this.host = host;
    this.reset();
  }

  /** Drops all code. That takes a new table, since a table keeps alive every module that imports it. */
  reset(): void {
    const { memory, runtime } = this.platform;
    this.table = newTable(FIRST_REGION);
    const { exports } = new WebAssembly.Instance(runtime, { env: { ...this.host, memory, table: this.table } });
    this.addInterpreter();
    this.runFunction = exports.runFunction as Linker["runFunction"];
    this.takeHandler = exports.takeHandler as Linker["takeHandler"];
    this.linked.clear();
  }

  useInterpreter(instrumentation: Instrumentation | undefined): void {
    if (instrumentation === this.instrumentation) return;
    this.instrumentation = instrumentation;
    this.addInterpreter();
  }

  /** Enters a module's regions in the table, if they are not there. All are among the first `regionCount`. */
  link(module: WebAssembly.Module, regionCount: number): void {
    const { table, linked } = this;
    if (linked.has(module)) return;
    linked.add(module);
    while (table.length < FIRST_REGION + regionCount) table.grow(table.length);
    this.instantiate(module, table);
  }

  /** Replaces the compiled handler, and returns it. */
  setHandler(code: Code): (room: number) => number {
    const handler = this.compileApart(code);
    this.table.set(TableIndex.Handler, handler);
    return handler;
  }

  /** For code that calls no region. It has a table of its own, so that it can be freed. */
  compileApart(code: Code): (argument: number) => number {
    const table = newTable(FIRST_REGION);
    table.set(placeOf(Helper.WriteOutput), this.table.get(placeOf(Helper.WriteOutput)));
    return this.instantiate(compile(code), table).exports.run as (argument: number) => number;
  }

  private addInterpreter(): void {
    const module = this.instrumentation
      ? compile(writeInterpreter(this.instrumentation), TableIndex.Interpreter)
      : this.platform.interpreter;
    this.instantiate(module, this.table);
  }

  private instantiate(module: WebAssembly.Module, table: WebAssembly.Table): WebAssembly.Instance {
    return new WebAssembly.Instance(module, { env: { memory: this.platform.memory, table } });
  }
}

/** `first` is the first one's place among all regions. */
export function compileRegions(bodies: readonly Code[], first: number): WebAssembly.Module {
  const functions = bodies.map((code, index) => functionOf(code, FIRST_REGION + first + index));
  return new WebAssembly.Module(encodeModule(HEADER, functions));
}

function compile(code: Code, tableIndex?: number): WebAssembly.Module {
  return new WebAssembly.Module(encodeFunction(code, tableIndex));
}

function encodeFunction(code: Code, tableIndex?: number): Uint8Array<ArrayBuffer> {
  return encodeModule(HEADER, [functionOf(code, tableIndex)]);
}

function functionOf(code: Code, tableIndex: number | undefined): FunctionDefinition {
  return { name: "run", parameterCount: 1, code, tableIndex };
}

function newTable(length: number): WebAssembly.Table {
  return new WebAssembly.Table({ element: "anyfunc", initial: length });
}
