import type { Clock } from "../../board/clock.ts";
import { Bus, type InterruptLine } from "../bus.ts";
import { EventQueue } from "../event-queue.ts";
import { FLASH_BYTES, MEMORY_BYTES, Memory } from "../memory.ts";
import { restoreStates, type Stateful, saveStates } from "../saved-state.ts";
import { BusPort } from "./bus-port.ts";
import { CORE_WORD_COUNT, CYCLES_LEFT, PC, PRIMASK } from "./core-words.ts";
import type { Instruction, System } from "./datapath.ts";
import { Evaluator } from "./evaluator.ts";
import { Exceptions } from "./exceptions.ts";
import { ProcessorFault } from "./fault.ts";
import { Interpreter } from "./interpreter.ts";
import { Nvic, SVCALL, SYSTICK } from "./nvic.ts";
import { Program } from "./program.ts";
import { Exit, type Runner } from "./runner.ts";
import { SYSTEM_CONTROL_BASE, SYSTEM_CONTROL_BYTES, SystemControl } from "./system-control.ts";
import { SysTick } from "./systick.ts";
import { Timeline } from "./timeline.ts";
import type { Host } from "./translator/runtime.ts";
import { createPlatform, Translator } from "./translator/translator.ts";
import { WaitLoops } from "./wait-loops.ts";

/** How deeply guest calls nest on the host's stack before it is dropped. */
const MAX_DEPTH = 100;

export interface ProcessorOptions {
  /** No translation and no idle skipping. The results are the same. */
  interpret?: boolean;
  /** Called for `bkpt comment`, with PC at the next instruction. Unless it returns true, that is a hard fault. */
  onBreakpoint?(comment: number): boolean;
  /** The program has asked for a system reset, and the run is about to stop. */
  onResetRequest?(): void;
}

/** A Cortex-M0+ with its memory, and the bus and event queue that its devices share. */
export class Processor implements Runner, System {
  readonly memory: Memory;
  readonly bus: Bus;
  readonly events: EventQueue;
  /** r0 to r15, and the rest of `core-words.ts`. Current between runs and at a breakpoint. */
  readonly registers: Int32Array;
  private readonly nvic = new Nvic();
  private readonly exceptions: Exceptions;
  private readonly sysTick: SysTick;
  private readonly timeline: Timeline;
  private readonly program: Program;
  private readonly interpreter: Interpreter;
  private readonly translator?: Translator;
  private readonly waitLoops?: WaitLoops;
  private readonly parts: Stateful[];
  private running = false;
  private stopped = false;

  constructor(
    clock: Clock,
    private readonly options: ProcessorOptions = {},
  ) {
    const { nvic } = this;
    const platform = options.interpret ? undefined : createPlatform();
    const buffer = platform?.memory.buffer ?? new ArrayBuffer(MEMORY_BYTES);
    const core = new Int32Array(buffer, 0, CORE_WORD_COUNT);
    this.registers = core;
    this.memory = new Memory(buffer, (start, end) => this.forgetFlash(start, end));
    this.bus = new Bus(this.memory);
    this.events = new EventQueue(clock);
    this.exceptions = new Exceptions(core, this.memory, nvic);
    this.sysTick = new SysTick(this.events, () => nvic.setPending(SYSTICK));
    this.timeline = new Timeline(core, this.events, nvic);
    this.program = new Program(this.memory);
    const port = new BusPort(core, this.bus, this.timeline);
    this.interpreter = new Interpreter(core, this.program, new Evaluator(core, port), this);
    this.translator = platform && new Translator(platform, this.memory, this.program, this.hostFor(port));
    this.waitLoops = options.interpret ? undefined : new WaitLoops(core, this.program, this.bus, this.timeline);
    const device = new SystemControl(nvic, this.exceptions, this.sysTick, () => this.requestReset());
    this.bus.map({ base: SYSTEM_CONTROL_BASE, bytes: SYSTEM_CONTROL_BYTES, device });
    this.parts = [{ state: core }, clock, this.memory, this.events, nvic, this.exceptions, this.sysTick, this.timeline];
  }

  /** Instructions executed so far, skipped ones included. */
  get instructions(): number {
    return this.timeline.instructions;
  }

  /** Cycles spent asleep or in skipped wait loops so far. */
  get idleCycles(): number {
    return this.timeline.state.idleCycles;
  }

  interruptLine(irq: number): InterruptLine {
    return this.nvic.line(irq);
  }

  /** Starts from the vector table at this address. Memory and time carry on. Call it between runs. */
  reset(vectorTable: number): void {
    this.sysTick.reset();
    this.nvic.reset();
    this.exceptions.reset(vectorTable);
  }

  /** Runs until `stop`, or to the first boundary at or after `cycle`. A hard fault throws `ProcessorFault`. */
  runUntil(cycle: number): void {
    this.stopped = false;
    while (!this.stopped && this.timeline.now < cycle) {
      this.timeline.limit = cycle;
      this.running = true;
      this.serve(MAX_DEPTH, false);
      while (this.running) this.runFunction(MAX_DEPTH);
    }
  }

  /** Ends the run at the next boundary: a call, a return, a system instruction or the closing of a loop. */
  stop(): void {
    this.stopped = true;
    this.timeline.limit = 0;
  }

  save(): object[] {
    return saveStates(this.parts);
  }

  restore(saved: readonly object[]): void {
    const flashBefore = this.memory.state.flash.slice();
    restoreStates(this.parts, saved);
    if (this.memory.state.flash.some((byte, address) => byte !== flashBefore[address]))
      this.forgetFlash(0, FLASH_BYTES);
  }

  runFunction(depth: number): Exit {
    if (this.translator) return this.translator.runFunction(depth);
    let exit = Exit.Jumped;
    while (exit === Exit.Jumped) exit = this.interpret(depth);
    return exit;
  }

  serve(depth: number, closingLoop: boolean): boolean {
    const { registers, timeline, exceptions, nvic } = this;
    if (exceptions.isReturning) return false;
    const resumeAt = registers[PC];
    timeline.tally();
    for (;;) {
      timeline.catchUp();
      if (timeline.now >= timeline.limit) {
        this.running = false;
        return true;
      }
      if (nvic.ready) exceptions.state.sleeping = false;
      const takeable = nvic.takeable(registers[PRIMASK]);
      if (takeable) {
        exceptions.enter(nvic.mostUrgent(takeable));
        timeline.plan();
        if (this.runFunction(depth - 1) === Exit.Unwind || !exceptions.isReturning) return true;
        exceptions.leave();
        continue;
      }
      timeline.plan();
      if (exceptions.state.sleeping) timeline.idle(registers[CYCLES_LEFT], 0);
      else if (registers[PC] !== resumeAt) return true;
      else if (!closingLoop || !this.waitLoops?.skip()) return false;
    }
  }

  readSpecial(register: number): number {
    return this.exceptions.readSpecial(register);
  }

  writeSpecial(register: number, value: number): void {
    this.exceptions.writeSpecial(register, value);
  }

  supervisorCall(address: number): void {
    this.nvic.setPending(SVCALL);
    if (this.nvic.takeable(this.registers[PRIMASK]) & SVCALL) return;
    throw new ProcessorFault("a supervisor call where its exception cannot be taken", address);
  }

  breakpoint(comment: number, address: number): void {
    this.timeline.catchUp();
    if (!this.options.onBreakpoint?.(comment)) throw new ProcessorFault("a breakpoint instruction", address);
  }

  sleep(): void {
    this.exceptions.state.sleeping = true;
  }

  private interpret(depth: number): Exit {
    if (depth <= 0) return Exit.Unwind;
    if (this.exceptions.isReturning) {
      this.exceptions.leave();
      this.serve(depth, false);
      return Exit.Unwind;
    }
    const entry = this.registers[PC];
    const exit = this.interpreter.run(depth);
    this.translator?.warm(entry, this.interpreter.lastRunLength);
    return exit;
  }

  private hostFor(port: BusPort): Host {
    return {
      serve: (depth, closingLoop) => this.serve(depth, closingLoop === 1),
      control: (depth, address) => this.interpreter.control(this.program.at(address) as Instruction, depth),
      load: (address, size) => port.loadDevice(address, size),
      store: (address, value, size) => port.storeDevice(address, value, size),
      stackOutsideRam: (address) => port.stackOutsideRam(address),
      interpret: (depth) => this.interpret(depth),
    };
  }

  private forgetFlash(start: number, end: number): void {
    this.program.forgetLoops();
    this.waitLoops?.forget();
    this.translator?.invalidate(start, end);
    // Code that was translated from the old contents may be running: leave it at the next boundary.
    this.timeline.limit = 0;
  }

  private requestReset(): void {
    this.stop();
    this.options.onResetRequest?.();
  }
}
