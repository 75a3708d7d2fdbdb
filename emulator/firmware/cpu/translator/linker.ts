import type { Exit } from "../runner.ts";
import { encodeRuntime, HEADER, type Host, MEMORY_PAGES, TableIndex } from "./runtime.ts";
import type { Code } from "./wasm-code.ts";
import { encodeModule } from "./wasm-module.ts";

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

/** Compiles generated functions, each as a module of its own, and enters them in the table that they call through. */
export class Linker {
  /** As `Runner.runFunction`. */
  runFunction!: (depth: number) => Exit;
  /** See `writeTakeRoutine`. */
  takeRoutine!: (waitCycles: number) => number;
  regionCount = 0;
  private table!: WebAssembly.Table;
  private helpers!: WebAssembly.Exports;

  constructor(
    readonly platform: Platform,
    private readonly host: Host,
  ) {
    this.reset();
  }

  /** Drops all code. That takes a new table, since a table keeps alive every module that imports it. */
  reset(): void {
    const { runtime, memory } = this.platform;
    this.table = newTable(TableIndex.FirstRegion);
    this.helpers = new WebAssembly.Instance(runtime, { env: { ...this.host, memory, table: this.table } }).exports;
    this.runFunction = this.helpers.runFunction as Linker["runFunction"];
    this.takeRoutine = this.helpers.takeRoutine as Linker["takeRoutine"];
    this.regionCount = 0;
  }

  /** Returns its index in the table. */
  addRegion(code: Code): number {
    const tableIndex = TableIndex.FirstRegion + this.regionCount++;
    if (tableIndex === this.table.length) this.table.grow(tableIndex);
    this.instantiate(code, this.table, tableIndex);
    return tableIndex;
  }

  /** Replaces the routine, which calls no other code, and returns it. */
  setRoutine(code: Code): (room: number) => number {
    const routine = this.instantiate(code, newTable(0)).exports.run as (room: number) => number;
    this.table.set(TableIndex.Routine, routine);
    return routine;
  }

  private instantiate(code: Code, table: WebAssembly.Table, tableIndex?: number): WebAssembly.Instance {
    const functions = [{ name: "run", parameterCount: 1, code, tableIndex }];
    const module = new WebAssembly.Module(encodeModule(HEADER, functions));
    return new WebAssembly.Instance(module, { env: { ...this.helpers, memory: this.platform.memory, table } });
  }
}

function newTable(length: number): WebAssembly.Table {
  return new WebAssembly.Table({ element: "anyfunc", initial: length });
}
