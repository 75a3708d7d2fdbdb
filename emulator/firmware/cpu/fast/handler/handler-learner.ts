import { FLASH_BYTES } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { Mark } from "../../model/code-marks.ts";
import { numberOf } from "../../model/nvic.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { HANDLER_MISSES, HANDLER_OUTPUT } from "../layout.ts";
import type { Linker } from "../runtime/linker.ts";
import { showsItsWay } from "../runtime/straight-line.ts";
import { type CompiledHandler, compileHandler } from "./compile-handler.ts";
import { type DeviceAccess, type DeviceScript, isOutput, isRepeatable, isSameScript } from "./device-script.ts";
import { addTrace, type TraceTree } from "./trace-tree.ts";

const MAX_TREE_INSTRUCTIONS = 2500;
/** Compiling costs about as much as this many ordinary runs, and a few more for each instruction in the tree. */
const MISSES_PER_COMPILE = 300;
const MISSES_PER_INSTRUCTION = 8;

/** Watches the ordinary runs of one handler, and knows when compiled code may replace the next. */
export class HandlerLearner {
  compiled: CompiledHandler | undefined;
  /** The write to an output in the script, if there is one. */
  private output: DeviceAccess | undefined;
  /** The vector table for which `compiled` was made. */
  private vectorTable = 0;
  private script: DeviceScript = [];
  private traces: TraceTree = { followers: [] };
  private treeSize = 0;
  /** The count of writes to the script's devices after the last run, and whether that run repeated the one before. */
  private knownWrites = 0;
  private settled = false;

  constructor(
    private readonly parts: Parts,
    private readonly linker: Linker,
  ) {}

  /** Whether it is compiled, and the devices are as two like runs in a row have left them. */
  get isReady(): boolean {
    const { exceptions, bus } = this.parts;
    const isCompiled = this.compiled !== undefined && this.vectorTable === exceptions.state.vectorTable;
    return isCompiled && this.settled && bus.watchedWrites === this.knownWrites;
  }

  /** Whether to note the trace of the ordinary run that is starting. */
  claimTrace(): boolean {
    if (this.parts.memory.words[HANDLER_MISSES] < MISSES_PER_COMPILE + MISSES_PER_INSTRUCTION * this.treeSize)
      return false;
    this.parts.memory.words[HANDLER_MISSES] = 0;
    return true;
  }

  writeOutput(value: number): void {
    const { window, offset, size } = this.output as DeviceAccess;
    window.write.call(window.device, offset, value, size);
  }

  /** Makes the script's other writes, which undo what the alarm did. */
  repeatWrites(): void {
    for (const access of this.script) {
      const { window, offset, value, size } = access;
      if (access.isWrite && access !== this.output) window.write.call(window.device, offset, value, size);
    }
  }

  /** The devices may have been changed by something that was not recorded. */
  forgetDevices(): void {
    this.settled = false;
    this.knownWrites = -1;
  }

  forgetTraces(): void {
    this.compiled = undefined;
    this.traces = { followers: [] };
    this.treeSize = 0;
  }

  /** Takes note of an ordinary run that left its interrupt cleared. */
  learn(exception: number, script: DeviceScript, trace: readonly Instruction[] | undefined): void {
    const repeated = isSameScript(script, this.script);
    if (!repeated) this.adopt(script);
    let ownWrites = 0;
    for (let i = 0; i < script.length; i++) {
      if (script[i].isWrite) ownWrites++;
      if (this.script[i] === this.output) this.parts.memory.words[HANDLER_OUTPUT] = script[i].value;
    }
    const writes = this.parts.bus.watchedWrites;
    const undisturbed = repeated && this.knownWrites >= 0 && writes === this.knownWrites + ownWrites;
    this.settled = undisturbed && (this.settled || isRepeatable(script));
    this.knownWrites = writes;
    if (trace) this.grow(exception, trace);
  }

  private adopt(script: DeviceScript): void {
    for (const { window } of this.script) window.isWatched = false;
    for (const { window } of script) window.isWatched = true;
    this.script = script;
    this.output = script.find(isOutput);
    this.forgetTraces();
  }

  private grow(exception: number, trace: readonly Instruction[]): void {
    if (!this.settled || !trace.every(canBeCompiled)) return;
    if (trace.some(({ address }) => this.parts.program.hasMark(address, Mark.Hooked))) return;
    const { exceptions } = this.parts;
    const isSameHandler =
      trace[0] === this.traces.followers[0]?.instruction && this.vectorTable === exceptions.state.vectorTable;
    if (!isSameHandler || this.treeSize > MAX_TREE_INSTRUCTIONS) this.forgetTraces();
    const added = addTrace(this.traces, trace);
    if (added === 0) return;
    this.treeSize += added;
    this.vectorTable = exceptions.state.vectorTable;
    const vectorOffset = exceptions.vectorOffset(numberOf(exception));
    this.compiled = compileHandler(this.linker, this.parts, { vectorOffset, traces: this.traces, script: this.script });
  }
}

function canBeCompiled(instruction: Instruction): boolean {
  return instruction.address < FLASH_BYTES && instruction.flow !== Flow.System && showsItsWay(instruction);
}
