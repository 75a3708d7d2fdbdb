import { type AccessSize, FLASH_BYTES, type Memory, offsetOf } from "../../memory.ts";
import type { Program } from "../program.ts";
import type { Exit } from "../runner.ts";
import { buildFlowGraph } from "./flow-graph.ts";
import { writeRegion } from "./region-writer.ts";
import { ENTRIES_OFFSET, encodeRuntime, HELPERS, type Host, INTERPRETER_INDEX, MEMORY_PAGES } from "./runtime.ts";
import { encodeModule } from "./wasm-module.ts";

/** Code is translated once about this many instructions have been interpreted from one entry. */
const HOT_INSTRUCTIONS = 4000;
/** Entering the interpreter costs as much as this many instructions. */
const ENTRY_COST = 10;
/** A game needs a few hundred regions. Past this many, all are dropped, so memory stays bounded. */
const MAX_REGIONS = 1500;
/** Regions depend on flash by rows, the unit in which it is erased. */
const ROW_BITS = 8;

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

/** Compiles the hot code in flash, a region at a time. Code in RAM stays with the interpreter. */
export class Translator {
  readonly runFunction: (depth: number) => Exit;
  private readonly table = new WebAssembly.Table({ element: "anyfunc", initial: INTERPRETER_INDEX + 1 });
  private readonly imports: WebAssembly.Imports;
  private readonly entries: Uint16Array;
  private readonly heat = new Uint16Array(FLASH_BYTES / 2);
  private readonly rowsInUse = new Uint8Array(FLASH_BYTES >> ROW_BITS);
  private regionCount = 0;

  constructor(
    platform: Platform,
    private readonly memory: Memory,
    private readonly program: Program,
    host: Host,
  ) {
    const common = { memory: platform.memory, table: this.table };
    const { exports } = new WebAssembly.Instance(platform.runtime, { env: { ...host, ...common } });
    this.imports = { env: { ...exports, ...common } };
    this.runFunction = exports.runFunction as Translator["runFunction"];
    this.entries = new Uint16Array(platform.memory.buffer, ENTRIES_OFFSET, FLASH_BYTES / 2);
  }

  /** Notes that the interpreter has run some instructions from `entry`. */
  warm(entry: number, instructions: number): void {
    if (entry >>> 0 >= FLASH_BYTES || entry === 0 || this.entries[entry >> 1] !== INTERPRETER_INDEX) return;
    const heat = this.heat[entry >> 1] + instructions + ENTRY_COST;
    this.heat[entry >> 1] = heat < HOT_INSTRUCTIONS ? heat : 0;
    if (heat >= HOT_INSTRUCTIONS) this.translate(entry);
  }

  /** Drops every region if one was made from these bytes of flash. */
  invalidate(start: number, end: number): void {
    const stale = this.rowsInUse.subarray(start >> ROW_BITS, ((end - 1) >> ROW_BITS) + 1).includes(1);
    if (stale) this.dropAll();
  }

  private dropAll(): void {
    this.entries.fill(INTERPRETER_INDEX);
    this.rowsInUse.fill(0);
    this.regionCount = 0;
  }

  private translate(entry: number): void {
    if (this.regionCount === MAX_REGIONS) this.dropAll();
    const nodes = buildFlowGraph(this.program, entry);
    if (nodes.length === 0) return;
    for (const { instruction } of nodes) {
      this.rowsInUse[instruction.address >> ROW_BITS] = this.rowsInUse[(instruction.next - 1) >> ROW_BITS] = 1;
    }
    const code = writeRegion(nodes, (address, size) => this.readConstant(address, size));
    const tableIndex = ++this.regionCount;
    if (tableIndex === this.table.length) this.table.grow(tableIndex);
    const functions = [{ name: "region", parameterCount: 1, code, tableIndex }];
    const module = new WebAssembly.Module(encodeModule({ imports: HELPERS, functions, memoryPages: MEMORY_PAGES }));
    new WebAssembly.Instance(module, this.imports);
    this.entries[entry >> 1] = tableIndex;
  }

  private readConstant(address: number, size: AccessSize): number {
    this.rowsInUse[address >> ROW_BITS] = 1;
    return this.memory.read(offsetOf(address), size);
  }
}
