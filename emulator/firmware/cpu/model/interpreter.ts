// The reference interpreter: it defines what the processor does. It runs one instruction at a time and, at the
// boundaries of `timing.ts`, rings alarms and takes interrupts. The shortcuts in `fast/` extend it, and must give the
// same registers, memory and cycles.
//
// A guest call is a call on the host too, and a handler runs on top of the code that it interrupts. Both are only
// guesses at where control will come back. All state is in the core words, so the host's stack can be dropped at any
// time: at the end of a run, at a context switch, and when it grows deep.

import { hex } from "../../../board/wording.ts";
import { NEVER } from "../../bus/event-queue.ts";
import { Flow } from "../isa/datapath.ts";
import { LR, PC, PRIMASK } from "../isa/registers.ts";
import { Mark } from "./code-marks.ts";
import { CYCLES_LEFT } from "./core-words.ts";
import { ProcessorFault } from "./fault.ts";
import { Interlude } from "./hooks.ts";
import type { MemoryPort } from "./microcode.ts";
import type { Parts } from "./parts.ts";
import type { Instruction } from "./program.ts";
import { step } from "./step.ts";
import { Boundary } from "./timing.ts";

/** How deeply guest calls nest on the host's stack before it is dropped. `depth` is how many more may. */
const MAX_DEPTH = 100;

/** How a stretch of code ended; PC says where. */
export enum Exit {
  Returned,
  /** The same guest function goes on, elsewhere. */
  Jumped,
  /** Drop the host's stack: the run is over, or the calls are too deep, or an exception returned somewhere else. */
  Unwind,
}

/** How far to interpret. A call counts as one instruction. */
export enum Extent {
  Instruction,
  /** To the end of a turn of a loop, a computed jump or a return. */
  Stretch,
}

/** What the code that asked for service is to do. */
export enum Served {
  /** Go on from the same PC. */
  Resume,
  Unwind,
}

/** Why a run ended: the board's own stop, a pause, or a breakpoint. */
export type Ending = "stop" | "limit" | "breakpoint";

export class Interpreter {
  protected port: MemoryPort;
  private ending: Ending | undefined = undefined;

  constructor(protected readonly parts: Parts) {
    this.port = parts.port;
  }

  run(): Ending {
    const { countdown } = this.parts;
    this.ending = undefined;
    if (countdown.state.owesService) {
      countdown.state.owesService = false;
      this.serve(MAX_DEPTH, Boundary.System);
    } else countdown.resume();
    while (this.ending === undefined) this.runFunction(MAX_DEPTH);
    return this.ending;
  }

  /** The shortcuts drop what they made from these bytes of flash. */
  forgetCode(_start: number, _end: number): void {}

  /** The devices or the memory's timing have changed, other than by the passing of time. */
  forgetDevices(): void {}

  /** Runs from PC until that function returns. */
  protected runFunction(depth: number): Exit {
    let exit = Exit.Jumped;
    while (exit === Exit.Jumped) exit = this.interpret(depth, Extent.Stretch);
    return exit;
  }

  protected interpret(depth: number, extent: Extent): Exit {
    const { parts, port } = this;
    const { core, program, exceptions, hooks } = parts;
    if (depth <= 0) return Exit.Unwind;
    if (exceptions.isReturning) {
      // The host's stack was dropped while the handler ran.
      this.leaveHandler();
      this.serve(depth, Boundary.System);
      return Exit.Unwind;
    }
    const { isStepping } = hooks;
    do {
      const instruction = this.fetch(isStepping);
      if (instruction === undefined) return Exit.Unwind;
      const { flow } = instruction;
      const hasJumped = step(instruction, core, port, parts);
      if (flow === Flow.System) {
        instruction.control(parts.system, core);
        if (this.finishSystem(depth, instruction.next) === Served.Unwind) return Exit.Unwind;
      } else if (flow === Flow.Next || flow === Flow.Branch || flow === Flow.Goto) {
        const boundary = program.boundaryAfter(instruction, hasJumped);
        if (this.cross(depth, boundary ?? Boundary.Instruction) === Served.Unwind) return Exit.Unwind;
        if (boundary === Boundary.Loop) return Exit.Jumped;
      } else {
        if (this.cross(depth, Boundary.Transfer) === Served.Unwind) return Exit.Unwind;
        if (flow !== Flow.Call) return flow === Flow.Return ? Exit.Returned : Exit.Jumped;
        if (this.runFunction(depth - 1) === Exit.Unwind) return Exit.Unwind;
        if (core[PC] !== instruction.next) return Exit.Jumped;
      }
    } while (extent === Extent.Stretch);
    return Exit.Jumped;
  }

  /** The instruction at PC, once the hooks have had their say; undefined if that ends the run. */
  protected fetch(isStepping: boolean): Instruction | undefined {
    const { core, program, hooks, countdown } = this.parts;
    const address = core[PC];
    const instruction = program.at(address);
    if (isStepping || (instruction && program.marks[instruction.index] & Mark.Hooked)) {
      this.ending = hooks.check(address, countdown.instructions);
      if (this.ending) return undefined;
    }
    if (instruction === undefined) {
      const problem = address & 1 ? "without the Thumb bit" : "to where there is no code";
      throw new ProcessorFault("jump", `it jumped ${problem} (LR is ${hex(core[LR])})`, address & ~1);
    }
    program.marks[instruction.index] |= Mark.Reached;
    hooks.monitor?.noteInstruction(address);
    if (instruction.flow !== Flow.Fault) return instruction;
    throw new ProcessorFault(
      "instruction",
      `it ran the undefined instruction ${hex(instruction.opcode >>> 16, 4)}`,
      address,
    );
  }

  /** Serves what is due after a system instruction, which is followed by the one at `next`. */
  protected finishSystem(depth: number, next: number): Served {
    const { core, countdown, nvic } = this.parts;
    if (countdown.isPlanned && nvic.ready === 0) return Served.Resume;
    return this.serve(depth, Boundary.System) === Served.Resume && core[PC] === next ? Served.Resume : Served.Unwind;
  }

  /** Rings the alarms and runs the handlers that are due. */
  protected serve(depth: number, boundary: Boundary): Served {
    const { core, countdown, exceptions, nvic } = this.parts;
    if (exceptions.isReturning) return Served.Resume;
    const resumeAt = core[PC];
    countdown.tally();
    for (let here = boundary; ; ) {
      if (countdown.isPausing) return this.end("limit", countdown.isDueAt(here));
      countdown.catchUp();
      if (countdown.isPausing) return this.end("limit", true);
      if (countdown.isStopping) {
        countdown.state.stopCycle = NEVER;
        return this.end("stop", true);
      }
      here = Boundary.System;
      if (nvic.ready) exceptions.state.sleeping = false;
      const takeable = nvic.takeable(core[PRIMASK]);
      if (takeable) {
        if (this.runHandler(nvic.mostUrgent(takeable), depth) === Served.Unwind) return Served.Unwind;
        continue;
      }
      countdown.plan();
      if (exceptions.state.sleeping) this.wait(core[CYCLES_LEFT], 0);
      else if (core[PC] !== resumeAt) return Served.Unwind;
      else if (boundary === Boundary.Loop && this.skipAhead()) here = boundary;
      else return Served.Resume;
    }
  }

  /** Called at the head of a loop with nothing due. Says whether time has moved on to another turn's end. */
  protected skipAhead(): boolean {
    return false;
  }

  /** Runs a handler on top of the code that it interrupts. */
  protected runHandler(exception: number, depth: number): Served {
    const { exceptions, countdown, hooks } = this.parts;
    hooks.onInterlude?.(Interlude.Enter, countdown.now);
    exceptions.enter(exception);
    countdown.plan();
    if (this.runFunction(depth - 1) === Exit.Unwind || !exceptions.isReturning) return Served.Unwind;
    this.leaveHandler();
    return Served.Resume;
  }

  /** Lets time pass, in sleep or in a loop that changes nothing. */
  protected wait(cycles: number, instructions: number): void {
    const { core, countdown, hooks } = this.parts;
    core[CYCLES_LEFT] -= cycles;
    countdown.countWait(cycles, instructions);
    hooks.onInterlude?.(Interlude.Waited, cycles);
  }

  private leaveHandler(): void {
    const { exceptions, countdown, hooks } = this.parts;
    exceptions.leave();
    hooks.onInterlude?.(Interlude.Leave, countdown.now);
  }

  private cross(depth: number, boundary: Boundary): Served {
    return this.parts.core[CYCLES_LEFT] <= -boundary ? this.serve(depth, boundary) : Served.Resume;
  }

  private end(ending: Ending, owesService: boolean): Served {
    this.ending = ending;
    this.parts.countdown.state.owesService = owesService;
    return Served.Unwind;
  }
}
