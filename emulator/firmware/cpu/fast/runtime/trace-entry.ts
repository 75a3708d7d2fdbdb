import { ZERO_CYCLE } from "../../model/core-words.ts";
import { TRACE_WORDS, TraceWord } from "../../model/trace.ts";
import { TRACE_OFFSET } from "../layout.ts";
import { type Code, type Expression, load, local, store } from "../wasm/code.ts";
import { loadWord } from "../wasm/expressions.ts";
import { type Emitter, Local } from "./emitter.ts";

const [LAST_ZONE, END] = [TraceWord.Zone, TraceWord.End].map((word) => TRACE_OFFSET + 4 * word);

/** As `Trace.noteInstruction`. Only that can empty a full log, so `leaveIf` must hand the instruction over to it. */
export function writeTraceEntry(
  code: Code,
  x: Emitter,
  address: Expression,
  zone: Expression,
  leaveIf: (isFull: Expression) => void,
): void {
  const end = local(Local.Scratch);
  code.if(x.xor(load(4, LAST_ZONE), zone));
  code.set(Local.Scratch, load(4, END));
  leaveIf(x.equal(end, TRACE_WORDS));
  code.emit(store(4, LAST_ZONE, zone));
  code.emit(store(4, END, x.add(end, 2)));
  for (const [index, value] of [address, x.subtract(loadWord(ZERO_CYCLE), x.cyclesLeft)].entries()) {
    code.emit(store(4, x.add(x.multiply(end, 4), TRACE_OFFSET + 4 * index), value));
  }
  code.end();
}
