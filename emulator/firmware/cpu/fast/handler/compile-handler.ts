import { Flow } from "../../isa/datapath.ts";
import { PC, PRIMASK } from "../../isa/registers.ts";
import { EXECUTED, STACK_MARK } from "../../model/core-words.ts";
import { excReturnOf, FRAME_BYTES, frameBelow } from "../../model/exception-frame.ts";
import type { Parts } from "../../model/parts.ts";
import type { Instruction } from "../../model/program.ts";
import { EXCEPTION_RETURN_CYCLES } from "../../model/timing.ts";
import { HANDLER_MISSES, HANDLER_QUIET_EXECUTED } from "../layout.ts";
import { CORE, writeFrame } from "../runtime/frame.ts";
import type { Linker } from "../runtime/linker.ts";
import { addToWord, callHelper, Helper } from "../runtime/runtime.ts";
import { MISS } from "../runtime/straight-line.ts";
import { Code, type Expression, load, local, Op } from "../wasm/code.ts";
import { loadWord, offsetIn, RAM, storeWord } from "../wasm/expressions.ts";
import type { DeviceScript } from "./device-script.ts";
import { HandlerLocal, TraceEmitter } from "./trace-emitter.ts";
import type { TraceNode } from "./trace-tree.ts";

/** Set in PC by an exception return, or a jump that is about to fault. */
const NOT_CODE_BITS = 0xd000_0001 | 0;

/** What has been seen of a handler. */
export interface Observations {
  /** Where its vector lies in the memory buffer. */
  readonly vectorOffset: number;
  readonly traces: readonly TraceNode[];
  readonly script: DeviceScript;
}

/**
 * Exception entry, a handler's known traces, and the return, as one function. It does to memory what they would, and
 * returns their cycles; or 0, having written no more than the frame.
 */
export type CompiledHandler = (room: number) => number;

export function compileHandler(
  linker: Linker,
  parts: Parts,
  { vectorOffset, traces, script }: Observations,
): CompiledHandler {
  const code = new Code();
  const emitter = new TraceEmitter(code, parts, script);
  const writer = new HandlerWriter(code, emitter, parts);
  writer.writeEntry();
  code.open(Op.Block, MISS);
  writer.writeEach(traces, ({ address }) => emitter.require(emitter.equal(load(4, vectorOffset), address + 1)));
  code.end();
  addToWord(code, HANDLER_MISSES, 1);
  code.return(0);
  return linker.setHandler(code);
}

class HandlerWriter {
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

  /** Tries each in turn, until one gets to its end. `writeArrival` guards that control goes to its instruction. */
  writeEach(nodes: readonly TraceNode[], writeArrival: (instruction: Instruction) => void): void {
    const { code, emitter } = this;
    const { progress } = emitter;
    for (const node of nodes) {
      const isLast = node === nodes.at(-1);
      if (!isLast) code.open(Op.Block, MISS);
      emitter.progress = isLast ? progress : { ...progress, slots: [...progress.slots] };
      writeArrival(node.instruction);
      this.writeTraces(node);
      if (!isLast) code.end();
    }
  }

  private writeTraces({ instruction, followers }: TraceNode): void {
    const { emitter } = this;
    const { flow, target } = instruction;
    const outcome = emitter.execute(instruction);
    if (!emitter.progress.possible) return;
    if (followers.length === 0) this.writeReturn(instruction, outcome);
    this.writeEach(followers, ({ address }) => {
      emitter.require(emitter.goesTo(instruction, outcome, address));
      const hasJumped = flow !== Flow.Next && (flow !== Flow.Branch || address === target);
      emitter.spend(this.parts.program.cyclesAfter(instruction, hasJumped));
    });
  }

  private writeReturn(instruction: Instruction, target: Expression): void {
    const { code, emitter } = this;
    const { flow } = instruction;
    emitter.spend(this.parts.program.cyclesAfter(instruction, true));
    emitter.spend(EXCEPTION_RETURN_CYCLES);
    const { executed, output, cycles } = emitter.progress;
    if (!emitter.isComplete || (flow !== Flow.Return && flow !== Flow.Jump)) return;
    emitter.require(emitter.equal(emitter.xor(target, 1), local(HandlerLocal.ExcReturn)));
    code.returnIf(emitter.not(emitter.lessSigned(cycles, local(HandlerLocal.Room))), 0);
    emitter.commit();
    addToWord(code, EXECUTED, executed);
    code.emit(storeWord(HANDLER_QUIET_EXECUTED, emitter.storesOnlyToStack ? executed : 0));
    if (output) {
      const { address, size, place, value, cycle } = output;
      code.if(emitter.xor(load(size, place), value));
      code.emit(storeWord(HANDLER_QUIET_EXECUTED, 0));
      code.set(HandlerLocal.Room, callHelper(Helper.WriteOutput, address, value, size, cycle));
      code.end();
    }
    code.return(cycles);
  }
}
