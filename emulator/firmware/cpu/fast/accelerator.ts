// The reference interpreter with its shortcuts plugged in. The model knows nothing of them: they override a few of its
// steps, and keep their own words and tables (`layout.ts`).
//
// Generated code and the model call each other through `Host`. The compiled timer handler serves alarms behind the
// model's back, so each call into the model is bracketed: `settle` first, and `arm` before generated code goes on.

import { CYCLES_PER_MS } from "../../../board/clock.ts";
import { NEVER } from "../../bus/event-queue.ts";
import { FLASH_BYTES } from "../../bus/memory.ts";
import { CYCLES_LEFT } from "../model/core-words.ts";
import { type Ending, type Exit, Extent, Interpreter, Served } from "../model/interpreter.ts";
import type { Parts } from "../model/parts.ts";
import type { Instruction } from "../model/program.ts";
import { Boundary, isSameTiming, type MemoryTiming } from "../model/timing.ts";
import { type CompiledModel, linkModel } from "./compiled-model/link-model.ts";
import { DevicePath } from "./device-path.ts";
import { TimerHandler } from "./handler/timer-handler.ts";
import { ENTRY_MASK, TIMING_WORDS } from "./layout.ts";
import type { RegionStore } from "./regions/region-store.ts";
import { Translator } from "./regions/translator.ts";
import type { Instrumentation } from "./runtime/instrumentation.ts";
import { Linker, type Platform } from "./runtime/linker.ts";
import { enterPlainRegisters } from "./runtime/plain-registers.ts";
import type { Host } from "./runtime/runtime.ts";
import type { Shortcut } from "./shortcuts.ts";
import { WaitLoops } from "./waits/wait-loops.ts";

/**
 * What the shortcuts make holds costs as constants, so it is good for one timing of memory: the usual one. Under another
 * they rest, until that has lasted this long and takes over. Some games slow their flash for a moment in every frame.
 */
const NEW_TIMING_CYCLES = 2 * CYCLES_PER_MS;
/** Translating and compiling an instruction takes as long as interpreting it about this many times. */
const BREAK_EVEN_RUNS = 1200;

export interface AcceleratorOptions {
  readonly shortcuts: ReadonlySet<Shortcut>;
  /** Present where code may be generated. */
  readonly platform: Platform | undefined;
  /** How many runs of an instruction make it worth translating. */
  readonly breakEvenRuns: number | undefined;
}

export class Accelerator extends Interpreter {
  instrumentation: Instrumentation | undefined = undefined;
  private readonly linker?: Linker;
  private readonly translator?: Translator;
  private readonly handler?: TimerHandler;
  private readonly waitLoops: WaitLoops;
  private readonly devices?: DevicePath;
  private readonly host?: Host;
  private readonly skipsWaits: boolean;
  private readonly usesCompiledModel: boolean;
  private readonly compilesHandler: boolean;
  private readonly usesPlainRegisters: boolean;
  private windowsSeen = 0;
  private usualTiming: MemoryTiming | undefined = undefined;
  /** The cycle since which the timing has been another, or `NEVER`. */
  private unusualSince = NEVER;
  private isStepping = false;

  constructor(parts: Parts, { shortcuts, platform, breakEvenRuns = BREAK_EVEN_RUNS }: AcceleratorOptions) {
    super(parts);
    this.compilesHandler = shortcuts.has("timer-handler");
    this.usesPlainRegisters = platform !== undefined && shortcuts.has("plain-registers");
    this.linker = platform && new Linker(platform);
    this.skipsWaits = shortcuts.has("waits");
    this.usesCompiledModel = shortcuts.has("compiled-model");
    this.waitLoops = new WaitLoops(parts, this.linker, breakEvenRuns);
    if (this.linker === undefined) return;
    this.handler = new TimerHandler(parts, this.linker);
    this.port = this.handler.recorder;
    this.devices = new DevicePath(parts, this.handler);
    this.host = this.createHost(this.handler, this.devices);
    if (shortcuts.has("regions")) {
      this.translator = new Translator(parts, this.linker, breakEvenRuns);
    }
  }

  /** See `Processor.useCompiledModel`. */
  useCompiledModel(model: CompiledModel, root: object): void {
    const { linker, host } = this;
    if (linker && host && this.usesCompiledModel)
      linker.connect({ ...host, ...linkModel(model, root, linker.platform.memory) });
  }

  override run(): Ending {
    const { bus, memory, hooks } = this.parts;
    if (this.host) this.linker?.connect(this.host);
    while (this.usesPlainRegisters && this.windowsSeen < bus.windows.length) {
      enterPlainRegisters(memory, bus.windows[this.windowsSeen++]);
    }
    this.linker?.useInterpreter(this.instrumentation);
    this.translator?.follow(this.instrumentation);
    this.usualTiming ??= { ...this.parts.timing };
    this.isStepping = hooks.isStepping;
    this.chooseShortcuts();
    return super.run();
  }

  override forgetCode(start: number, end: number): void {
    this.waitLoops.forget();
    this.handler?.forgetCode();
    this.translator?.invalidate(start, end);
  }

  /** Drops all that has been learnt. Compiled code would otherwise run instructions without marking them. */
  forgetWhatRan(): void {
    this.usualTiming = undefined;
    this.unusualSince = NEVER;
    this.forgetCode(0, FLASH_BYTES);
    this.translator?.forgetProfile();
  }

  /** See `Processor.shareCode`. */
  share(store: RegionStore | undefined): void {
    this.translator?.share(store);
  }

  override forgetDevices(): void {
    this.handler?.forgetDevices();
    this.chooseShortcuts();
  }

  protected override runFunction(depth: number): Exit {
    const { linker, handler } = this;
    if (linker === undefined || handler === undefined) return super.runFunction(depth);
    if (this.isStepping || handler.recorder.isTracing) return super.runFunction(depth);
    handler.arm();
    const exit = linker.runFunction(depth);
    handler.settle();
    return exit;
  }

  protected override fetch(isStepping: boolean): Instruction | undefined {
    const instruction = super.fetch(isStepping);
    if (instruction) this.handler?.recorder.noteInstruction(instruction);
    return instruction;
  }

  protected override serve(depth: number, boundary: Boundary): Served {
    this.considerTiming();
    this.handler?.takeDue(undefined);
    return super.serve(depth, boundary);
  }

  protected override skipAhead(): boolean {
    const { core } = this.parts;
    if (!this.skipsWaits || this.isStepping || this.unusualSince !== NEVER) return false;
    // Instrumentation would miss the turns that were run only in a dry run, and are no wait.
    const turn = this.waitLoops.find(this.instrumentation === undefined);
    if (turn === undefined) return false;
    const turns = turn.turnsToSkip(core[CYCLES_LEFT]);
    if (turns === 0) return false;
    turn.apply(core);
    this.wait(turns * turn.cycles, turns * turn.executed);
    if (core[CYCLES_LEFT] > 0) return false;
    this.handler?.takeDue(turn);
    return true;
  }

  protected override runHandler(exception: number, depth: number): Served {
    const { handler } = this;
    if (handler === undefined) return super.runHandler(exception, depth);
    if (handler.takePending(exception)) return Served.Resume;
    const isWatched = handler.beginWatching(exception);
    const served = super.runHandler(exception, depth);
    if (isWatched) handler.endWatching(served === Served.Resume);
    return served;
  }

  private chooseShortcuts(): void {
    const { memory, timing, countdown } = this.parts;
    for (const [field, word] of Object.entries(TIMING_WORDS)) memory.words[word] = timing[field as keyof MemoryTiming];
    const isUsual = this.usualTiming === undefined || isSameTiming(timing, this.usualTiming);
    this.unusualSince = isUsual ? NEVER : Math.min(this.unusualSince, countdown.now);
    const usesCompiledCode = isUsual && !this.isStepping && this.instrumentation === this.translator?.instrumentation;
    memory.words[ENTRY_MASK] = usesCompiledCode ? ~(FLASH_BYTES - 2) : -1;
    this.handler?.enable(this.compilesHandler && usesCompiledCode && this.instrumentation === undefined);
  }

  /** Says whether it has adopted the present timing. */
  private considerTiming(): boolean {
    const isDue = this.parts.countdown.now >= this.unusualSince + NEW_TIMING_CYCLES;
    if (isDue) this.adoptTiming();
    return isDue;
  }

  private adoptTiming(): void {
    const { timing, countdown } = this.parts;
    this.usualTiming = { ...timing };
    this.forgetCode(0, FLASH_BYTES);
    this.chooseShortcuts();
    // The generated code on the host's stack belongs to the table that has just been dropped.
    countdown.pauseAtNextBoundary();
  }

  private createHost(handler: TimerHandler, devices: DevicePath): Host {
    const { core, port, program, system } = this.parts;
    const at = (address: number): Instruction => program.at(address) as Instruction;
    const inModel = <Result>(act: () => Result): Result => {
      handler.settle();
      const result = act();
      handler.arm();
      return result;
    };
    return {
      // These two are as `inModel`, but make no function, so that they can be compiled.
      serve: (depth, boundary) => {
        handler.settle();
        const served = this.serve(depth, boundary);
        handler.arm();
        return served;
      },
      finishSystem: (depth, next) => {
        handler.settle();
        const served = this.finishSystem(depth, next);
        handler.arm();
        return served;
      },
      control: (address) => inModel(() => at(address).control(system, core)),
      interpret: (depth) => inModel(() => this.interpret(depth, Extent.Instruction)),
      load: (address, size) => devices.load(address, size, false),
      store: (address, value, size) => devices.store(address, value, size, false),
      tryLoad: (address, size) => devices.load(address, size, true),
      tryStore: (address, value, size) => devices.store(address, value, size, true),
      stackOutsideRam: (address) => inModel(() => port.stackOutsideRam(address)),
      stackBelowMark: (address) => inModel(() => port.stackBelowMark(address)),
      writeOutput: (address, value, size, cycles) => handler.writeOutput(address, value, size, cycles),
      boundaryAfter: (address, isTaken) => program.boundaryAfter(at(address), isTaken === 1) ?? Boundary.Instruction,
      warm: (entry) => this.considerTiming() || this.translator?.warm(entry) === true,
    };
  }
}
