import { Flow, isTransfer } from "../isa/datapath.ts";
import { PC } from "../isa/registers.ts";
import { CYCLES_LEFT, EXECUTED, OUTCOME } from "./core-words.ts";
import { type MemoryPort, runSteps } from "./microcode.ts";
import type { Parts } from "./parts.ts";
import type { Instruction } from "./program.ts";

/** Executes one instruction, short of its `control`, and moves PC on. Returns whether it went anywhere but onwards. */
export function step(
  instruction: Instruction,
  core: Int32Array,
  port: MemoryPort,
  { timing, program }: Pick<Parts, "timing" | "program">,
): boolean {
  const { flow, microcode } = instruction;
  core[CYCLES_LEFT] -= microcode.baseCycles;
  core[EXECUTED]++;
  runSteps(microcode.steps, core, port, timing);
  const outcome = core[OUTCOME];
  const hasJumped = isTransfer(flow) || flow === Flow.Goto || (flow === Flow.Branch && outcome === 1);
  core[CYCLES_LEFT] -= program.cyclesAfter(instruction, hasJumped);
  if (!hasJumped) core[PC] = instruction.next;
  else core[PC] = isTransfer(flow) ? outcome : instruction.target;
  return hasJumped;
}
