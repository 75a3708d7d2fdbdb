import { RoutineInterrupt } from "../fast/handler/timer-handler.ts";
import { Translator } from "../fast/regions/translator.ts";
import { Linker, type Platform } from "../fast/runtime/linker.ts";
import type { Host } from "../fast/runtime/runtime.ts";
import { WaitLoops } from "../fast/waits/wait-loops.ts";
import type { Instruction, System } from "../isa/datapath.ts";
import { CYCLES_LEFT, PC, PRIMASK } from "./core-words.ts";
import { Interpreter } from "./interpreter.ts";
import type { Parts } from "./parts.ts";
import { Boundary, Exit, type Runner } from "./runner.ts";

/** How deeply guest calls nest on the host's stack before it is dropped. */
const MAX_DEPTH = 100;

/** The ways to go faster that are open. None changes a result. */
export interface Shortcuts {
  readonly skipWaits: boolean;
  /** Present where code may be generated. */
  readonly platform: Platform | undefined;
  readonly breakEvenRuns: number;
}

/** Runs code by the fastest means at hand, and serves alarms and interrupts at the boundaries where it is asked to. */
export class Dispatcher implements Runner {
  private readonly interpreter: Interpreter;
  private readonly linker?: Linker;
  private readonly translator?: Translator;
  private readonly routine?: RoutineInterrupt;
  private readonly waitLoops?: WaitLoops;
  private running = false;

  constructor(
    private readonly parts: Parts,
    system: System,
    { skipWaits, platform, breakEvenRuns }: Shortcuts,
  ) {
    this.interpreter = new Interpreter(parts, this, system);
    this.linker = platform && new Linker(platform, this.createHost());
    this.translator = this.linker && new Translator(parts, this.linker, breakEvenRuns);
    this.routine = this.linker && new RoutineInterrupt(parts, this.linker);
    parts.timeline.standIn = this.routine;
    this.waitLoops = skipWaits ? new WaitLoops(parts) : undefined;
  }

  /** Runs to the first boundary at or after the timeline's limit. */
  run(): void {
    this.running = true;
    this.serve(MAX_DEPTH, Boundary.Transfer);
    while (this.running) this.runFunction(MAX_DEPTH);
  }

  forgetFlash(start: number, end: number): void {
    this.parts.program.forgetLoops();
    this.waitLoops?.forget();
    this.routine?.forgetCode();
    this.translator?.invalidate(start, end);
  }

  /** Call when the devices have been reset or restored. */
  forgetDevices(): void {
    this.routine?.forgetDevices();
  }

  runFunction(depth: number): Exit {
    if (this.linker && !this.interpreter.path) return this.linker.runFunction(depth);
    let exit = Exit.Jumped;
    while (exit === Exit.Jumped) exit = this.interpret(depth);
    return exit;
  }

  serve(depth: number, boundary: Boundary): boolean {
    const { core, timeline, exceptions, nvic } = this.parts;
    if (exceptions.isReturning) return false;
    const resumeAt = core[PC];
    timeline.tally();
    this.routine?.takeDue(undefined);
    for (;;) {
      timeline.catchUp();
      if (timeline.isOver) {
        this.running = false;
        return true;
      }
      if (nvic.ready) exceptions.state.sleeping = false;
      const takeable = nvic.takeable(core[PRIMASK]);
      if (takeable) {
        if (this.runHandler(nvic.mostUrgent(takeable), depth)) continue;
        return true;
      }
      timeline.plan();
      if (exceptions.state.sleeping) timeline.wait(core[CYCLES_LEFT], 0);
      else if (core[PC] !== resumeAt) return true;
      else {
        const wait = boundary === Boundary.Loop ? this.waitLoops?.skip() : undefined;
        if (wait === undefined) return false;
        this.routine?.takeDue(wait);
      }
    }
  }

  /** Runs a handler on top of the code that it interrupts. Returns false if the host's stack must be dropped. */
  private runHandler(exception: number, depth: number): boolean {
    const { exceptions, timeline } = this.parts;
    const { interpreter } = this;
    const watcher = exception === this.routine?.exception ? this.routine : undefined;
    if (watcher?.takePending()) return true;
    exceptions.enter(exception);
    timeline.plan();
    // This also drops the path of any handler that this one interrupts, which would be of no use.
    interpreter.path = watcher?.beginWatching();
    const returned = this.runFunction(depth - 1) !== Exit.Unwind && exceptions.isReturning;
    watcher?.endWatching(returned, interpreter.path);
    interpreter.path = undefined;
    if (returned) exceptions.leave();
    return returned;
  }

  /** A return from an exception gets here only if the host's stack was dropped while its handler ran. */
  private interpret(depth: number): Exit {
    const { exceptions, timeline } = this.parts;
    if (depth <= 0) return Exit.Unwind;
    if (exceptions.isReturning) {
      exceptions.leave();
      timeline.spoilPlan();
      this.serve(depth, Boundary.Transfer);
      return Exit.Unwind;
    }
    return this.interpreter.run(depth);
  }

  private createHost(): Host {
    const { port, program } = this.parts;
    return {
      serve: (depth, boundary) => this.serve(depth, boundary),
      control: (depth, address) => this.interpreter.control(program.at(address) as Instruction, depth),
      load: (address, size) => port.loadDevice(address, size),
      store: (address, value, size) => port.storeDevice(address, value, size),
      stackOutsideRam: (address) => port.stackOutsideRam(address),
      writeOutput: (value, cycles) => this.routine?.writeOutput(value, cycles),
      interpret: (depth) => this.interpret(depth),
      closesLoop: (address) => program.closesLoop(program.at(address) as Instruction),
      warm: (entry) => this.translator?.warm(entry) ?? false,
    };
  }
}
