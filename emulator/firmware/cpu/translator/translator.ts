import { type AccessSize, FLASH_BYTES, offsetOf } from "../../memory.ts";
import type { Parts } from "../parts.ts";
import { Rate } from "../profile.ts";
import { buildFlowGraph } from "./flow-graph.ts";
import type { Linker } from "./linker.ts";
import { writeRegion } from "./region-writer.ts";
import { ENTRIES_OFFSET, TableIndex } from "./runtime.ts";

/** Code is translated once about this many instructions have been interpreted from one entry. */
const HOT_INSTRUCTIONS = 4000;
/** Entering the interpreter costs as much as this many instructions. */
const ENTRY_COST = 10;
/** A game needs a few hundred regions. Past this many, the rest is interpreted, so memory stays bounded. */
const MAX_REGIONS = 4000;
/** Regions depend on flash by rows, the unit in which it is erased. */
const ROW_BITS = 8;

/** An address at which the interpreter has been entered. */
interface Candidate {
  instructions: number;
  readonly entries: Rate;
}

/** Compiles the hot code in flash, a region at a time. Code in RAM stays with the interpreter. */
export class Translator {
  private readonly entries: Uint16Array;
  private readonly candidates = new Map<number, Candidate>();
  private readonly rowsInUse = new Uint8Array(FLASH_BYTES >> ROW_BITS);

  constructor(
    private readonly parts: Pick<Parts, "memory" | "program" | "timeline">,
    private readonly linker: Linker,
  ) {
    this.entries = new Uint16Array(linker.platform.memory.buffer, ENTRIES_OFFSET, FLASH_BYTES / 2);
  }

  /** Notes that the interpreter has run some instructions from `entry`. */
  warm(entry: number, instructions: number): void {
    // Address 0 stands for all those outside flash when a region is looked up.
    if (entry <= 0 || entry >= FLASH_BYTES || this.hasRegion(entry)) return;
    const candidate = this.candidates.get(entry) ?? { instructions: 0, entries: new Rate() };
    if (candidate.instructions === 0) this.candidates.set(entry, candidate);
    candidate.instructions += instructions + ENTRY_COST;
    candidate.entries.note(this.parts.timeline.now);
    if (candidate.instructions < HOT_INSTRUCTIONS) return;
    this.candidates.delete(entry);
    this.translate(entry, candidate.entries.isBusy);
  }

  /** Drops every region if one was made from these bytes of flash. */
  invalidate(start: number, end: number): void {
    if (!this.rowsInUse.subarray(start >> ROW_BITS, ((end - 1) >> ROW_BITS) + 1).includes(1)) return;
    this.entries.fill(TableIndex.Interpreter);
    this.rowsInUse.fill(0);
    this.linker.reset();
  }

  private hasRegion(address: number): boolean {
    return this.entries[address >> 1] !== TableIndex.Interpreter;
  }

  /** A jump from one region to another costs time, and a second copy of code costs compiling: only the busy get one. */
  private translate(entry: number, isBusy: boolean): void {
    if (this.linker.regionCount === MAX_REGIONS) return;
    const nodes = buildFlowGraph(this.parts.program, entry, (address) => !isBusy && this.hasRegion(address));
    if (nodes.length === 0) return;
    for (const { instruction } of nodes) {
      this.rowsInUse[instruction.address >> ROW_BITS] = this.rowsInUse[(instruction.next - 1) >> ROW_BITS] = 1;
    }
    const code = writeRegion(nodes, (address, size) => this.readConstant(address, size));
    this.entries[entry >> 1] = this.linker.addRegion(code);
  }

  private readConstant(address: number, size: AccessSize): number {
    this.rowsInUse[address >> ROW_BITS] = 1;
    return this.parts.memory.read(offsetOf(address), size);
  }
}
