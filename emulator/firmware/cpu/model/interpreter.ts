import { Flow, type Instruction, isTransfer, type System } from "../isa/datapath.ts";
import { CYCLES_LEFT, EXECUTED, LR, OUTCOME, PC } from "./core-words.ts";
import { PATIENCE_CYCLES } from "./countdown.ts";
import { hex, ProcessorFault } from "./fault.ts";
import { type Port, runSteps } from "./microcode.ts";
import type { Parts } from "./parts.ts";
import { Boundary, Exit, type Runner } from "./runner.ts";

const MAX_PATH_LENGTH = 600;

/** Executes one instruction, short of its `control`, and moves PC on. Returns whether a branch was taken. */
export function step(instruction: Instruction, core: Int32Array, port: Port): boolean {
  const { flow, meaning } = instruction;
  core[CYCLES_LEFT] -= meaning.cycles;
  core[EXECUTED]++;
  runSteps(meaning.steps, core, port);
  const outcome = core[OUTCOME];
  if (flow === Flow.Goto || (flow === Flow.Branch && outcome === 1)) {
    if (flow === Flow.Branch) core[CYCLES_LEFT]--;
    core[PC] = instruction.target;
    return true;
  }
  core[PC] = isTransfer(flow) ? outcome : instruction.next;
  return false;
}

/** Runs code one instruction at a time. Translated code must behave exactly as this does. */
export class Interpreter {
  /** While there is one, the instructions that run are added to it. It is dropped if it grows long. */
  path: Instruction[] | undefined = undefined;

  constructor(
    private readonly parts: Parts,
    private readonly runner: Runner,
    private readonly system: System,
  ) {}

  /** Runs from PC to the end of a turn of a loop, a computed jump or a return. */
  run(depth: number): Exit {
    const { runner } = this;
    const { core, program, port } = this.parts;
    for (;;) {
      const instruction = program.at(core[PC]);
      if (instruction === undefined || instruction.flow === Flow.Fault) throw this.fetchFault(instruction);
      const { flow } = instruction;
      if (this.path?.push(instruction) === MAX_PATH_LENGTH) this.path = undefined;
      if (step(instruction, core, port)) {
        if (!program.closesLoop(instruction)) continue;
        return core[CYCLES_LEFT] <= 0 && runner.serve(depth, Boundary.Loop) ? Exit.Unwind : Exit.Jumped;
      }
      if (flow === Flow.Next || flow === Flow.Branch) continue;
      if (flow === Flow.System) {
        if (this.control(instruction, depth)) return Exit.Unwind;
        continue;
      }
      if (core[CYCLES_LEFT] <= -PATIENCE_CYCLES && runner.serve(depth, Boundary.Transfer)) return Exit.Unwind;
      if (flow !== Flow.Call) return flow === Flow.Return ? Exit.Returned : Exit.Jumped;
      if (runner.runFunction(depth - 1) === Exit.Unwind) return Exit.Unwind;
      if (core[PC] !== instruction.next) return Exit.Jumped;
    }
  }

  /** Finishes a system instruction, once PC has moved past it. Returns as `serve` does. */
  control(instruction: Instruction, depth: number): boolean {
    instruction.control(this.system, this.parts.core);
    if (this.parts.timeline.isCalm) return false;
    return this.runner.serve(depth, Boundary.Transfer) || this.parts.core[PC] !== instruction.next;
  }

  private fetchFault(instruction: Instruction | undefined): ProcessorFault {
    const address = this.parts.core[PC];
    if (instruction) return new ProcessorFault(`undefined instruction ${hex(instruction.opcode >>> 16, 4)}`, address);
    const problem = address & 1 ? "without the Thumb bit" : "to where there is no code";
    return new ProcessorFault(`a jump ${problem} (LR is ${hex(this.parts.core[LR])})`, address & ~1);
  }
}
