import type { Clock } from "../../board/clock.ts";
import { Bus, type InterruptLine } from "../bus/bus.ts";
import { EventQueue, NEVER } from "../bus/event-queue.ts";
import { Memory, RAM_START } from "../bus/memory.ts";
import { restoreStates, type SavedStates, type StatefulParts, saveStates } from "../bus/saved-state.ts";
import { Accelerator } from "./fast/accelerator.ts";
import type { CompiledModel } from "./fast/compiled-model/link-model.ts";
import { BYTES_WITHOUT_WASM } from "./fast/layout.ts";
import { RegionStore } from "./fast/regions/region-store.ts";
import type { Instrumentation } from "./fast/runtime/instrumentation.ts";
import { createPlatform } from "./fast/runtime/linker.ts";
import { SHORTCUTS, type Shortcut } from "./fast/shortcuts.ts";
import { NUMBERS } from "./isa/numbers.ts";
import { PC } from "./isa/registers.ts";
import { BusPort } from "./model/bus-port.ts";
import { Mark } from "./model/code-marks.ts";
import { CORE_WORD_COUNT, STACK_MARK, STATE_WORD_COUNT } from "./model/core-words.ts";
import { Countdown } from "./model/countdown.ts";
import { packXpsr, unpackFlags } from "./model/exception-frame.ts";
import { Exceptions } from "./model/exceptions.ts";
import { ProcessorFault } from "./model/fault.ts";
import { Hooks } from "./model/hooks.ts";
import { type Ending, Interpreter } from "./model/interpreter.ts";
import { Nvic, PRIORITY_BYTES, SYSTICK } from "./model/nvic.ts";
import type { Parts } from "./model/parts.ts";
import { Program } from "./model/program.ts";
import { SYSTEM_CONTROL_BASE, SYSTEM_CONTROL_BYTES, SystemControl } from "./model/system-control.ts";
import { SystemInstructions } from "./model/system-instructions.ts";
import { SysTick } from "./model/systick.ts";
import {
  Boundary,
  isSameTiming,
  type MemorySettings,
  NO_WAIT_STATES,
  timingOf,
  URGENT_CYCLES,
} from "./model/timing.ts";

export { RegionStore };

/** A pause comes fewer than this many instructions after its cycle: see `Boundary.Page`. */
const STEPPED_INSTRUCTIONS = 2 * Boundary.Page;

export interface ProcessorOptions {
  /** All of them by default. With none, the reference interpreter runs alone. The results are the same. */
  shortcuts?: readonly Shortcut[];
  /** How many runs of an instruction make it worth translating. */
  breakEvenRuns?: number;
  /** Called for `bkpt comment`, with PC at the next instruction. Unless it returns true, that is a hard fault. */
  onBreakpoint?(comment: number): boolean;
  /** The program has asked for a system reset, and the run is about to stop. */
  onResetRequest?(): void;
}

/** Where to pause. A pause changes nothing that follows. */
export interface Limit {
  /** At the first boundary where this cycle counts as due. */
  readonly cycle?: number;
  /** Before the next instruction, once exactly this many have been executed in all. */
  readonly instructions?: number;
}

/** Why a run ended: `stop` was called or `pause` was, or it came to its limit, a breakpoint or a watchpoint. */
export type StopReason = Ending | "pause" | "watchpoint";

export interface ProcessorCheckpoint {
  readonly flash: Uint8Array;
  readonly parts: SavedStates;
}

/** A Cortex-M0+ with its memory, and the bus and event queue that its devices share. */
export class Processor {
  readonly memory: Memory;
  readonly bus: Bus;
  readonly events: EventQueue;
  /** Those of `isa/registers.ts`, and then the core words. Current between runs and in its hooks. */
  readonly registers: Int32Array;
  readonly parts: Parts;
  private readonly sysTick: SysTick;
  private readonly interpreter: Interpreter;
  private readonly stateful: StatefulParts;
  private wantsPause = false;

  constructor(clock: Clock, options: ProcessorOptions = {}) {
    const shortcuts = new Set(options.shortcuts ?? SHORTCUTS);
    const platform = shortcuts.has("fast-interpreter") ? createPlatform() : undefined;
    const buffer = platform?.memory.buffer ?? new ArrayBuffer(BYTES_WITHOUT_WASM);
    const core = new Int32Array(buffer, 0, CORE_WORD_COUNT);
    const memory = new Memory(buffer, (start, end) => {
      program.onFlashChange(start, end);
      this.forgetCode(start, end);
      this.shareCode(undefined);
    });
    const bus = new Bus(memory);
    const events = new EventQueue(clock);
    const timing = timingOf(NO_WAIT_STATES);
    const program = new Program(memory, timing);
    const nvic = new Nvic(memory.allocate(PRIORITY_BYTES));
    const countdown = new Countdown(core, clock, events, nvic);
    const hooks = new Hooks(program, (address) => this.forgetCode(address, address + 2));
    const exceptions = new Exceptions(core, memory, nvic, timing, hooks);
    const port = new BusPort(core, bus, countdown, program, hooks);
    const system = new SystemInstructions(
      { core, countdown, nvic, exceptions },
      (comment) => options.onBreakpoint?.(comment) ?? false,
    );
    const sysTick = new SysTick(events, () => nvic.setPending(SYSTICK));
    const device = new SystemControl(nvic, exceptions, countdown, sysTick, () => {
      this.stop();
      options.onResetRequest?.();
    });
    bus.map({ base: SYSTEM_CONTROL_BASE, bytes: SYSTEM_CONTROL_BYTES, device });
    this.registers = core;
    this.memory = memory;
    this.bus = bus;
    this.events = events;
    core[STACK_MARK] = RAM_START;
    this.sysTick = sysTick;
    this.parts = { core, memory, timing, bus, port, events, countdown, nvic, exceptions, system, program, hooks };
    this.interpreter =
      shortcuts.size === 0
        ? new Interpreter(this.parts)
        : new Accelerator(this.parts, { shortcuts, platform, breakEvenRuns: options.breakEvenRuns });
    const registers = { state: core.subarray(0, STATE_WORD_COUNT) };
    this.stateful = {
      registers,
      timing: { state: timing },
      clock,
      memory,
      events,
      nvic,
      exceptions,
      sysTick,
      countdown,
    };
  }

  /** The present cycle. The devices' clock may lag behind it during a pause. */
  get cycles(): number {
    return this.parts.countdown.now;
  }

  /** Instructions executed so far, skipped ones included. */
  get instructions(): number {
    return this.parts.countdown.instructions;
  }

  /** Cycles spent asleep or in skipped wait loops so far. */
  get idleCycles(): number {
    return this.parts.countdown.state.idleCycles;
  }

  get xpsr(): number {
    return packXpsr(NUMBERS, this.registers);
  }

  /** Takes only the flags. */
  set xpsr(value: number) {
    unpackFlags(this.registers, value);
  }

  interruptLine(irq: number): InterruptLine {
    return this.parts.nvic.line(irq);
  }

  /** Takes effect at once, also during a run. */
  setMemorySettings(settings: MemorySettings): void {
    const timing = timingOf(settings);
    if (isSameTiming(timing, this.parts.timing)) return;
    Object.assign(this.parts.timing, timing);
    this.parts.program.forgetCosts();
    this.interpreter.forgetDevices();
    this.parts.countdown.pauseAtNextBoundary();
  }

  /** Shares translated code with the other processors that have this store, until flash changes. Theirs must be the same. */
  shareCode(store: RegionStore | undefined): void {
    if (this.interpreter instanceof Accelerator) this.interpreter.share(store);
  }

  /** Call once all is wired and nothing has run. `root` is what was compiled, and holds this processor. */
  useCompiledModel(model: CompiledModel, root: object): void {
    if (this.interpreter instanceof Accelerator) this.interpreter.useCompiledModel(model, root);
  }

  /** Makes it as if no instruction had ever run. */
  forgetWhatRan(): void {
    this.parts.program.clearMarks(Mark.Reached | Mark.NullIsKnown);
    if (this.interpreter instanceof Accelerator) this.interpreter.forgetWhatRan();
  }

  /** Adds to the code that is generated from the next run on. The shortcuts that could not take it rest meanwhile. */
  instrument(instrumentation: Instrumentation | undefined): void {
    if (this.interpreter instanceof Accelerator) this.interpreter.instrumentation = instrumentation;
  }

  /** Starts from the vector table at this address. Memory and time carry on. Call it between runs. */
  reset(vectorTable: number): void {
    const { nvic, exceptions, countdown } = this.parts;
    this.sysTick.reset();
    nvic.reset();
    exceptions.reset(vectorTable);
    countdown.state.owesService = true;
    this.interpreter.forgetDevices();
  }

  /** Runs until there is a reason not to. A hard fault throws `ProcessorFault`. */
  run({ cycle = NEVER, instructions = NEVER }: Limit = {}): StopReason {
    const { countdown, hooks, core } = this.parts;
    hooks.monitor?.beginRun();
    this.wantsPause = false;
    try {
      while (this.cycles < cycle) {
        // No instruction takes less than a cycle, so all but the last few can run at full speed.
        const ahead = instructions - this.instructions - STEPPED_INSTRUCTIONS;
        const isNear = ahead < STEPPED_INSTRUCTIONS;
        hooks.instructionLimit = isNear ? instructions : NEVER;
        countdown.pauseAt(isNear ? cycle : Math.min(cycle, this.cycles + ahead));
        const ending = this.interpreter.run();
        const reason = hooks.monitor?.endRun() ?? ending;
        if (reason !== "limit") return reason;
        if (this.wantsPause) return "pause";
        if (this.instructions >= instructions && !countdown.isPausing) break;
      }
      return "limit";
    } catch (error) {
      if (!(error instanceof ProcessorFault)) throw error;
      hooks.monitor?.endRun();
      core[PC] = error.address;
      // How far the devices lag depends on how the code was run.
      countdown.catchUp();
      throw error;
    }
  }

  /** Ends the run at the next boundary, with the alarms rung. Unlike a pause, this is an event of the emulated machine. */
  stop(): void {
    const { countdown } = this.parts;
    countdown.setStop(Math.min(countdown.state.stopCycle, this.cycles - URGENT_CYCLES));
  }

  /** Likewise, once `cycle` is due. It replaces the last such stop, but not one that is due already. */
  setStop(cycle: number): void {
    const { countdown } = this.parts;
    if (!countdown.isStopping) countdown.setStop(cycle);
  }

  /** Ends the run at the next boundary, where the registers are current. */
  pause(): void {
    this.wantsPause = true;
    this.parts.countdown.pauseAtNextBoundary();
  }

  /** Ends the run after the present instruction. That must be a store to a device that says `altersExecution` of it. */
  pauseAtOnce(): void {
    this.wantsPause = true;
    this.parts.countdown.pauseAt(this.cycles - Boundary.Instruction);
  }

  /** Brings the devices up to the present, during a pause. That rings alarms early, and so may change what follows. */
  catchUp(): void {
    this.parts.countdown.catchUp();
    this.parts.countdown.plan();
  }

  save(): ProcessorCheckpoint {
    return { flash: this.memory.saveFlash(), parts: saveStates(this.stateful) };
  }

  restore({ flash, parts }: ProcessorCheckpoint): void {
    this.memory.restoreFlash(flash);
    restoreStates(this.stateful, parts);
    this.parts.program.forgetCosts();
    this.interpreter.forgetDevices();
  }

  private forgetCode(start: number, end: number): void {
    this.interpreter.forgetCode(start, end);
    // What was made from the old code may be waiting on the host's stack.
    this.parts.countdown.pauseAtNextBoundary();
  }
}
