import { Flow } from "../../isa/datapath.ts";
import { PC, PRIMASK } from "../../isa/registers.ts";
import { EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import { excReturnOf, FRAME_BYTES, frameBelow } from "../../model/exception-frame.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { EXCEPTION_RETURN_CYCLES } from "../../model/timing.ts";
import { HANDLER_MISSES, HANDLER_OUTPUT, HANDLER_QUIET_EXECUTED } from "../layout.ts";
import { CORE, writeFrame } from "../runtime/frame.ts";
import type { Linker } from "../runtime/linker.ts";
import { addToWord, callHelper, Helper } from "../runtime/runtime.ts";
import { MISS } from "../runtime/straight-line.ts";
import { Code, type Expression, load, local, Op } from "../wasm/code.ts";
import { loadWord, offsetIn, RAM, storeWord } from "../wasm/expressions.ts";
import type { DeviceScript } from "./device-script.ts";
import { HandlerLocal, TraceEmitter } from "./trace-emitter.ts";
import type { TraceTree } from "./trace-tree.ts";

/** Set in PC by an exception return, or a jump that is about to fault. */
const NOT_CODE_BITS = 0xd000_0001 | 0;

/** What has been seen of a handler. */
export interface Observations {
  /** Where its vector lies in the memory buffer. */
  readonly vectorOffset: number;
  readonly traces: TraceTree;
  readonly script: DeviceScript;
}

/** Exception entry, a handler's known traces, and the return, as one function. */
export interface CompiledHandler {
  /** Does to memory what they would, and returns their cycles; or 0, having written no more than the frame. */
  run(room: number): number;
  /** The words that it may write, apart from the stack, as indexes into the memory buffer. */
  readonly writtenWords: readonly number[];
}

export function compileHandler(
  linker: Linker,
  parts: Parts,
  { vectorOffset, traces, script }: Observations,
): CompiledHandler {
  const code = new Code();
  const emitter = new TraceEmitter(code, parts, script);
  const writer = new HandlerWriter(code, emitter, parts);
  const [start] = traces.followers;
  writer.writeEntry();
  code.open(Op.Block, MISS);
  emitter.require(emitter.equal(load(4, vectorOffset), (start.instruction as Instruction).address + 1));
  writer.writeTraces(start);
  code.end();
  addToWord(code, HANDLER_MISSES, 1);
  code.return(0);
  return { run: linker.setHandler(code), writtenWords: [...writer.writtenWords] };
}

class HandlerWriter {
  readonly writtenWords = new Set<number>();

  constructor(
    private readonly code: Code,
    private readonly emitter: TraceEmitter,
    private readonly parts: Parts,
  ) {}

  /** What is unusual is left to `Exceptions.enter`. */
  writeEntry(): void {
    const { code, emitter: x } = this;
    const frame = local(HandlerLocal.Frame);
    code.set(HandlerLocal.Frame, frameBelow(x, CORE));
    code.set(HandlerLocal.ExcReturn, excReturnOf(x, CORE, false));
    // With no room at all the run may be over, and the interrupt not taken.
    code.returnIf(x.lessSigned(local(HandlerLocal.Room), 1), 0);
    code.returnIf(x.or(loadWord(PRIMASK), x.and(loadWord(PC), NOT_CODE_BITS)), 0);
    code.returnIf(
      x.or(x.lessUnsigned(frame, loadWord(STACK_MARK)), x.lessUnsigned(RAM.start + RAM.bytes - FRAME_BYTES, frame)),
      0,
    );
    writeFrame(code, offsetIn(RAM, frame));
  }

  /** Each follower is tried in turn. Control that falls out of one's code has missed. */
  writeTraces(node: TraceTree): void {
    const { code, emitter } = this;
    const instruction = node.instruction as Instruction;
    const outcome = emitter.execute(instruction);
    const { progress } = emitter;
    if (!progress.possible) return;
    if (node.followers.length === 0) this.writeReturn(instruction, outcome);
    for (const [index, follower] of node.followers.entries()) {
      const { address } = follower.instruction as Instruction;
      const condition = emitter.goesTo(instruction, outcome, address);
      const isLast = index === node.followers.length - 1;
      if (isLast) emitter.require(condition);
      else code.if(condition);
      emitter.progress = isLast ? progress : { ...progress, slots: [...progress.slots] };
      const hasJumped =
        instruction.flow !== Flow.Next && (instruction.flow !== Flow.Branch || address === instruction.target);
      emitter.spend(this.parts.program.cyclesAfter(instruction, hasJumped));
      this.writeTraces(follower);
      if (!isLast) code.end();
    }
  }

  private writeReturn(instruction: Instruction, target: Expression): void {
    const { code, emitter } = this;
    const { flow } = instruction;
    emitter.spend(this.parts.program.cyclesAfter(instruction, true));
    emitter.spend(EXCEPTION_RETURN_CYCLES);
    const { executed, output, stores, cycles } = emitter.progress;
    if (!emitter.isComplete || (flow !== Flow.Return && flow !== Flow.Jump)) return;
    emitter.require(emitter.equal(emitter.xor(target, 1), local(HandlerLocal.ExcReturn)));
    code.returnIf(emitter.not(emitter.lessSigned(cycles, local(HandlerLocal.Room))), 0);
    emitter.commit();
    addToWord(code, EXECUTED, executed);
    code.emit(storeWord(HANDLER_QUIET_EXECUTED, stores.some(({ place }) => place >= 0) ? 0 : executed));
    if (output) {
      code.if(emitter.xor(loadWord(HANDLER_OUTPUT), output.value));
      code.emit(storeWord(HANDLER_OUTPUT, output.value));
      code.set(HandlerLocal.Room, callHelper(Helper.WriteOutput, output.value, output.cycle));
      code.end();
    }
    code.return(cycles);
    for (const { place } of stores) if (place >= 0) this.writtenWords.add(place >> 2);
  }
}
