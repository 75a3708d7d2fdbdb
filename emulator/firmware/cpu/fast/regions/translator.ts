import { type AccessSize, FLASH_BYTES, offsetOf } from "../../../bus/memory.ts";
import { Mark } from "../../model/code-marks.ts";
import type { Parts } from "../../model/parts.ts";
import { HEAT_STEP } from "../interpreter/interpreter-writer.ts";
import { ENTRIES_OFFSET } from "../layout.ts";
import type { Instrumentation } from "../runtime/instrumentation.ts";
import { compileRegions, type Linker } from "../runtime/linker.ts";
import { Profile } from "../runtime/profile.ts";
import { FIRST_REGION, TableIndex } from "../runtime/runtime.ts";
import type { Code } from "../wasm/code.ts";
import { buildFlowGraph, type Node } from "./flow-graph.ts";
import { MAX_REGIONS, type Region, type RegionStore, Shelf } from "./region-store.ts";
import { writeRegion } from "./region-writer.ts";

/** A region costs as much to make as this many instructions in it. */
const OVERHEAD_INSTRUCTIONS = 15;
/** A candidate is translated once it has repaid this share of its cost, or the second share if it can join another. */
const DUE_SHARE = 2.5;
const JOINING_SHARE = 0.12;
const MAX_REGIONS_IN_MODULE = 64;
/** Paths that have had less than this share of the break-even runs stay with the interpreter. */
const RARE_SHARE = 0.03;
/** Busy is this many times, this few cycles apart on average: 50 times in a usual frame. */
const BUSY_COUNT = 6;
const BUSY_INTERVAL_CYCLES = 40_000;
/** A busy region may copy the code of others until it has this many instructions. */
const MAX_SIZE_TO_COPY = 100;
/** Regions depend on flash by rows, the unit in which it is erased. */
const ROW_BITS = 8;

/** An address at which a region would save time. */
interface Candidate {
  readonly firstCycle: number;
  /** In interpreted instructions. */
  spent: number;
  /** Of the region that would start there, when that was last explored. */
  size: number;
  /** Whether it has been heard of since the last module was made. If not, that may have taken its work. */
  isActive: boolean;
}

/**
 * Compiles the code in flash that has cost as much to interpret as it will to translate, a region at a time.
 *
 * Regions that are nearly due join the one that is, in one module. A module is slow to link, and V8 puts each at a random
 * address: code that is spread over more than a few dozen places defeats the host's branch predictor.
 *
 * A region that another machine has made is taken as soon as all its instructions have run here, so coverage stays exact.
 */
export class Translator {
  instrumentation: Instrumentation | undefined = undefined;
  private store: RegionStore | undefined = undefined;
  /** Chosen when it is first needed after the regions were dropped. */
  private shelf: Shelf | undefined = undefined;
  private readonly entries: Uint16Array;
  private readonly profile: Profile;
  private readonly candidates = new Map<number, Candidate>();
  private readonly rowsInUse = new Uint8Array(FLASH_BYTES >> ROW_BITS);

  constructor(
    private readonly parts: Pick<Parts, "memory" | "program" | "timing" | "countdown">,
    private readonly linker: Linker,
    private readonly breakEvenRuns: number,
  ) {
    const { buffer } = linker.platform.memory;
    this.entries = new Uint16Array(buffer, ENTRIES_OFFSET, FLASH_BYTES / 2);
    this.profile = new Profile(buffer);
  }

  /** Notes that another `HEAT_STEP` instructions have been interpreted from `entry`. Says whether that gave it a region. */
  warm(entry: number): boolean {
    // Address 0 stands for all those outside flash.
    if (entry === 0 || this.hasRegion(entry)) return false;
    const shelf = this.openShelf();
    if (this.takeFrom(shelf, entry)) return true;
    if (shelf.count >= MAX_REGIONS) return false;
    const candidate = this.candidates.get(entry) ?? this.addCandidate(entry);
    candidate.spent += HEAT_STEP;
    candidate.isActive = true;
    const nodes = this.exploreIfRepaid(entry, candidate, DUE_SHARE);
    if (nodes) this.makeModule(shelf, entry, nodes);
    return nodes !== undefined;
  }

  /** Shares regions through this store from now on, or with nobody. */
  share(store: RegionStore | undefined): void {
    if (store === this.store) return;
    this.invalidate(0, FLASH_BYTES);
    this.store = store;
  }

  /**
   * Makes regions with this instrumentation, or none, from now on. Any that starts when there are regions already is
   * brief, as the player's is: it is left to the interpreter, and the regions are kept for after it.
   */
  follow(instrumentation: Instrumentation | undefined): void {
    if (instrumentation === this.instrumentation || (!this.instrumentation && this.rowsInUse.includes(1))) return;
    this.invalidate(0, FLASH_BYTES);
    this.instrumentation = instrumentation;
  }

  /** Drops every region if one was made from these bytes of flash. */
  invalidate(start: number, end: number): void {
    if (!this.rowsInUse.includes(1)) this.shelf = undefined;
    if (!this.rowsInUse.subarray(start >> ROW_BITS, ((end - 1) >> ROW_BITS) + 1).includes(1)) return;
    this.shelf = undefined;
    this.entries.fill(TableIndex.Interpreter);
    this.rowsInUse.fill(0);
    this.forgetProfile();
    this.linker.reset();
  }

  forgetProfile(): void {
    this.candidates.clear();
    this.profile.clear();
  }

  private openShelf(): Shelf {
    const { store, instrumentation } = this;
    this.shelf ??= store && !instrumentation ? store.shelfFor(this.parts.timing) : new Shelf();
    return this.shelf;
  }

  private takeFrom(shelf: Shelf, entry: number): boolean {
    const { program } = this.parts;
    const mayRun = ({ address }: { address: number }): boolean =>
      program.hasMark(address, Mark.Reached) && !program.hasMark(address, Mark.Hooked);
    const region = shelf.at(entry).find((known) => known.sightings.every(mayRun));
    if (region === undefined) return false;
    for (const sighting of region.sightings) this.profile.takeIn(sighting);
    this.linker.link(region.module, shelf.count);
    this.enter(region);
    return true;
  }

  private enter({ entry, index, sources }: Region): void {
    this.entries[entry >> 1] = FIRST_REGION + index;
    this.candidates.delete(entry);
    for (const address of sources) this.rowsInUse[address >> ROW_BITS] = 1;
  }

  private hasRegion(address: number): boolean {
    return this.entries[address >> 1] > TableIndex.Interpreter;
  }

  private addCandidate(entry: number): Candidate {
    const candidate = { firstCycle: this.parts.countdown.now, spent: 0, size: 0, isActive: true };
    this.candidates.set(entry, candidate);
    return candidate;
  }

  private exploreIfRepaid(entry: number, candidate: Candidate, share: number): Node[] | undefined {
    const costOf = (size: number): number => share * this.breakEvenRuns * (OVERHEAD_INSTRUCTIONS + size);
    if (candidate.spent < costOf(candidate.size)) return undefined;
    const nodes = this.explore(entry, candidate);
    candidate.size = nodes.length;
    // Near enough will do, since exploring again has its cost too.
    return nodes.length > 0 && candidate.spent >= 0.75 * costOf(nodes.length) ? nodes : undefined;
  }

  /** A jump from one region to another costs time, and a second copy of code costs compiling: only the busy get one. */
  private explore(entry: number, { firstCycle }: Candidate): Node[] {
    const { profile } = this;
    const busyRuns = Math.max(BUSY_COUNT, (this.parts.countdown.now - firstCycle) / BUSY_INTERVAL_CYCLES);
    const sizeToCopy = profile.runsAt(entry) >= busyRuns ? MAX_SIZE_TO_COPY : 0;
    return buildFlowGraph(entry, {
      program: this.parts.program,
      profile,
      rareRuns: RARE_SHARE * this.breakEvenRuns,
      endsAt: (address, size) => size >= sizeToCopy && address !== entry && this.hasRegion(address),
    });
  }

  private makeModule(shelf: Shelf, firstEntry: number, firstNodes: Node[]): void {
    const regions: Region[] = [];
    const bodies: Code[] = [];
    const covered = new Set<number>();
    const add = (entry: number, nodes: Node[]): void => {
      for (const { instruction } of nodes) covered.add(instruction.address);
      const [region, body] = this.translate(entry, nodes, shelf.count + regions.length);
      regions.push(region);
      bodies.push(body);
      this.enter(region);
    };
    add(firstEntry, firstNodes);
    for (const [entry, candidate] of this.candidates) {
      const mayJoin = candidate.isActive && !covered.has(entry) && regions.length < MAX_REGIONS_IN_MODULE;
      const nodes = mayJoin && this.exploreIfRepaid(entry, candidate, JOINING_SHARE);
      if (nodes) add(entry, nodes);
      candidate.isActive = false;
    }
    const module = compileRegions(bodies, shelf.count);
    for (const region of regions) shelf.add({ ...region, module });
    this.linker.link(module, shelf.count);
  }

  private translate(entry: number, nodes: Node[], index: number): [Region, Code] {
    const sightings = nodes.map(({ instruction }) => this.profile.sightingAt(instruction.address));
    const sources = nodes.flatMap(({ instruction }) => [instruction.address, instruction.next - 1]);
    const readConstant = (address: number, size: AccessSize): number => {
      sources.push(address);
      return this.parts.memory.read(offsetOf(address), size);
    };
    const body = writeRegion(this.parts, nodes, readConstant, this.instrumentation);
    return [{ entry, index, sightings, sources }, body];
  }
}
