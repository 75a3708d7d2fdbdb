import type { Window } from "../../bus.ts";
import { FLASH_BYTES, type Memory } from "../../memory.ts";
import type { DeviceAccess } from "../bus-port.ts";
import { Flow, type Instruction } from "../datapath.ts";
import type { Platform } from "../translator/runtime.ts";
import { compileRoutine, type Routine } from "./compile-routine.ts";
import { type DeviceScript, isOutput, isRepeatable, isSameScript } from "./device-script.ts";
import { addPath, type PathTree } from "./path-tree.ts";

const MAX_TREE_INSTRUCTIONS = 2500;
/** Compiling costs about as much as this many ordinary runs, and one more for each instruction in the tree. */
const MISSES_PER_COMPILE = 400;

/** Watches the ordinary runs of one handler, and knows when a compiled routine may stand in for the next. */
export class RoutineLearner {
  routine: Routine | undefined;
  /** The handler's address, for which `routine` was made. */
  entry = 0;
  /** The write to an output in the script, if there is one. */
  output: DeviceAccess | undefined;
  /** What that output holds now. */
  outputValue = 0;
  private script: DeviceScript = [];
  private windows: Window[] = [];
  private paths: PathTree = { followers: [] };
  private treeSize = 0;
  private misses = 0;
  /** The count of writes to the script's devices after the last run, and whether that run repeated the one before. */
  private knownWrites = 0;
  private settled = false;

  constructor(
    private readonly platform: Platform,
    private readonly memory: Memory,
  ) {}

  /** Whether the devices are as two like runs in a row have left them, so that a third would change nothing. */
  get isSettled(): boolean {
    return this.settled && this.countWrites() === this.knownWrites;
  }

  /** Whether to note the path of the ordinary run that is starting. */
  claimPath(): boolean {
    if (this.misses < MISSES_PER_COMPILE + this.treeSize) return false;
    this.misses = 0;
    return true;
  }

  countMiss(): void {
    this.misses++;
  }

  writeOutput({ window, offset, size }: DeviceAccess, value: number): void {
    this.outputValue = value;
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
    this.treeSize = this.misses = 0;
  }

  /** Takes note of an ordinary run that left its interrupt cleared. */
  learn(script: DeviceScript, path: readonly Instruction[] | undefined): void {
    const repeated = isSameScript(script, this.script);
    if (!repeated) this.adopt(script);
    let ownWrites = 0;
    for (const access of script) {
      if (access.isWrite) ownWrites++;
      if (access.window === this.output?.window && access.offset === this.output.offset)
        this.outputValue = access.value;
    }
    const writes = this.countWrites();
    const undisturbed = repeated && this.knownWrites >= 0 && writes === this.knownWrites + ownWrites;
    this.settled = undisturbed && (this.settled || isRepeatable(script));
    this.knownWrites = writes;
    if (path) this.grow(path);
  }

  private adopt(script: DeviceScript): void {
    this.script = script;
    this.windows = [...new Set(script.map(({ window }) => window))];
    this.output = script.find(isOutput);
    this.forgetPaths();
  }

  private countWrites(): number {
    let count = 0;
    for (let i = 0; i < this.windows.length; i++) count += this.windows[i].writeCount;
    return count;
  }

  private grow(path: readonly Instruction[]): void {
    if (!this.settled || !path.every(canBeCompiled)) return;
    if (path[0].address !== this.entry || this.treeSize > MAX_TREE_INSTRUCTIONS) this.forgetPaths();
    const added = addPath(this.paths, path);
    if (added === 0) return;
    this.entry = path[0].address;
    this.treeSize += added;
    this.routine = compileRoutine(this.platform, this.memory, this.paths, this.script);
  }
}

/** A path does not show whether a branch to the next instruction was taken. */
function canBeCompiled({ address, flow, target, next }: Instruction): boolean {
  return address < FLASH_BYTES && flow !== Flow.System && !(flow === Flow.Branch && target === next);
}
