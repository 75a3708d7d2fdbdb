import { type Memory, RAM_BYTES, RAM_OFFSET, RAM_START } from "../../../bus/memory.ts";
import { Flow, type Instruction } from "../../isa/datapath.ts";
import {
  C,
  EXCEPTION_NUMBER,
  EXECUTED,
  LR,
  N,
  OUTPUT_VALUE,
  PC,
  PRIMASK,
  QUIET_EXECUTED,
  ROUTINE_MISSES,
  SP,
  V,
  Z,
} from "../../model/core-words.ts";
import { FRAME_WORDS, RETURN_CYCLES, TO_HANDLER, TO_THREAD, XPSR_PADDED, XPSR_THUMB } from "../../model/exceptions.ts";
import type { Linker } from "../runtime/linker.ts";
import { addToWord, callHelper, Helper } from "../runtime/runtime.ts";
import { Code, type Expression, load, local, Op, store } from "../wasm/code.ts";
import { loadWord, storeWord } from "../wasm/expressions.ts";
import type { DeviceScript } from "./device-script.ts";
import { Local, MISS, PathEmitter } from "./trace-emitter.ts";
import type { PathTree } from "./trace-tree.ts";

/** Set in PC by an exception return, or a jump that is about to fault. */
const NOT_CODE_BITS = 0xd000_0001 | 0;

/** What has been seen of a handler. */
export interface Observations {
  /** Where its vector lies in the memory buffer. */
  readonly vectorOffset: number;
  readonly paths: PathTree;
  readonly script: DeviceScript;
}

/** Exception entry, a handler's known paths, and the return, as one function. */
export interface Routine {
  /** Does to memory what they would, and returns their cycles; or 0, having written no more than the frame. */
  run(room: number): number;
  /** The words that it may write, apart from the stack, as indexes into the memory buffer. */
  readonly writtenWords: readonly number[];
}

export function compileRoutine(linker: Linker, memory: Memory, { vectorOffset, paths, script }: Observations): Routine {
  const code = new Code();
  const emitter = new PathEmitter(code, memory, script);
  const writer = new RoutineWriter(code, emitter);
  const [start] = paths.followers;
  writer.writeEntry();
  code.open(Op.Block, MISS);
  emitter.require(emitter.equal(load(4, vectorOffset), (start.instruction as Instruction).address + 1));
  writer.writePaths(start);
  code.end();
  addToWord(code, ROUTINE_MISSES, 1);
  code.return(0);
  return { run: linker.setRoutine(code), writtenWords: [...writer.writtenWords] };
}

class RoutineWriter {
  readonly writtenWords = new Set<number>();

  constructor(
    private readonly code: Code,
    private readonly emitter: PathEmitter,
  ) {}

  /** Writes the frame that `Exceptions.enter` would. What is unusual is left to that. */
  writeEntry(): void {
    const { code, emitter: x } = this;
    const [pc, sp, number] = [PC, SP, EXCEPTION_NUMBER].map(loadWord);
    const inRam = x.xor(local(Local.Frame), RAM_START);
    code.set(Local.Frame, x.and(x.subtract(sp, 4 * FRAME_WORDS), ~7));
    code.set(Local.ExcReturn, x.select(number, TO_HANDLER, TO_THREAD));
    // With no room at all the run may be over, and the interrupt not taken.
    code.returnIf(x.lessSigned(local(Local.Room), 1), 0);
    code.returnIf(x.or(loadWord(PRIMASK), x.and(pc, NOT_CODE_BITS)), 0);
    code.returnIf(x.lessUnsigned(RAM_BYTES - 4 * FRAME_WORDS, inRam), 0);
    const flags = [N, Z, C, V].map((flag, index) => x.shiftLeft(loadWord(flag), 31 - index));
    const padding = x.select(x.and(sp, 4), XPSR_PADDED, 0);
    const xpsr = [...flags, padding, number].reduce((bits, more) => x.or(bits, more), XPSR_THUMB);
    for (const [index, value] of [...[0, 1, 2, 3, 12, LR].map(loadWord), pc, xpsr].entries()) {
      code.emit(store(4, x.add(inRam, RAM_OFFSET + 4 * index), value));
    }
  }

  /** Each follower is tried in turn. Control that falls out of one's code has missed. */
  writePaths(node: PathTree): void {
    const { code, emitter } = this;
    const instruction = node.instruction as Instruction;
    emitter.progress.cycles += instruction.meaning.cycles;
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
    const { executed, output, stores } = emitter.progress;
    const cycles = emitter.progress.cycles + RETURN_CYCLES;
    if (!emitter.isComplete || (flow !== Flow.Return && flow !== Flow.Jump)) return;
    emitter.require(emitter.equal(emitter.xor(target, 1), local(Local.ExcReturn)));
    code.returnIf(emitter.not(emitter.lessSigned(cycles, local(Local.Room))), 0);
    emitter.commit();
    addToWord(code, EXECUTED, executed);
    code.emit(storeWord(QUIET_EXECUTED, stores.some(({ place }) => place >= 0) ? 0 : executed));
    if (output) {
      code.if(emitter.xor(loadWord(OUTPUT_VALUE), output.value));
      code.emit(storeWord(OUTPUT_VALUE, output.value));
      code.set(Local.Room, callHelper(Helper.WriteOutput, output.value, output.cycle));
      code.end();
    }
    code.return(cycles);
    for (const { place } of stores) if (place >= 0) this.writtenWords.add(place >> 2);
  }
}
