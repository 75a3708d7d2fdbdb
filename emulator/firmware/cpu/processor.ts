import type { Clock } from "../../board/clock.ts";
import { Bus, type InterruptLine } from "../bus/bus.ts";
import { EventQueue } from "../bus/event-queue.ts";
import { MEMORY_BYTES, Memory } from "../bus/memory.ts";
import { restoreStates, type Stateful, saveStates } from "../bus/saved-state.ts";
import { BREAK_EVEN_RUNS } from "./fast/regions/translator.ts";
import { createPlatform } from "./fast/runtime/linker.ts";
import { BusPort } from "./model/bus-port.ts";
import { CORE_WORD_COUNT } from "./model/core-words.ts";
import { Timeline } from "./model/countdown.ts";
import { Dispatcher } from "./model/dispatcher.ts";
import { Exceptions } from "./model/exceptions.ts";
import { ProcessorFault } from "./model/fault.ts";
import { Nvic, PRIORITY_BYTES, SYSTICK } from "./model/nvic.ts";
import { Program } from "./model/program.ts";
import { SYSTEM_CONTROL_BASE, SYSTEM_CONTROL_BYTES, SystemControl } from "./model/system-control.ts";
import { SystemInstructions } from "./model/system-instructions.ts";
import { SysTick } from "./model/systick.ts";

export interface ProcessorOptions {
  /** No translation and no idle skipping. The results are the same. */
  interpret?: boolean;
  /** How many runs of an instruction make it worth translating. */
  breakEvenRuns?: number;
  /** Called for `bkpt comment`, with PC at the next instruction. Unless it returns true, that is a hard fault. */
  onBreakpoint?(comment: number): boolean;
  /** The program has asked for a system reset, and the run is about to stop. */
  onResetRequest?(): void;
}

export interface ProcessorCheckpoint {
  readonly flash: Uint8Array;
  readonly states: readonly object[];
}

/** A Cortex-M0+ with its memory, and the bus and event queue that its devices share. */
export class Processor {
  readonly memory: Memory;
  readonly bus: Bus;
  readonly events: EventQueue;
  /** r0 to r15, and the rest of `core-words.ts`. Current between runs and at a breakpoint. */
  readonly registers: Int32Array;
  private readonly nvic: Nvic;
  private readonly exceptions: Exceptions;
  private readonly sysTick: SysTick;
  private readonly timeline: Timeline;
  private readonly dispatcher: Dispatcher;
  private readonly stateful: Stateful[];
  private stopped = false;

  constructor(
    clock: Clock,
    private readonly options: ProcessorOptions = {},
  ) {
    const platform = options.interpret ? undefined : createPlatform();
    const buffer = platform?.memory.buffer ?? new ArrayBuffer(MEMORY_BYTES);
    const core = new Int32Array(buffer, 0, CORE_WORD_COUNT);
    this.registers = core;
    this.memory = new Memory(buffer, (start, end) => this.forgetFlash(start, end));
    this.bus = new Bus(this.memory);
    const nvic = new Nvic(this.bus.plain.allocate(PRIORITY_BYTES));
    this.nvic = nvic;
    this.events = new EventQueue(clock);
    this.exceptions = new Exceptions(core, this.memory, nvic);
    this.sysTick = new SysTick(this.events, () => nvic.setPending(SYSTICK));
    this.timeline = new Timeline(core, clock, this.events, nvic);
    const { memory, bus, events, exceptions, timeline } = this;
    const port = new BusPort(core, bus, timeline);
    const parts = { core, memory, bus, port, events, timeline, nvic, exceptions, program: new Program(memory) };
    const system = new SystemInstructions(parts, (comment) => options.onBreakpoint?.(comment) ?? false);
    const { interpret, breakEvenRuns = BREAK_EVEN_RUNS } = options;
    this.dispatcher = new Dispatcher(parts, system, { skipWaits: !interpret, platform, breakEvenRuns });
    const device = new SystemControl(nvic, this.exceptions, this.sysTick, () => this.requestReset());
    this.bus.map({ base: SYSTEM_CONTROL_BASE, bytes: SYSTEM_CONTROL_BYTES, device }).isWatched = true;
    this.stateful = [{ state: core }, clock, memory, events, nvic, exceptions, this.sysTick, timeline];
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
    this.dispatcher.forgetDevices();
  }

  /** Runs until `stop`, or to the first boundary at or after `cycle`. A hard fault throws `ProcessorFault`. */
  runUntil(cycle: number): void {
    this.stopped = false;
    try {
      while (!this.stopped && this.timeline.now < cycle) {
        this.timeline.startRun(cycle);
        this.dispatcher.run();
      }
    } catch (error) {
      // How far the clock lags depends on how the code was run.
      if (error instanceof ProcessorFault) this.timeline.catchUp();
      throw error;
    }
  }

  /** Ends the run at the next boundary: a call, a return, a system instruction or the closing of a loop. */
  stop(): void {
    this.stopped = true;
    this.timeline.endAt(0);
  }

  save(): ProcessorCheckpoint {
    return { flash: this.memory.saveFlash(), states: saveStates(this.stateful) };
  }

  restore({ flash, states }: ProcessorCheckpoint): void {
    this.memory.restoreFlash(flash);
    restoreStates(this.stateful, states);
    this.dispatcher.forgetDevices();
  }

  private forgetFlash(start: number, end: number): void {
    this.dispatcher.forgetFlash(start, end);
    // Code that was translated from the old contents may be running: leave it at the next boundary.
    this.timeline.endAt(0);
  }

  private requestReset(): void {
    this.stop();
    this.options.onResetRequest?.();
  }
}
