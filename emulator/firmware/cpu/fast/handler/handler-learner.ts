import type { Window } from "../../../bus/bus.ts";
import { FLASH_BYTES } from "../../../bus/memory.ts";
import { Flow, type Instruction } from "../../isa/datapath.ts";
import type { DeviceAccess } from "../../model/bus-port.ts";
import { OUTPUT_VALUE, ROUTINE_MISSES } from "../../model/core-words.ts";
import { numberOf } from "../../model/nvic.ts";
import type { Parts } from "../../model/parts.ts";
import type { Linker } from "../runtime/linker.ts";
import { compileRoutine, type Routine } from "./compile-handler.ts";
import { type DeviceScript, isOutput, isRepeatable, isSameScript } from "./device-script.ts";
import { addPath, type PathTree } from "./trace-tree.ts";

const MAX_TREE_INSTRUCTIONS = 2500;
/** Compiling costs about as much as this many ordinary runs, and a few more for each instruction in the tree. */
const MISSES_PER_COMPILE = 300;
const MISSES_PER_INSTRUCTION = 8;

/** Watches the ordinary runs of one handler, and knows when a compiled routine may stand in for the next. */
export class RoutineLearner {
  routine: Routine | undefined;
  /** The write to an output in the script, if there is one. */
  private output: DeviceAccess | undefined;
  /** The vector table for which `routine` was made. */
  private vectorTable = 0;
  private script: DeviceScript = [];
  private windows: Window[] = [];
  private paths: PathTree = { followers: [] };
  private treeSize = 0;
  /** The count of writes to the script's devices after the last run, and whether that run repeated the one before. */
  private knownWrites = 0;
  private settled = false;

  constructor(
    private readonly parts: Pick<Parts, "core" | "memory" | "exceptions">,
    private readonly linker: Linker,
  ) {}

  /** Whether there is a routine, and the devices are as two like runs in a row have left them. */
  get isReady(): boolean {
    const isCompiled = this.routine !== undefined && this.vectorTable === this.parts.exceptions.state.vectorTable;
    return isCompiled && this.settled && this.countWrites() === this.knownWrites;
  }

  /** Whether to note the path of the ordinary run that is starting. */
  claimPath(): boolean {
    if (this.parts.core[ROUTINE_MISSES] < MISSES_PER_COMPILE + MISSES_PER_INSTRUCTION * this.treeSize) return false;
    this.parts.core[ROUTINE_MISSES] = 0;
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

  /** The devices may have changed behind our back. */
  unsettle(): void {
    this.settled = false;
    this.knownWrites = -1;
  }

  forgetPaths(): void {
    this.routine = undefined;
    this.paths = { followers: [] };
    this.treeSize = 0;
  }

  /** Takes note of an ordinary run that left its interrupt cleared. */
  learn(exception: number, script: DeviceScript, path: readonly Instruction[] | undefined): void {
    const repeated = isSameScript(script, this.script);
    if (!repeated) this.adopt(script);
    let ownWrites = 0;
    for (const access of script) {
      if (access.isWrite) ownWrites++;
      if (isOutput(access)) this.parts.core[OUTPUT_VALUE] = access.value;
    }
    const writes = this.countWrites();
    const undisturbed = repeated && this.knownWrites >= 0 && writes === this.knownWrites + ownWrites;
    this.settled = undisturbed && (this.settled || isRepeatable(script));
    this.knownWrites = writes;
    if (path) this.grow(exception, path);
  }

  private adopt(script: DeviceScript): void {
    this.script = script;
    this.windows = [...new Set(script.map(({ window }) => window))];
    for (const window of this.windows) window.isWatched = true;
    this.output = script.find(isOutput);
    this.forgetPaths();
  }

  private countWrites(): number {
    let count = 0;
    for (let i = 0; i < this.windows.length; i++) count += this.windows[i].writeCount;
    return count;
  }

  private grow(exception: number, path: readonly Instruction[]): void {
    if (!this.settled || !path.every(canBeCompiled)) return;
    const { memory, exceptions } = this.parts;
    const isSameHandler =
      path[0] === this.paths.followers[0]?.instruction && this.vectorTable === exceptions.state.vectorTable;
    if (!isSameHandler || this.treeSize > MAX_TREE_INSTRUCTIONS) this.forgetPaths();
    const added = addPath(this.paths, path);
    if (added === 0) return;
    this.treeSize += added;
    this.vectorTable = exceptions.state.vectorTable;
    const vectorOffset = exceptions.vectorOffset(numberOf(exception));
    this.routine = compileRoutine(this.linker, memory, { vectorOffset, paths: this.paths, script: this.script });
  }
}

/** A path does not show whether a branch to the next instruction was taken. */
function canBeCompiled({ address, flow, target, next }: Instruction): boolean {
  return address < FLASH_BYTES && flow !== Flow.System && !(flow === Flow.Branch && target === next);
}
