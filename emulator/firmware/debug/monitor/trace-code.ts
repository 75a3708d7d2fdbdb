import { TOOL_OFFSET } from "../../cpu/fast/layout.ts";
import { Local } from "../../cpu/fast/runtime/emitter.ts";
import type { InstructionStart } from "../../cpu/fast/runtime/instrumentation.ts";
import { type Expression, load, local, store } from "../../cpu/fast/wasm/code.ts";
import { FLASH, isIn, loadWord } from "../../cpu/fast/wasm/expressions.ts";
import { ZERO_CYCLE } from "../../cpu/model/core-words.ts";
import { TRACE_WORDS, type Trace, TraceWord } from "./trace.ts";

const [LAST_ZONE, END] = [TraceWord.Zone, TraceWord.End].map((word) => TOOL_OFFSET + 4 * word);

/** As `Trace.noteInstruction`. Only that can empty a full log, so the instruction is then left to it. */
export function writeTraceEntry(trace: Trace, start: InstructionStart): void {
  const { code, emitter: x, address, previous } = start;
  const zone = zoneOf(trace, start);
  if (previous !== undefined && trace.zoneAt(previous) === zone) return;
  const end = local(Local.Scratch);
  code.if(x.xor(load(4, LAST_ZONE), zone));
  code.set(Local.Scratch, load(4, END));
  start.leaveIf(x.equal(end, TRACE_WORDS));
  code.emit(store(4, LAST_ZONE, zone));
  code.emit(store(4, END, x.add(end, 2)));
  for (const [index, value] of [address, x.subtract(loadWord(ZERO_CYCLE), x.cyclesLeft)].entries()) {
    code.emit(store(4, x.add(x.multiply(end, 4), TOOL_OFFSET + 4 * index), value));
  }
  code.end();
}

function zoneOf(trace: Trace, { emitter: x, address }: InstructionStart): Expression {
  if (typeof address === "number") return trace.zoneAt(address);
  const isInFlash = isIn(FLASH, address, 1);
  return x.multiply(isInFlash, load(2, x.add(x.multiply(isInFlash, address), TOOL_OFFSET + 4 * TRACE_WORDS)));
}
