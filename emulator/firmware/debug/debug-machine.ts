// A compiled game's machine as everything but a built page has it: each failure and warning gets a stack, and the memory
// checks are on. It plays exactly as the plain machine does.

import type { ButtonMask } from "../../board/buttons.ts";
import type { CallStack } from "../../board/call-stack.ts";
import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { DebugProbe, Finding, Incident } from "../../board/debug-probe.ts";
import type { GameFailure } from "../../board/errors.ts";
import type { FirmwareBundle } from "../../board/game-bundle.ts";
import type { Game, MachineOptions } from "../../board/machine.ts";
import { CABLE_OUT_WARNING } from "../arduino/set-up.ts";
import { BOOTLOADER_BYTES, NULL_BYTES } from "../bus/memory.ts";
import { restoreStates, type SavedStates, type StatefulParts, saveStates } from "../bus/saved-state.ts";
import type { ConsoleFailure } from "../console/meta-console.ts";
import type { Limit } from "../cpu/processor.ts";
import { type FirmwareCheckpoint, FirmwareMachine, type FrameStop } from "../firmware-machine.ts";
import { openFirmware } from "../open-firmware.ts";
import { MemoryChecks } from "./checks/memory-checks.ts";
import { LoadedProgram } from "./loaded-program.ts";
import { MachineCode } from "./machine-code.ts";
import { monitorOf } from "./monitor/monitor.ts";
import { withStack } from "./stacks/format-stack.ts";
import { SAMPLE_CYCLES, type Sample, StackSampler } from "./stacks/stack-sampler.ts";

/** Of each check. Once memory is damaged, more places say nothing new. */
const MAX_FINDINGS = 10;
/** How much of a stack tells one place from another, where no line is known to be the author's. */
const PLACE_CALLS = 3;
/** Findings are in every checkpoint, and recursion makes stacks of thousands. */
const MAX_CALLS_KEPT = 64;
const MAX_SLOW_FRAMES = 8;

interface Notes {
  reached: Uint8Array;
  parts: SavedStates;
  slowFrames: [frame: number, samples: Sample[]][];
  nullAccesses: ReadonlyMap<number, number>;
  hasSymbols: boolean;
}

export function openWithDebugging(bundle: FirmwareBundle): Game {
  return { ...openFirmware(bundle), start: (options) => new DebugMachine(bundle, options) };
}

export class DebugMachine extends FirmwareMachine implements DebugProbe {
  readonly debug: DebugProbe = this;
  readonly checks: MemoryChecks;
  loaded!: LoadedProgram;
  private readonly record = {
    state: {
      findings: [] as Finding[],
      failure: undefined as Incident | undefined,
      /** The stack of an assert that has failed, until the machine stops for it. */
      failingCalls: undefined as CallStack | undefined,
      /** How many programs the bootloader has put in the game's place. */
      installs: 0,
    },
  };
  private readonly sampler: StackSampler;
  /** By frame, for the last few that were the worst so far. Going back in time makes an earlier one the worst again. */
  private readonly slowFrames = new Map<number, { samples: Sample[]; calls?: CallStack }>();
  /** What had run in the frames that another machine played. */
  private reachedBefore: Int32Array = new Int32Array(0);
  private loadedInstalls = 0;
  /** Unlike the machine's own, these get no stack. */
  private readonly tell: (warning: string) => void;

  constructor(program: FirmwareBundle, options: MachineOptions = {}) {
    const { onWarning } = options;
    super(program, { ...options, onWarning: onWarning && ((message) => onWarning(this.explainWarning(message))) });
    this.tell = (warning) => {
      this.flushPrinted();
      onWarning?.(warning);
    };
    this.sampler = new StackSampler(this.console.processor);
    this.checks = new MemoryChecks(this.console.processor, {
      onFinding: (check, event) => this.noteFinding(check, event),
      onAssert: (cause) => {
        this.record.state.failingCalls = this.readCallStack();
        this.console.fail({ verb: "crashed", cause });
      },
    });
    if (program.symbolsWarning) this.tell(program.symbolsWarning);
    this.load();
  }

  get findings(): readonly Finding[] {
    return this.record.state.findings;
  }

  get failure(): Incident | undefined {
    return this.record.state.failure;
  }

  get instructionsReached(): number {
    return monitorOf(this.console.processor).reachedCount;
  }

  override get overrunWarning(): string | undefined {
    const warning = super.overrunWarning;
    const worst = this.slowFrames.get(this.pace.state.tally.worstFrame);
    if (warning === undefined || worst === undefined) return warning;
    worst.calls ??= this.sampler.findUsualStack(worst.samples, this.loaded);
    return withStack(warning, worst.calls);
  }

  /** Where SysTick brings no samples, a frame that is over its time is paused for them. */
  override advance(buttons: ButtonMask, limit?: Limit): FrameStop {
    const { state, sampler, pace } = this;
    const { processor } = this.console;
    if (sampler.hearsTicks || pace.state.paceMs === 0) return super.advance(buttons, limit);
    const dueCycle = (state.isInFrame ? state.frameStartCycle : processor.cycles) + pace.state.paceMs * CYCLES_PER_MS;
    for (;;) {
      const cycle = Math.max(dueCycle, processor.cycles) + SAMPLE_CYCLES;
      const stop = super.advance(buttons, { ...limit, cycle: Math.min(cycle, limit?.cycle ?? cycle) });
      if (stop !== "limit" || processor.cycles < cycle) return stop;
      sampler.take();
    }
  }

  readCallStack(): CallStack {
    return this.loaded.name(this.loaded.unwind(this.console.processor.registers));
  }

  withStack(message: string): string {
    return withStack(message, this.readCallStack());
  }

  readReached(): Uint8Array {
    const reached = monitorOf(this.console.processor).readReached();
    const [words, before] = [new Int32Array(reached.buffer), this.reachedBefore];
    for (let i = 0; i < before.length; i++) words[i] |= before[i];
    return reached;
  }

  saveNotes(): Notes {
    return {
      reached: this.readReached(),
      parts: saveStates({ sampler: this.sampler }),
      slowFrames: [...this.slowFrames].map(([frame, { samples }]) => [frame, samples]),
      nullAccesses: new Map(this.checks.nullAccesses),
      hasSymbols: this.loaded.symbols !== undefined,
    };
  }

  restoreNotes(notes: object): void {
    const { reached, parts, slowFrames, nullAccesses, hasSymbols } = notes as Notes;
    this.reachedBefore = new Int32Array(reached.buffer);
    restoreStates({ sampler: this.sampler }, parts);
    this.slowFrames.clear();
    for (const [frame, samples] of slowFrames) this.slowFrames.set(frame, { samples });
    this.checks.rearm();
    for (const [address, count] of nullAccesses) this.checks.nullAccesses.set(address, count);
    if (!hasSymbols) this.loaded.symbols = undefined;
    else if (!this.loaded.symbols) this.load();
  }

  protected override get parts(): StatefulParts {
    return { ...super.parts, checks: this.checks, record: this.record };
  }

  protected override restore(checkpoint: FirmwareCheckpoint): void {
    // State is restored in place, which must not change the findings that callers hold.
    Object.assign(this.record.state, { findings: [], failure: undefined, failingCalls: undefined });
    super.restore(checkpoint);
    monitorOf(this.console.processor).breakpointPosition = -1;
    if (this.loadedInstalls !== this.record.state.installs) this.load();
    this.checks.setLimit();
  }

  protected override prepareFor(image: Uint8Array): void {
    super.prepareFor(image);
    // The game itself is installed while the plain machine is still being made.
    if (!this.checks) return;
    this.record.state.installs++;
    this.load();
  }

  protected override beginFrame(): void {
    super.beginFrame();
    this.checks.startFrame();
  }

  protected override fail({ verb, cause }: ConsoleFailure): void {
    const { state } = this.record;
    const { fault } = this.console;
    const isNullCall = fault?.kind === "jump" && fault.address >>> 0 < NULL_BYTES;
    const reason = isNullCall ? "it called or returned through a null pointer" : fault?.reason;
    super.fail({ verb, cause: this.checks.describeOverflow() ?? reason ?? cause });
    const calls = state.failingCalls ?? this.readCallStack();
    state.failure ??= { message: this.state.failure ?? cause, frame: this.frame + 1, calls };
  }

  protected override noteWorstOverrun(frame: number): void {
    const { slowFrames } = this;
    const startCycle = this.console.processor.cycles - this.pace.state.tally.worstMs * CYCLES_PER_MS;
    slowFrames.set(frame, { samples: this.sampler.since(startCycle) });
    if (slowFrames.size > MAX_SLOW_FRAMES) slowFrames.delete([...slowFrames.keys()][0]);
  }

  protected override warnOfOverruns(message: string): void {
    this.tell(message);
  }

  protected override createFailure(message: string): GameFailure {
    return super.createFailure(withStack(message, this.failure?.calls ?? []));
  }

  private load(): void {
    const { memory } = this.console.processor;
    const { image } = this.program;
    this.loadedInstalls = this.record.state.installs;
    const isGame = this.loadedInstalls === 0 || image.every((byte, at) => byte === memory.flash[BOOTLOADER_BYTES + at]);
    const program = isGame ? this.program : { image: memory.flash.slice(BOOTLOADER_BYTES) };
    this.loaded = new LoadedProgram(new MachineCode(memory), program, this.tell);
    this.checks.watch(this.loaded);
  }

  private explainWarning(message: string): string {
    // That one is about how the console was set up, before the game began.
    return message === CABLE_OUT_WARNING ? message : this.withStack(message);
  }

  private noteFinding(check: Finding["check"], event: string): void {
    const { findings } = this.record.state;
    if (findings.filter((finding) => finding.check === check).length >= MAX_FINDINGS) return;
    const calls = this.readCallStack();
    const place = `${check} ${placeOf(calls)}`;
    if (findings.some((finding) => finding.place === place)) return;
    const frame = this.frame + 1;
    const message = `In frame ${frame} the game ${event}.`;
    findings.push({ check, place, message, frame, calls: calls.slice(0, MAX_CALLS_KEPT) });
    this.tell(withStack(message, calls));
  }
}

/** The author's innermost line, since one mistake there may go through null all over a library. */
function placeOf(calls: CallStack): string {
  const own = calls.find(({ isOwn }) => isOwn);
  if (own) return `${own.file}:${own.line}`;
  return [...new Set(calls.slice(0, PLACE_CALLS).map(({ address }) => address.toString(16)))].join(" ");
}
