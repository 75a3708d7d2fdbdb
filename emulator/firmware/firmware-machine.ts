// Frames, as a layer over the console. A compiled game has none of its own, so its button reads are counted: read N gets
// frame N's buttons, and frame N ends as the buttons are selected for read N+1, however slow the code between them is.
import type { ButtonMask } from "../board/buttons.ts";
import type { CardFollower, CardOverlay } from "../board/card.ts";
import { CYCLES_PER_MS } from "../board/clock.ts";
import { GameFailure, InputError } from "../board/errors.ts";
import type { FirmwareBundle } from "../board/game-bundle.ts";
import type {
  Activity,
  Checkpoints,
  Machine,
  MachineOptions,
  PanelTransfer,
  ProcessorProbe,
  SetUp,
} from "../board/machine.ts";
import { isWholeCard } from "../formats/card-layout.ts";
import { overlayShipped } from "../formats/shipped-files.ts";
import { knownImage } from "./arduino/known-image.ts";
import { LibraryProbes } from "./arduino/library-probes.ts";
import { CABLE_OUT_WARNING } from "./arduino/set-up.ts";
import { watchWavFiles } from "./arduino/wav-watch.ts";
import { restoreStates, type SavedStates, type StatefulParts, saveStates } from "./bus/saved-state.ts";
import { SdCard } from "./card/sd-card.ts";
import { startingFiles } from "./card/starting-files.ts";
import { findEndlessLoop } from "./console/endless-loop.ts";
import { type ConsoleCheckpoint, type ConsoleFailure, MetaConsole } from "./console/meta-console.ts";
import { SHORTCUTS } from "./cpu/fast/shortcuts.ts";
import type { Limit } from "./cpu/processor.ts";
import { Overruns } from "./overruns.ts";

/** This long after the last button read, time ends the frame. */
const STALL_CYCLES = 10_000 * CYCLES_PER_MS;
/** From then on, it ends one this often. Until then, this is how often to look for an endless loop. */
const TIMED_FRAME_CYCLES = 250 * CYCLES_PER_MS;
/** Once a game has gone this long without reading the buttons, `onLongFrame` is called at the usual frame rate. */
const LONG_FRAME_CYCLES = 200 * CYCLES_PER_MS;
const PICTURE_CYCLES = 40 * CYCLES_PER_MS;
/** A program that has not begun a frame loop by now has none. */
const LOOP_TRIAL_MS = 60_000;
/** Past this many, warnings are dropped: a stray pointer could otherwise make one for every address. */
const MAX_WARNINGS = 20;
/** Raise it when the state of any part changes its shape or its meaning. */
const CHECKPOINT_VERSION = 2;

export interface FirmwareCheckpoint {
  readonly version: number;
  readonly game: { readonly name: string; readonly fingerprint: string };
  readonly console: ConsoleCheckpoint;
  readonly parts: SavedStates;
}

/** Why `advance` returned. */
export type FrameStop = "frame" | "limit" | "breakpoint" | "watchpoint";

export class FirmwareMachine implements Machine {
  readonly state = {
    frame: 0,
    isInFrame: false,
    frameStartCycle: 0,
    idleCyclesAtStart: 0,
    lastReadCycle: 0,
    /** When the game is next looked at, unless it reads the buttons first. */
    checkCycle: 0,
    /** Of the last frame. */
    endedByTime: false,
    durationMs: 0,
    load: 0,
    /** The panel's `wakeCount` at the last button read. */
    wakeCountAtRead: -1,
    hasFrameLoop: false,
    warnings: [] as string[],
    /** The last bytes printed, which may be the start of a character. */
    printedTail: [] as number[],
    /** Once set, the machine goes no further. */
    failure: undefined as string | undefined,
  };
  readonly console: MetaConsole;
  readonly setUp: SetUp;
  readonly processor: ProcessorProbe;
  readonly checkpoints: Checkpoints = {
    save: () => this.save(),
    restore: (checkpoint) => this.restore(checkpoint as FirmwareCheckpoint),
  };
  private readonly library: LibraryProbes;
  protected readonly pace = new Overruns((frame) => this.noteWorstOverrun(frame));
  private readonly printDecoder = new TextDecoder();
  private readonly printed: number[] = [];
  private loopsWhenWarm: boolean | undefined;

  constructor(
    protected readonly program: FirmwareBundle,
    protected readonly options: MachineOptions = {},
  ) {
    const { files, image } = program;
    const card = new SdCard();
    this.console = new MetaConsole(card, {
      seed: options.seed,
      sound: options.sound,
      shortcuts: options.interpret ? [] : SHORTCUTS.filter((shortcut) => !options.without?.includes(shortcut)),
      driveFiles: options.card?.size ? overlayShipped(files, options.card) : files,
      onInstall: (installed) => this.prepareFor(installed),
      onButtonRead: () => this.noteButtonRead(),
      onSerialByte: (byte) => this.printed.push(byte),
      onTransfer: options.onTransfer && ((transfer) => this.reportTransfer(transfer)),
      onWarning: (message) => this.warn(message),
    });
    this.setUp = chooseSetUp(program, options, options.interpret ? undefined : this.console);
    card.format(startingFiles(files, this.setUp.folder ?? "", options.card));
    this.library = new LibraryProbes(this.console.processor, options.seed ?? 0, (millis, budgetMs) =>
      this.pace.noteLibraryFrame(this.state.frame + 1, millis, budgetMs),
    );
    watchWavFiles(card, this.console.board.chip.timers.TC5, (message) => this.console.warn(message));
    this.processor = probeOf(this.console, this.state);
    this.console.switchOn(image, options.coldBoot ?? false);
  }

  get frame(): number {
    return this.state.frame;
  }

  get activity(): Activity {
    return { isStalled: this.state.endedByTime && this.isInGameLoop, ...this.console.board.totalOutput };
  }

  get overrunWarning(): string | undefined {
    return this.pace.warning;
  }

  get cardRevision(): number {
    return this.console.card.revision;
  }

  step(buttons: ButtonMask): number {
    const { state } = this;
    const { onLongFrame } = this.options;
    const nextPicture = (): number => Math.max(this.now + PICTURE_CYCLES, state.lastReadCycle + LONG_FRAME_CYCLES);
    while (this.advance(buttons, onLongFrame && { cycle: nextPicture() }) !== "frame") {
      if (this.now < state.lastReadCycle + LONG_FRAME_CYCLES) continue;
      onLongFrame?.(this, (this.now - state.frameStartCycle) / CYCLES_PER_MS);
    }
    return state.durationMs;
  }

  finish(): void {
    const { state } = this.pace;
    const warning = state.isReported ? undefined : this.overrunWarning;
    if (warning !== undefined) this.warnOfOverruns(warning);
    state.isReported = true;
  }

  /** Runs on in frame `frame + 1`, whose buttons these are, until it ends or there is a reason to pause. */
  advance(buttons: ButtonMask, limit?: Limit): FrameStop {
    const { state } = this;
    this.console.board.spiBus.state.buttons = buttons;
    if (state.failure === undefined && !state.isInFrame) this.beginFrame();
    const stop = state.failure === undefined ? this.runFrame(limit) : "frame";
    this.flushPrinted();
    if (stop === "frame" && state.isInFrame) this.endFrame();
    if (state.failure !== undefined) throw this.createFailure(state.failure);
    return stop;
  }

  readScreen(target?: Uint16Array): Uint16Array {
    return this.console.board.panel.readScreen(target);
  }

  peekScreen(): Uint16Array | undefined {
    return this.console.board.panel.peekScreen();
  }

  readLights(): Uint8Array {
    return this.console.board.lights.state.rgb.slice();
  }

  takeSound(): Int16Array {
    return this.console.board.speaker?.take(this.now) ?? new Int16Array(0);
  }

  readCardChanges(): CardOverlay {
    return this.console.card.readChanges();
  }

  followCard(): CardFollower {
    return this.console.card.follow();
  }

  /** Like `warn`, it is called with the registers still at the spot. */
  protected fail({ verb, cause }: ConsoleFailure): void {
    this.state.failure ??= `${this.program.name} ${verb} in frame ${this.state.frame + 1}: ${cause}.`;
  }

  protected createFailure(message: string): GameFailure {
    return new GameFailure(message, this.state.frame + 1);
  }

  protected warn(message: string): void {
    const { warnings } = this.state;
    if (warnings.includes(message) || warnings.length >= MAX_WARNINGS) return;
    warnings.push(message);
    this.flushPrinted();
    this.options.onWarning?.(message);
  }

  /** Called as that frame ends, or as the library starts the next. */
  protected noteWorstOverrun(_frame: number): void {}

  protected warnOfOverruns(message: string): void {
    this.options.onWarning?.(message);
  }

  protected get parts(): StatefulParts {
    return { frames: this, library: this.library, pace: this.pace };
  }

  private get now(): number {
    return this.console.processor.cycles;
  }

  /** After a power-on, the library's title screen has a frame loop even if the program has none. A warm start tells. */
  private get isInGameLoop(): boolean {
    if (!this.state.hasFrameLoop || !this.options.coldBoot) return this.state.hasFrameLoop;
    this.loopsWhenWarm ??= beginsFrameLoop(this.program, this.options);
    return this.loopsWhenWarm;
  }

  protected prepareFor(image: Uint8Array): void {
    const { guesses, sites, regions } = knownImage(this.program, image);
    const usb = this.options.usb ?? guesses.usb();
    this.console.board.computer.state.isPluggedIn = usb === "in";
    if (usb === "out" && this.options.usb === undefined) this.console.warn(CABLE_OUT_WARNING);
    this.library.use(sites);
    this.console.processor.shareCode(regions);
    this.pace.forgetPace();
  }

  protected beginFrame(): void {
    const { state, now } = this;
    state.isInFrame = true;
    state.frameStartCycle = now;
    state.idleCyclesAtStart = this.console.processor.idleCycles;
    state.checkCycle = now + TIMED_FRAME_CYCLES;
    this.console.processor.setStop(state.checkCycle);
  }

  private runFrame(limit: Limit | undefined): FrameStop {
    const { state } = this;
    for (;;) {
      const stop = this.console.run(limit);
      if (stop === "failure") this.fail(this.console.state.failure as ConsoleFailure);
      else if (stop !== "buttons" && stop !== "stop") return stop;
      const isCheck = stop === "stop" && this.now >= state.checkCycle;
      if (isCheck) this.checkForEndlessLoop();
      const isTimedOut = isCheck && this.now >= state.lastReadCycle + STALL_CYCLES;
      if (stop === "buttons" || isTimedOut || state.failure !== undefined) {
        state.endedByTime = isTimedOut;
        return "frame";
      }
      if (isCheck) state.checkCycle += TIMED_FRAME_CYCLES;
      this.console.processor.setStop(state.checkCycle);
    }
  }

  private endFrame(): void {
    const { state } = this;
    const cycles = this.now - state.frameStartCycle;
    state.isInFrame = false;
    state.durationMs = cycles / CYCLES_PER_MS;
    // The next read belongs to the frame in which it falls.
    if (state.endedByTime) this.console.state.hasRead = false;
    this.console.card.endFrame(state.durationMs, !state.endedByTime || state.failure !== undefined);
    if (state.failure !== undefined) return;
    state.load = 1 - (this.console.processor.idleCycles - state.idleCyclesAtStart) / cycles;
    state.frame++;
    if (!this.library.knowsPace && !state.endedByTime) this.pace.noteOtherFrame(state.frame, state.durationMs);
  }

  private noteButtonRead(): void {
    const { state } = this;
    const { wakeCount } = this.console.board.panel.state;
    // Start-up code reads the buttons too, once before it wakes the panel and once after. Only a loop repeats.
    state.hasFrameLoop ||= state.wakeCountAtRead === wakeCount;
    state.wakeCountAtRead = wakeCount;
    state.lastReadCycle = this.console.processor.events.now;
    state.checkCycle = state.lastReadCycle + TIMED_FRAME_CYCLES;
  }

  /** Outside a handler an endless loop need not be a failure: a program may well draw its picture and then stop. */
  private checkForEndlessLoop(): void {
    const loop = findEndlessLoop(this.console.processor);
    if (!loop || this.console.board.chip.wdt.running) return;
    if (loop.handler) {
      const cause = `its ${loop.handler} handler is missing, or stuck in an endless loop, at ${loop.address}`;
      this.fail({ verb: "hung", cause });
    } else if (this.options.failOnFreeze && this.isInGameLoop) {
      this.fail({ verb: "hung", cause: `it has stopped in an endless loop at ${loop.address}` });
    } else this.warn(`The game has stopped in an endless loop at ${loop.address}.`);
  }

  protected flushPrinted(): void {
    if (this.printed.length === 0) return;
    this.state.printedTail = [...this.state.printedTail, ...this.printed.slice(-3)].slice(-3);
    this.options.onPrint?.(this.printDecoder.decode(Uint8Array.from(this.printed.splice(0)), { stream: true }));
  }

  private reportTransfer(transfer: PanelTransfer): void {
    const frameStartMs = this.state.frameStartCycle / CYCLES_PER_MS;
    const { startMs, endMs } = transfer;
    this.options.onTransfer?.({ ...transfer, startMs: startMs - frameStartMs, endMs: endMs - frameStartMs });
  }

  private save(): FirmwareCheckpoint {
    return {
      version: CHECKPOINT_VERSION,
      game: { name: this.program.name, fingerprint: knownImage(this.program).fingerprint },
      console: this.console.save(),
      parts: saveStates(this.parts),
    };
  }

  protected restore(checkpoint: FirmwareCheckpoint): void {
    const { version, game, parts } = checkpoint;
    if (version !== CHECKPOINT_VERSION) throw new InputError("That checkpoint is not from this release of gbmeta.");
    if (game.fingerprint !== knownImage(this.program).fingerprint) {
      const owner =
        game.name === this.program.name ? `another build of ${game.name}` : `${game.name}, not ${this.program.name}`;
      throw new InputError(`That checkpoint is of ${owner}.`);
    }
    this.console.restore(checkpoint.console);
    restoreStates(this.parts, parts);
    this.library.setProbes();
    this.printDecoder.decode();
    this.printDecoder.decode(Uint8Array.from(this.state.printedTail), { stream: true });
  }
}

function chooseSetUp(program: FirmwareBundle, options: MachineOptions, lender: MetaConsole | undefined): SetUp {
  const { guesses, sites } = knownImage(program);
  const usb = options.usb ?? guesses.usb(lender);
  const needsFolder = program.files.size > 0 && !isWholeCard(program.files);
  const folder = needsFolder ? (options.folder ?? guesses.folderWith(usb, lender)) : undefined;
  return { folder, usb, seedsLibrary: sites.seeds.length > 0 };
}

function beginsFrameLoop(program: FirmwareBundle, { card, folder, usb, seed }: MachineOptions): boolean {
  const trial = new FirmwareMachine(program, { card, folder, usb, seed });
  try {
    for (let playedMs = 0; !trial.state.hasFrameLoop && playedMs < LOOP_TRIAL_MS; ) playedMs += trial.step(0);
  } catch (error) {
    if (!(error instanceof GameFailure)) throw error;
  }
  return trial.state.hasFrameLoop;
}

function probeOf(meta: MetaConsole, lastFrame: { readonly load: number }): ProcessorProbe {
  const { processor } = meta;
  return {
    get instructions(): number {
      return processor.instructions;
    },
    get load(): number {
      return lastFrame.load;
    },
    readRam: () => processor.memory.state.ram.slice(),
    peek: (address, length) => meta.peek(address, length),
  };
}
