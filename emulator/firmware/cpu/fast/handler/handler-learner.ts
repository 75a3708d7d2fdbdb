import { FLASH_BYTES } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { Mark } from "../../model/code-marks.ts";
import { numberOf } from "../../model/nvic.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { HANDLER_MISSES } from "../layout.ts";
import type { Linker } from "../runtime/linker.ts";
import { showsItsWay } from "../runtime/straight-line.ts";
import { AccessLog } from "./access-log.ts";
import { type CompiledHandler, compileHandler } from "./compile-handler.ts";
import { type DeviceScript, isRepeatable } from "./device-script.ts";
import { addTrace, type TraceNode } from "./trace-tree.ts";

const MAX_TREE_INSTRUCTIONS = 6000;
/** Compiling costs about as much as this many ordinary runs, and a few more for each instruction in the tree. */
const MISSES_PER_COMPILE = 300;
const MISSES_PER_INSTRUCTION = 8;
/** How many of those runs are traced. */
const TRACES_PER_COMPILE = 16;

/** Watches the ordinary runs of one handler, and knows when compiled code may replace the next. */
export class HandlerLearner {
  compiled: CompiledHandler | undefined;
  /** The vector table for which `compiled` was made. */
  private vectorTable = 0;
  /** The last run's accesses, in two forms, and how many of them are writes. */
  readonly accesses: AccessLog;
  private script: DeviceScript = [];
  private writeCount = 0;
  private traces: TraceNode[] = [];
  private treeSize = 0;
  private compiledSize = 0;
  private traceCount = 0;
  /** The count of writes to the script's devices after the last run, and whether that run repeated the one before. */
  private knownWrites = 0;
  private settled = false;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker,
  ) {
    this.accesses = new AccessLog(parts.bus);
  }

  /** Whether it is compiled, and the devices are as two like runs in a row have left them. */
  get isReady(): boolean {
    const { exceptions, bus } = this.parts;
    const isCompiled = this.compiled !== undefined && this.vectorTable === exceptions.state.vectorTable;
    return isCompiled && this.settled && bus.watchedWrites === this.knownWrites;
  }

  /** Whether to note the trace of the ordinary run that is starting. */
  claimTrace(): boolean {
    const { words } = this.parts.memory;
    const missesPerCompile = MISSES_PER_COMPILE + MISSES_PER_INSTRUCTION * this.treeSize;
    if (words[HANDLER_MISSES] * TRACES_PER_COMPILE < missesPerCompile) return false;
    words[HANDLER_MISSES] = 0;
    return true;
  }

  /** The devices may have been changed by something that was not recorded. */
  forgetDevices(): void {
    this.settled = false;
    this.knownWrites = -1;
  }

  forgetTraces(): void {
    this.compiled = undefined;
    this.traces = [];
    this.treeSize = this.compiledSize = 0;
  }

  /** Takes note of an ordinary run that left its interrupt cleared. */
  learn(accesses: AccessLog): void {
    const repeated = accesses.equals(this.accesses);
    if (!repeated) this.adopt(accesses);
    const writes = this.parts.bus.watchedWrites;
    const undisturbed = repeated && this.knownWrites >= 0 && writes === this.knownWrites + this.writeCount;
    this.settled = undisturbed && (this.settled || this.isRepeatable);
    this.knownWrites = writes;
  }

  /** Adds the trace of the run that it has just learnt. */
  grow(exception: number, trace: readonly Instruction[]): void {
    if (!this.settled || !trace.every((instruction) => this.canBeCompiled(instruction))) return;
    const { exceptions } = this.parts;
    const { vectorTable } = exceptions.state;
    const isSameHandler = trace[0] === this.traces[0]?.instruction && this.vectorTable === vectorTable;
    if (!isSameHandler || this.compiledSize > MAX_TREE_INSTRUCTIONS) this.forgetTraces();
    this.vectorTable = vectorTable;
    this.treeSize += addTrace(this.traces, trace);
    if (++this.traceCount % TRACES_PER_COMPILE !== 0 || this.treeSize === this.compiledSize) return;
    this.compiledSize = this.treeSize;
    const vectorOffset = exceptions.vectorOffset(numberOf(exception));
    this.compiled = compileHandler(this.linker, this.parts, { vectorOffset, traces: this.traces, script: this.script });
  }

  private get isRepeatable(): boolean {
    return isRepeatable(this.script);
  }

  private adopt(accesses: AccessLog): void {
    for (const { window } of this.script) window.isWatched = false;
    this.accesses.copyFrom(accesses);
    this.script = accesses.toScript();
    for (const { window } of this.script) window.isWatched = true;
    this.writeCount = this.script.filter(({ isWrite }) => isWrite).length;
    this.forgetTraces();
  }

  private canBeCompiled(instruction: Instruction): boolean {
    const { address, flow } = instruction;
    const isHooked = this.parts.program.hasMark(address, Mark.Hooked);
    return address < FLASH_BYTES && flow !== Flow.System && showsItsWay(instruction) && !isHooked;
  }
}
