import type { ButtonMask } from "../board/buttons.ts";
import type { CardFollower, CardOverlay } from "../board/card.ts";
import { Clock, CYCLES_PER_MS } from "../board/clock.ts";
import { GameFailure } from "../board/errors.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type {
  Activity,
  Checkpoints,
  Machine,
  MachineOptions,
  PanelTransfer,
  ProcessorProbe,
} from "../board/machine.ts";
import { BOOTLOADER_BYTES } from "./bus/memory.ts";
import { restoreStates, saveStates } from "./bus/saved-state.ts";
import type { GameCard, GameCardCheckpoint } from "./card/game-card.ts";
import { Bootloader } from "./console/bootloader.ts";
import { findEndlessLoop } from "./console/endless-loop.ts";
import { MetaBoard } from "./console/meta-board.ts";
import { ProcessorFault } from "./cpu/model/fault.ts";
import { Processor, type ProcessorCheckpoint } from "./cpu/processor.ts";
import type { ResetCause } from "./samd21/pm.ts";

/** This long without a button read ends a frame too. */
const FRAME_TIMEOUT_CYCLES = 250 * CYCLES_PER_MS;
/** How often to look for the game's folder. */
const MOMENT_CYCLES = 2 * CYCLES_PER_MS;
/** A game that resets this many times in a row without reading the buttons is never going to start. */
const MAX_BLIND_RESETS = 16;
/** Past this many, warnings are dropped: a stray pointer could otherwise make one for every address. */
const MAX_WARNINGS = 20;

interface FirmwareCheckpoint {
  processor: ProcessorCheckpoint;
  parts: object[];
  card: GameCardCheckpoint;
}

/** Runs a compiled game on the emulated chip, a frame being the time from one button read to just before the next. */
export class FirmwareMachine implements Machine {
  readonly state = {
    frame: 0,
    frameStartCycle: 0,
    timeoutCycle: 0,
    /** Once this frame has had its button read, selecting the buttons again makes it over. */
    frameHasRead: false,
    frameIsOver: false,
    /** The panel's `wakeCount` at the last button read. */
    wakeCountAtRead: -1,
    hasFrameLoop: false,
    load: 0,
    pendingReset: undefined as ResetCause | undefined,
    lastReset: "system" as ResetCause,
    blindResets: 0,
    cardNeedsFiles: false,
    /** Once set, the machine goes no further. */
    failure: undefined as string | undefined,
  };
  readonly processor: ProcessorProbe;
  readonly checkpoints: Checkpoints = {
    save: () => this.save(),
    restore: (checkpoint) => this.restore(checkpoint as FirmwareCheckpoint),
  };
  private readonly clock = new Clock();
  private readonly core: Processor;
  private readonly board: MetaBoard;
  private readonly warnings = new Set<string>();
  private readonly printDecoder = new TextDecoder();
  private readonly printed: number[] = [];

  constructor(
    private readonly program: FirmwareBundle,
    private readonly card: GameCard,
    private readonly options: MachineOptions = {},
  ) {
    this.core = new Processor(this.clock, {
      interpret: options.interpret,
      onBreakpoint: (comment) => bootloader.serve(comment),
      onResetRequest: () => {
        this.warn("The game has reset itself.");
        this.requestReset("system");
      },
    });
    this.board = this.buildBoard();
    const bootloader = new Bootloader(this.core, this.board.chip.nvmctrl, card, {
      restart: () => this.requestReset("system"),
      fail: (cause) => this.fail("stopped", cause),
      warn: (message) => this.warn(message),
    });
    card.sd.onCommand = () => {
      this.state.cardNeedsFiles = card.awaitsFiles;
      if (this.state.cardNeedsFiles) this.core.stop();
    };
    this.processor = probeOf(this.core, this.state);
    bootloader.install(program.image);
    if (!options.coldBoot) this.board.panel.wake();
    this.reset(options.coldBoot ? "powerOn" : "system");
  }

  get frame(): number {
    return this.state.frame;
  }

  get activity(): Activity {
    return { isStalled: this.state.hasFrameLoop && !this.state.frameIsOver, ...this.board.totalOutput };
  }

  get cardRevision(): number {
    return this.card.sd.revision;
  }

  step(buttons: ButtonMask): number {
    const { state, core } = this;
    const idleBefore = core.idleCycles;
    this.board.spiBus.state.buttons = buttons;
    state.frameStartCycle = this.now;
    state.timeoutCycle = this.now + FRAME_TIMEOUT_CYCLES;
    // The processor stops a little after the select, so the read that opens this frame may have been made already.
    if (!state.frameIsOver) state.frameHasRead = false;
    state.frameIsOver = false;
    this.runFrame();
    this.flushPrinted();
    const cycles = this.now - state.frameStartCycle;
    this.card.sd.endFrame(cycles / CYCLES_PER_MS, state.frameIsOver || state.failure !== undefined);
    if (state.failure !== undefined) throw new GameFailure(state.failure, state.frame + 1);
    state.load = 1 - (core.idleCycles - idleBefore) / cycles;
    state.frame++;
    return cycles / CYCLES_PER_MS;
  }

  readScreen(target?: Uint16Array): Uint16Array {
    return this.board.panel.readScreen(target);
  }

  peekScreen(): Uint16Array | undefined {
    return this.board.panel.peekScreen();
  }

  readLights(): Uint8Array {
    return this.board.lights.state.rgb.slice();
  }

  takeSound(): Int16Array {
    return this.board.speaker?.take(this.now) ?? new Int16Array(0);
  }

  readCardChanges(): CardOverlay {
    return this.card.sd.readChanges();
  }

  followCard(): CardFollower {
    return this.card.sd.follow();
  }

  private get now(): number {
    return this.clock.state.cycles;
  }

  private buildBoard(): MetaBoard {
    const { state, options } = this;
    return new MetaBoard(this.core, this.card.sd, {
      files: this.card.filesAtRoot,
      seed: options.seed ?? 0,
      sound: options.sound ?? false,
      onButtonsSelected: () => {
        if (!state.frameHasRead) return;
        state.frameHasRead = false;
        state.frameIsOver = true;
        this.core.stop();
      },
      onButtonRead: () => {
        // With the select left low every byte on the bus is a read, and the frame must still end.
        if (state.frameHasRead) return;
        state.frameHasRead = true;
        // Start-up code reads the buttons too, once before it wakes the panel and once after. Only a loop repeats.
        state.hasFrameLoop ||= state.wakeCountAtRead === this.board.panel.state.wakeCount;
        state.wakeCountAtRead = this.board.panel.state.wakeCount;
        state.blindResets = 0;
        state.timeoutCycle = this.now + FRAME_TIMEOUT_CYCLES;
      },
      onSerialByte: (byte) => this.printed.push(byte),
      onTransfer: options.onTransfer && ((transfer) => this.reportTransfer(transfer)),
      onWatchdog: () => {
        this.warn("The watchdog timed out and reset the game.");
        this.requestReset("watchdog");
      },
      onRestart: () => this.requestReset(state.lastReset),
      onWarning: (message) => this.warn(message),
    });
  }

  private runFrame(): void {
    const { state } = this;
    try {
      while (state.failure === undefined && !state.frameIsOver && this.now < state.timeoutCycle) {
        if (state.cardNeedsFiles) this.findPlaceForFiles();
        this.core.runUntil(state.timeoutCycle);
        this.board.chip.catchUp();
        if (state.pendingReset) this.reset(state.pendingReset);
      }
      if (!state.frameIsOver) this.checkForHang();
    } catch (error) {
      if (!(error instanceof ProcessorFault)) throw error;
      this.board.chip.catchUp();
      this.fail("crashed", error.message);
    }
  }

  /** Plays on unseen with the card still empty, to learn where the files go, and then comes back. */
  private findPlaceForFiles(): void {
    const checkpoint = this.save();
    this.state.cardNeedsFiles = false;
    const folder = this.board.muted(() => this.card.findGameFolder(() => this.playMoment()));
    this.restore(checkpoint);
    this.card.placeFiles(folder);
    // Only now, so that files that do not fit are refused at each step, with the game going no further.
    this.state.cardNeedsFiles = false;
  }

  /** Returns the ms that have passed, or undefined if the game has failed. */
  private playMoment(): number | undefined {
    const { state } = this;
    const startCycle = this.now;
    this.board.spiBus.state.buttons = 0;
    state.timeoutCycle = startCycle + MOMENT_CYCLES;
    state.frameIsOver = false;
    this.runFrame();
    return state.failure === undefined ? (this.now - startCycle) / CYCLES_PER_MS : undefined;
  }

  /** Outside a handler an endless loop need not be a failure: a program may well draw its picture and then stop. */
  private checkForHang(): void {
    const loop = findEndlessLoop(this.core);
    if (!loop || this.board.chip.wdt.running) return;
    if (loop.handler) {
      this.fail("hung", `its ${loop.handler} handler is missing, or stuck in an endless loop, at ${loop.address}`);
    } else if (this.options.failOnFreeze && this.state.hasFrameLoop) {
      this.fail("hung", `it has stopped in an endless loop at ${loop.address}`);
    } else this.warn(`The game has stopped in an endless loop at ${loop.address}.`);
  }

  private requestReset(cause: ResetCause): void {
    this.state.pendingReset = cause;
    this.core.stop();
  }

  private reset(cause: ResetCause): void {
    this.state.pendingReset = undefined;
    this.state.lastReset = cause;
    if (this.state.blindResets++ >= MAX_BLIND_RESETS) {
      this.fail("hung", `it has reset ${MAX_BLIND_RESETS} times in a row without reading the buttons`);
    }
    this.board.driveSpeaker(this.now, 0);
    this.board.chip.reset(cause, BOOTLOADER_BYTES);
  }

  private fail(verb: string, cause: string): void {
    this.state.failure ??= `${this.program.name} ${verb} in frame ${this.state.frame + 1}: ${cause}.`;
    this.core.stop();
  }

  private warn(message: string): void {
    if (this.board.isMuted || this.warnings.has(message) || this.warnings.size >= MAX_WARNINGS) return;
    this.warnings.add(message);
    this.flushPrinted();
    this.options.onWarning?.(message);
  }

  private flushPrinted(): void {
    if (this.printed.length === 0) return;
    this.options.onPrint?.(this.printDecoder.decode(Uint8Array.from(this.printed.splice(0)), { stream: true }));
  }

  private reportTransfer(transfer: PanelTransfer): void {
    const frameStartMs = this.state.frameStartCycle / CYCLES_PER_MS;
    const { startMs, endMs } = transfer;
    this.options.onTransfer?.({ ...transfer, startMs: startMs - frameStartMs, endMs: endMs - frameStartMs });
  }

  private save(): FirmwareCheckpoint {
    return { processor: this.core.save(), parts: saveStates([this, this.board]), card: this.card.save() };
  }

  private restore({ processor, parts, card }: FirmwareCheckpoint): void {
    this.core.restore(processor);
    restoreStates([this, this.board], parts);
    this.card.restore(card);
  }
}

function probeOf(core: Processor, lastFrame: { readonly load: number }): ProcessorProbe {
  return {
    get instructions(): number {
      return core.instructions;
    },
    get load(): number {
      return lastFrame.load;
    },
    readRam: () => core.memory.state.ram.slice(),
  };
}
