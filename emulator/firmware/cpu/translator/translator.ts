import { type AccessSize, FLASH_BYTES, offsetOf } from "../../memory.ts";
import type { Parts } from "../parts.ts";
import type { Exit } from "../runner.ts";
import { buildFlowGraph } from "./flow-graph.ts";
import { writeRegion } from "./region-writer.ts";
import { ENTRIES_OFFSET, HELPERS, type Host, INTERPRETER_INDEX, MEMORY_PAGES, type Platform } from "./runtime.ts";
import { encodeModule } from "./wasm-module.ts";

/** Code is translated once about this many instructions have been interpreted from one entry. */
const HOT_INSTRUCTIONS = 4000;
/** Entering the interpreter costs as much as this many instructions. */
const ENTRY_COST = 10;
/** A game needs a few hundred regions. Past this many, the rest is interpreted, so memory stays bounded. */
const MAX_REGIONS = 4000;
/** Regions depend on flash by rows, the unit in which it is erased. */
const ROW_BITS = 8;

interface Linkage {
  readonly table: WebAssembly.Table;
  /** For a region. */
  readonly imports: WebAssembly.Imports;
  readonly runFunction: (depth: number) => Exit;
}

/** Compiles the hot code in flash, a region at a time. Code in RAM stays with the interpreter. */
export class Translator {
  private linkage: Linkage;
  private readonly entries: Uint16Array;
  private readonly heat = new Uint16Array(FLASH_BYTES / 2);
  private readonly rowsInUse = new Uint8Array(FLASH_BYTES >> ROW_BITS);
  private regionCount = 0;

  constructor(
    private readonly parts: Pick<Parts, "memory" | "program">,
    private readonly platform: Platform,
    private readonly host: Host,
  ) {
    this.linkage = link(platform, host);
    this.entries = new Uint16Array(platform.memory.buffer, ENTRIES_OFFSET, FLASH_BYTES / 2);
  }

  runFunction(depth: number): Exit {
    return this.linkage.runFunction(depth);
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
    if (!this.rowsInUse.subarray(start >> ROW_BITS, ((end - 1) >> ROW_BITS) + 1).includes(1)) return;
    this.entries.fill(INTERPRETER_INDEX);
    this.rowsInUse.fill(0);
    this.regionCount = 0;
    // A table keeps alive every module that imports it.
    this.linkage = link(this.platform, this.host);
  }

  private translate(entry: number): void {
    if (this.regionCount === MAX_REGIONS) return;
    const nodes = buildFlowGraph(this.parts.program, entry);
    if (nodes.length === 0) return;
    for (const { instruction } of nodes) {
      this.rowsInUse[instruction.address >> ROW_BITS] = this.rowsInUse[(instruction.next - 1) >> ROW_BITS] = 1;
    }
    const code = writeRegion(nodes, (address, size) => this.readConstant(address, size));
    const tableIndex = ++this.regionCount;
    if (tableIndex === this.linkage.table.length) this.linkage.table.grow(tableIndex);
    const functions = [{ name: "region", parameterCount: 1, code, tableIndex }];
    const module = new WebAssembly.Module(encodeModule({ imports: HELPERS, functions, memoryPages: MEMORY_PAGES }));
    new WebAssembly.Instance(module, this.linkage.imports);
    this.entries[entry >> 1] = tableIndex;
  }

  private readConstant(address: number, size: AccessSize): number {
    this.rowsInUse[address >> ROW_BITS] = 1;
    return this.parts.memory.read(offsetOf(address), size);
  }
}

function link({ memory, runtime }: Platform, host: Host): Linkage {
  const table = new WebAssembly.Table({ element: "anyfunc", initial: INTERPRETER_INDEX + 1 });
  const { exports } = new WebAssembly.Instance(runtime, { env: { ...host, memory, table } });
  const imports = { env: { ...exports, memory, table } };
  return { table, imports, runFunction: exports.runFunction as Linkage["runFunction"] };
}
