import type { Memory } from "../../memory.ts";
import { OUTPUT_CYCLE, OUTPUT_VALUE, ROUTINE_EXECUTED } from "../core-words.ts";
import { Flow, type Instruction } from "../datapath.ts";
import { MEMORY_PAGES, type Platform, storeWord } from "../translator/runtime.ts";
import { Code, type Expression, local, Op } from "../translator/wasm-code.ts";
import { encodeModule } from "../translator/wasm-module.ts";
import type { DeviceScript } from "./device-script.ts";
import { MISS, Parameter, PathEmitter } from "./path-emitter.ts";
import type { PathTree } from "./path-tree.ts";

/** What a routine returns when it has done nothing. */
export const UNKNOWN_PATH: number = 0;
const NO_ROOM = -1;

/** A handler's known paths as one function. */
export interface Routine {
  /** Does to memory what the handler would, and returns its cycles. The rest of its report is in the core words. */
  run(frame: number, excReturn: number, room: number): number;
  /** The words that it may write, apart from the stack, as indexes into the memory buffer. */
  readonly writtenWords: readonly number[];
}

export function compileRoutine(platform: Platform, memory: Memory, paths: PathTree, script: DeviceScript): Routine {
  const code = new Code();
  const writer = new RoutineWriter(code, new PathEmitter(code, memory, script));
  code.open(Op.Block, MISS);
  writer.writePaths(paths.followers[0]);
  code.end();
  code.return(UNKNOWN_PATH);
  const functions = [{ name: "run", parameterCount: Parameter.Count, code }];
  const module = new WebAssembly.Module(encodeModule({ imports: [], functions, memoryPages: MEMORY_PAGES }));
  // A table keeps alive every module that imports it, so this one gets its own.
  const env = { memory: platform.memory, table: new WebAssembly.Table({ element: "anyfunc", initial: 0 }) };
  const run = new WebAssembly.Instance(module, { env }).exports.run as Routine["run"];
  return { run, writtenWords: [...writer.writtenWords] };
}

class RoutineWriter {
  readonly writtenWords = new Set<number>();

  constructor(
    private readonly code: Code,
    private readonly emitter: PathEmitter,
  ) {}

  /** Each follower is tried in turn. Control that falls out of one's code has missed. */
  writePaths(node: PathTree): void {
    const { code, emitter } = this;
    const instruction = node.instruction as Instruction;
    emitter.progress.cycles += instruction.cycles;
    emitter.progress.executed++;
    const outcome = instruction.execute(emitter) as Expression;
    const { progress } = emitter;
    if (!progress.possible) return;
    if (node.followers.length === 0) this.writeReturn(instruction, outcome);
    for (const [index, follower] of node.followers.entries()) {
      const { address } = follower.instruction as Instruction;
      const condition = this.goesTo(instruction, outcome, address);
      const isLast = index === node.followers.length - 1;
      if (isLast) emitter.require(condition);
      else code.if(condition);
      emitter.progress = isLast ? progress : { ...progress, slots: [...progress.slots] };
      if (instruction.flow === Flow.Branch && address === instruction.target) emitter.progress.cycles++;
      this.writePaths(follower);
      if (!isLast) code.end();
    }
  }

  private goesTo({ flow, target }: Instruction, outcome: Expression, address: number): Expression {
    if (flow === Flow.Next || flow === Flow.Goto) return 1;
    if (flow === Flow.Branch) return address === target ? outcome : this.emitter.not(outcome);
    return this.emitter.equal(outcome, address);
  }

  private writeReturn({ flow }: Instruction, target: Expression): void {
    const { code, emitter } = this;
    const { cycles, executed, output, stores } = emitter.progress;
    if (!emitter.isComplete || (flow !== Flow.Return && flow !== Flow.Jump)) return;
    emitter.require(emitter.equal(emitter.xor(target, 1), local(Parameter.ExcReturn)));
    code.returnIf(emitter.not(emitter.lessSigned(cycles, local(Parameter.Room))), NO_ROOM);
    emitter.commit();
    code.emit(storeWord(ROUTINE_EXECUTED, executed));
    if (output) {
      code.emit(storeWord(OUTPUT_VALUE, output.value));
      code.emit(storeWord(OUTPUT_CYCLE, output.cycle));
    }
    code.return(cycles);
    for (const { place } of stores) if (place >= 0) this.writtenWords.add(place >> 2);
  }
}
