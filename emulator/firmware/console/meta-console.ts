// The whole console: processor, board, bootloader and card. It knows nothing of frames or of any library. It runs until
// a limit and says why it stopped, and can be looked at, changed, saved and restored at any such point.

import { COMPILED_CONSOLE } from "#compiled-console";
import type { CardFiles } from "../../board/card.ts";
import { Clock } from "../../board/clock.ts";
import type { PanelTransfer } from "../../board/machine.ts";
import { BOOTLOADER_BYTES, isFlash, isRam, offsetOf } from "../bus/memory.ts";
import { restoreStates, type SavedStates, saveStates } from "../bus/saved-state.ts";
import type { SdCard, SdCardCheckpoint } from "../card/sd-card.ts";
import type { Shortcut } from "../cpu/fast/shortcuts.ts";
import { ProcessorFault } from "../cpu/model/fault.ts";
import { type Limit, Processor, type ProcessorCheckpoint, type StopReason } from "../cpu/processor.ts";
import type { ResetCause } from "../samd21/pm.ts";
import { Bootloader } from "./bootloader.ts";
import { MetaBoard } from "./meta-board.ts";

/** A game that resets this many times in a row without reading the buttons is never going to start. */
const MAX_BLIND_RESETS = 16;

/**
 * Beyond the processor's own reasons: the buttons have just been selected for another read, or the program can go no
 * further. A "stop" may be for a reset, which has then been made.
 */
export type ConsoleStop = Exclude<StopReason, "pause"> | "buttons" | "failure";

/** As in "Game crashed in frame 3: it read 4 bytes at…". */
export interface ConsoleFailure {
  readonly verb: "crashed" | "stopped" | "hung";
  readonly cause: string;
}

export interface ConsoleOptions {
  /** Of the noise on the analog inputs. */
  readonly seed?: number;
  readonly sound?: boolean;
  readonly shortcuts?: readonly Shortcut[];
  /** What the computer on the USB cable copies to a drive, if the game offers one. */
  readonly driveFiles?: CardFiles;
  /** A program has been put into flash, at the start or by the bootloader, and is about to start. */
  onInstall?(image: Uint8Array): void;
  /** The first byte has been read since the buttons were selected. */
  onButtonRead?(): void;
  /** A byte from any serial port, USB included. */
  onSerialByte?(byte: number): void;
  /** Times count from power-on. */
  onTransfer?(transfer: PanelTransfer): void;
  /** Called at the first boundary after its cause, where the registers are current. */
  onWarning?(message: string): void;
}

export interface ConsoleCheckpoint {
  readonly processor: ProcessorCheckpoint;
  readonly parts: SavedStates;
  readonly card: SdCardCheckpoint;
  /** Those that the listener has yet to hear, as before the first run. */
  readonly warnings: readonly string[];
}

export class MetaConsole {
  readonly state = {
    /** Whether the buttons have been read since the last stop for them. If so, selecting them makes another. */
    hasRead: false,
    stopsForButtons: false,
    pendingReset: undefined as ResetCause | undefined,
    blindResets: 0,
    /** Once set, the console goes no further. */
    failure: undefined as ConsoleFailure | undefined,
  };
  readonly processor: Processor;
  readonly board: MetaBoard;
  /** The hard fault behind a failure that has just happened, if that is what it was. */
  fault: ProcessorFault | undefined = undefined;
  private readonly bootloader: Bootloader;
  private readonly warnings = new Set<string>();

  constructor(
    readonly card: SdCard,
    private options: ConsoleOptions,
  ) {
    const { state } = this;
    this.processor = new Processor(new Clock(), {
      shortcuts: options.shortcuts,
      onBreakpoint: (comment) => this.bootloader.serve(comment),
      onResetRequest: () => this.requestReset("system", "The game has reset itself."),
    });
    this.board = new MetaBoard(this.processor, card, {
      files: () => this.options.driveFiles ?? new Map(),
      seed: options.seed ?? 0,
      sound: options.sound ?? false,
      onButtonsSelected: () => {
        if (!state.hasRead) return;
        state.hasRead = false;
        state.stopsForButtons = true;
        this.processor.pauseAtOnce();
      },
      onButtonRead: () => {
        state.hasRead = true;
        state.blindResets = 0;
        this.options.onButtonRead?.();
      },
      onSerialByte: (byte) => this.options.onSerialByte?.(byte),
      onTransfer: options.onTransfer,
      onWatchdog: () => this.requestReset("watchdog", "The watchdog timed out and reset the game."),
      onWarning: (message) => this.warn(message),
    });
    this.bootloader = new Bootloader(this.processor, this.board.chip.nvmctrl, card, {
      installed: (image) => this.options.onInstall?.(image),
      restart: () => this.requestReset("system"),
      fail: (cause) => this.fail({ verb: "stopped", cause }),
      warn: (message) => this.warn(message),
    });
    if (COMPILED_CONSOLE) this.processor.useCompiledModel(COMPILED_CONSOLE, this);
  }

  /** A program starts as the loader would start it, after a system reset and with the panel awake, unless `isColdBoot`. */
  switchOn(image: Uint8Array, isColdBoot: boolean): void {
    this.bootloader.install(image);
    if (!isColdBoot) this.board.panel.wake();
    this.reset(isColdBoot ? "powerOn" : "system");
  }

  /** Lends `act` a console that has not yet run, with seed 0 and nobody listening. Afterwards it is as new again. */
  lend<Result>(act: () => Result): Result {
    const { options } = this;
    this.options = {};
    const result = this.undoing(() => {
      this.board.seedNoise(0);
      return act();
    });
    this.processor.forgetWhatRan();
    this.options = options;
    return result;
  }

  run(limit?: Limit): ConsoleStop {
    const { state } = this;
    while (!state.failure && !state.stopsForButtons) {
      const reason = this.runProcessor(limit);
      for (const message of this.warnings) this.options.onWarning?.(message);
      this.warnings.clear();
      if (reason === "stop" && state.pendingReset) this.reset(state.pendingReset);
      const givesWay = reason === "pause" || state.failure || (state.stopsForButtons && reason !== "watchpoint");
      if (!givesWay) return reason;
    }
    state.stopsForButtons = false;
    this.board.chip.catchUp();
    return state.failure ? "failure" : "buttons";
  }

  /** What the processor would read here, cut short where nothing is mapped. Nothing changes, not even a device. */
  peek(address: number, length: number): Uint8Array {
    const { bus, memory } = this.processor;
    const offset = bus.locate(address, length);
    if (offset >= 0) return memory.bytes.slice(offset, offset + length);
    const bytes: number[] = [];
    this.undoing(() => {
      this.processor.catchUp();
      for (let at = address; bytes.length < length && (offsetOf(at) >= 0 || bus.find(at)); ) {
        // A device gives what lies at the address, whatever the size of the register there.
        bytes.push(bus.read(at++, 1));
      }
    });
    return Uint8Array.from(bytes);
  }

  /** Writes RAM or flash, or makes one aligned write to a device. Says whether it could. */
  poke(address: number, bytes: Uint8Array): boolean {
    const { bus, memory } = this.processor;
    const { length } = bytes;
    const offset = bus.locate(address, length);
    if (isRam(offset)) memory.bytes.set(bytes, offset);
    else if (isFlash(offset)) memory.programFlash(address, bytes);
    else if ((length === 1 || length === 2 || length === 4) && address % length === 0 && bus.find(address)) {
      this.processor.catchUp();
      bus.write(
        address,
        bytes.reduceRight((value, byte) => (value << 8) | byte),
        length,
      );
    } else return length === 0;
    return true;
  }

  /** For the listener, at the next boundary. */
  warn(message: string): void {
    this.warnings.add(message);
    this.processor.pause();
  }

  /** Ends the run for good, at the next boundary if it is under way. */
  fail(failure: ConsoleFailure): void {
    this.state.failure ??= failure;
    this.processor.stop();
  }

  save(): ConsoleCheckpoint {
    const { processor, board, card } = this;
    const parts = saveStates({ console: this, board });
    return { processor: processor.save(), parts, card: card.save(), warnings: [...this.warnings] };
  }

  restore({ processor, parts, card, warnings }: ConsoleCheckpoint): void {
    this.processor.restore(processor);
    restoreStates({ console: this, board: this.board }, parts);
    this.card.restore(card);
    this.warnings.clear();
    for (const message of warnings) this.warn(message);
    this.fault = undefined;
  }

  private runProcessor(limit: Limit | undefined): StopReason {
    try {
      const reason = this.processor.run(limit);
      if (reason === "stop") this.board.chip.catchUp();
      return reason;
    } catch (error) {
      if (!(error instanceof ProcessorFault)) throw error;
      this.fault = error;
      this.fail({ verb: "crashed", cause: error.message });
      return "pause";
    }
  }

  /** Nobody hears of what `act` causes, and the console is then put back as it was. */
  private undoing<Result>(act: () => Result): Result {
    const { fault } = this;
    const checkpoint = this.save();
    const result = this.board.muted(act);
    this.restore(checkpoint);
    this.fault = fault;
    return result;
  }

  private requestReset(cause: ResetCause, warning?: string): void {
    if (warning) this.warn(warning);
    this.state.pendingReset = cause;
    this.processor.stop();
  }

  private reset(cause: ResetCause): void {
    this.state.pendingReset = undefined;
    if (this.state.blindResets++ >= MAX_BLIND_RESETS) {
      this.fail({ verb: "hung", cause: `it has reset ${MAX_BLIND_RESETS} times in a row without reading the buttons` });
    }
    this.board.driveSpeaker(this.processor.cycles, 0);
    this.board.chip.reset(cause, BOOTLOADER_BYTES);
  }
}
