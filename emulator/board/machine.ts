import type { ButtonMask } from "./buttons.ts";
import type { CardFollower, CardOverlay } from "./card.ts";
import type { DebugProbe } from "./debug-probe.ts";
import type { FirmwareBundle, GameBundle } from "./game-bundle.ts";

/** A console with a game in it. Nothing that drives one needs to know whether it runs a cart or firmware. */
export interface Machine {
  /** How many frames have finished. The first `step` runs frame 1. */
  readonly frame: number;
  /** Runs one frame with these buttons down, and returns its length in emulated ms. A crash throws `GameFailure`. */
  step(buttons: ButtonMask): number;
  /** For a compiled game whose frames have overrun: how many so far, and the worst. A cart warns of its first instead. */
  readonly overrunWarning?: string;
  /** Call at the end of a run, for the warnings that sum it up. */
  finish?(): void;
  /** Present for a game that can stop reading its buttons, as a cart cannot. */
  readonly activity?: Activity;
  /** What the panel shows: 160x128 RGB565, row by row. Fills `target` if given one. */
  readScreen(target?: Uint16Array): Uint16Array;
  /** The same picture with each pixel's bytes swapped, and not copied. Nothing if a mode of the panel alters it. */
  peekScreen(): Uint16Array | undefined;
  /**
   * As `peekScreen`, but later frames leave the array alone until the next call. It stays the same array if a frame
   * only sends the whole picture again, as `differ` tells.
   */
  lendScreen?(differ: ScreenComparison): Uint16Array | undefined;
  /** Red, green and blue bytes for each of the eight lights, in the order of their chain. */
  readLights(): Uint8Array;
  /** The sound since the last call, 16-bit mono at `SAMPLE_RATE`. Empty unless the `sound` option is on. */
  takeSound(): Int16Array;
  /** In place of `takeSound`, and far cheaper, if there has been only silence. Otherwise it says no, and drops nothing. */
  dropSilence?(): boolean;
  /** Grows when the game writes to its card, so that a host can tell cheaply when to look at it. */
  readonly cardRevision: number;
  /** The files that the game has written or deleted since it started. */
  readCardChanges(): CardOverlay;
  /** For a host that stores saves. The first new write brings the earlier ones with it. */
  followCard(): CardFollower;
  /** What a cart's main file exports. */
  readonly exports?: object;
  /** Present where there is an emulated processor to look at. */
  readonly processor?: ProcessorProbe;
  readonly debug?: DebugProbe;
  /** What was chosen for a compiled game, by the options or by guessing. */
  readonly setUp?: SetUp;
  /** Present where state can be copied. Other machines are restored by replaying their input. */
  readonly checkpoints?: Checkpoints;
}

/** What tells a game that is busy from one that has frozen. The totals count from the start. */
export interface Activity {
  /** The game has a frame loop, but its last frame was ended by time. */
  isStalled: boolean;
  printedBytes: number;
  /** The sum of the speaker's steps up and down. */
  speakerTravel: number;
}

export type UsbCable = "in" | "out";

/** The options that overrule the guesses about a compiled game. */
export type SetUpChoices = Pick<MachineOptions, "folder" | "usb">;

export interface SetUp {
  /** Where the game's files are on the card, "" being the root. Absent if it has none, or they are a whole card. */
  folder?: string;
  usb: UsbCable;
  /** Whether the official library's way of picking a seed was found, so that `random()` follows the `seed` option. */
  seedsLibrary: boolean;
}

export type ScreenComparison = (one: Uint16Array, other: Uint16Array) => boolean;

export interface ProcessorProbe {
  /** Instructions executed since reset, idle ones included. */
  readonly instructions: number;
  /** The share of the last frame, 0 to 1, that the processor did not spend waiting. */
  readonly load: number;
  /** A copy of the 32 KiB of RAM. */
  readRam(): Uint8Array;
  /** A copy of any memory or registers, cut short where nothing is mapped. It changes nothing. */
  peek(address: number, length: number): Uint8Array;
}

/** A machine's whole state between two frames. It survives `structuredClone`. */
export type Checkpoint = object;

export interface Checkpoints {
  save(): Checkpoint;
  /** Takes one of any machine that was started with the same options. That of another game or release is refused. */
  restore(checkpoint: Checkpoint): void;
}

/** One block of pixels on its way to the panel. Times count from the start of the frame. */
export interface PanelTransfer {
  startMs: number;
  endMs: number;
  firstRow: number;
  lastRow: number;
  bytes: number;
}

export interface MachineOptions {
  /** Seeds the random numbers of a cart or of the official library, and the ADC's noise. Default 0. */
  seed?: number;
  /** Laid over the game's own files: `--sd`, then earlier saves. */
  card?: CardOverlay;
  /** The game's own folder on the card, in place of the one that would be guessed. */
  folder?: string;
  /** Keep the sound for `takeSound`. The game behaves alike either way. */
  sound?: boolean;
  /** Firmware: start from power-on, with the logo and title screen. */
  coldBoot?: boolean;
  /** Firmware: no translation and no idle skipping. The results are the same. */
  interpret?: boolean;
  /** Firmware: the names of shortcuts to leave off, to time one or to find one at fault. */
  without?: readonly string[];
  /** Firmware: whether a computer is plugged in. By default it is, unless the game leaves too little RAM for that. */
  usb?: UsbCable;
  /** Firmware: a game that has a frame loop and then stops in an endless loop has hung. Otherwise it only warns. */
  failOnFreeze?: boolean;
  /** Carts: warn of writes to a buffer that the DMA still owns. Costs a copy of each transfer; a function picks which. */
  checkDma?: boolean | (() => boolean);
  /** A native comparison that gives 0 for equal bytes, if the host has one. It makes `checkDma` several times cheaper. */
  compareBytes?(a: Uint8Array, b: Uint8Array): number;
  /** Receives what the game prints, line ends included. */
  onPrint?(text: string): void;
  /** Receives each distinct warning once: DMA misuse, a frame over its time, a register that is not modelled. */
  onWarning?(message: string): void;
  /** Firmware: called every 40 ms inside a frame that goes on for over 200, with the ms since that began. */
  onLongFrame?(machine: Machine, elapsedMs: number): void;
  /** Called as each transfer completes; `readScreen` then shows the picture so far. */
  onTransfer?(transfer: PanelTransfer): void;
}

/** A loaded game. Machines started from it share no state. */
export interface Game {
  readonly kind: GameBundle["kind"];
  readonly name: string;
  /** A compiled game's image, files and symbols. */
  readonly firmware?: FirmwareBundle;
  start(options?: MachineOptions): Machine;
}
