import type { ButtonMask } from "../board/buttons.ts";
import type { CardOverlay } from "../board/card.ts";
import type { Checkpoint, Game, Machine, MachineOptions, PanelTransfer } from "../board/machine.ts";
import { SpareMachines } from "./spare-machines.ts";
import { type Moment, SparseHistory } from "./sparse-history.ts";

const MAX_PICTURES = 512;
const MAX_CHECKPOINTS = 1024;
const CHECKPOINT_STRIDE = 16;
/** The library's display goes out in 128 transfers. */
const MAX_TRANSFERS_KEPT = 512;

/** All that decides a run of a game. */
export interface Recording {
  seed: number;
  /** What lay over the game's own files at the start. */
  card: CardOverlay;
  /** Item 0 is frame 1. */
  inputs: readonly ButtonMask[];
}

export interface FrameTiming {
  durationMs: number;
  transfers: PanelTransfer[];
}

export interface RewindOptions extends Omit<MachineOptions, "seed" | "card" | "onTransfer" | "compareBytes"> {
  /** Called before each replayed frame, and with 0 before a machine starts. One that has run before will end. */
  onReplay?(frame: number, runBefore: boolean): void;
  /** A checkpoint of an earlier run of the same recording, to save replaying up to it. */
  shortcut?: Moment<Checkpoint>;
}

/**
 * A run that can go back. Any frame is reached by replaying the recorded input, from a checkpoint where the machine
 * has them, and otherwise from a spare machine or the start.
 */
export class RewindableRun {
  machine: Machine;
  /** Of the frame that the machine is on. */
  timing: FrameTiming = { durationMs: 0, transfers: [] };
  private readonly inputs: ButtonMask[];
  private readonly pictures = new SparseHistory<Uint16Array>(MAX_PICTURES, 1);
  private readonly checkpoints = new SparseHistory<Checkpoint>(MAX_CHECKPOINTS, CHECKPOINT_STRIDE);
  private readonly spares: SpareMachines;
  /** Set while a spare runs, which nobody should hear of. */
  private preparing = false;
  /** A frame that crashed has left the machine between two frames. */
  private midFrame = false;
  /** The last frame that has run to its end on this game, with the input as it stands. */
  private furthest = 0;
  private slices: Uint16Array[] | undefined;

  constructor(
    private readonly game: Game,
    private readonly recording: Recording,
    private readonly options: RewindOptions = {},
  ) {
    this.inputs = [...recording.inputs];
    this.spares = new SpareMachines(() => this.startMachine(), this.inputs);
    this.machine = this.startMachine();
    this.remember();
    if (options.shortcut) this.checkpoints.keep(options.shortcut);
  }

  /** Runs a new frame in place of whatever was recorded from here on, and returns its length in emulated ms. */
  step(buttons: ButtonMask): number {
    const { frame } = this.machine;
    if (this.midFrame) this.seek(frame);
    if (frame < this.inputs.length) {
      this.inputs.length = this.furthest = frame;
      this.pictures.dropAfter(frame);
      this.checkpoints.dropAfter(frame);
      this.spares.dropAfter(frame);
    }
    this.inputs.push(buttons);
    this.advance();
    return this.timing.durationMs;
  }

  /** Goes to the end of a recorded frame. What follows it stays recorded. */
  seek(frame: number): void {
    const target = Math.min(frame, this.inputs.length);
    const shortcut = this.shortcutTo(target);
    const mustGoBack = this.midFrame || target < this.machine.frame;
    const spare = this.spares.takeBetween(mustGoBack ? 0 : this.machine.frame, target);
    if (mustGoBack || spare || (shortcut?.frame ?? 0) > this.machine.frame) {
      if (shortcut) this.machine.checkpoints?.restore(shortcut.item);
      else this.machine = spare ?? this.startMachine();
      this.timing = { durationMs: 0, transfers: [] };
      this.midFrame = false;
    }
    while (this.machine.frame < target) {
      this.options.onReplay?.(this.machine.frame + 1, this.machine.frame < this.furthest);
      this.advance();
      this.machine.takeSound();
    }
  }

  /** Does about a frame's work towards making later seeks quick. Returns false when there is none to do. */
  prepare(): boolean {
    this.preparing = true;
    try {
      return !this.machine.checkpoints && this.spares.catchUp(this.furthest);
    } finally {
      this.preparing = false;
    }
  }

  /** The checkpoint to reach `frame` from. It is an earlier frame's, since only running a frame shows its timing. */
  shortcutTo(frame: number): Moment<Checkpoint> | undefined {
    return this.checkpoints.latest(Math.max(frame - 1, 0));
  }

  /** A picture from `frame` or shortly before it, without running anything. */
  preview(frame: number): Uint16Array | undefined {
    return this.pictures.latest(frame)?.item;
  }

  /** Runs the current frame again, for the picture after each of its transfers. */
  replaySlices(): Uint16Array[] {
    const { frame } = this.machine;
    const slices: Uint16Array[] = [];
    this.seek(Math.max(frame - 1, 0));
    this.slices = slices;
    this.seek(frame);
    this.slices = undefined;
    return slices;
  }

  private startMachine(): Machine {
    const { seed, card } = this.recording;
    const { onReplay, onPrint, onWarning } = this.options;
    if (!this.preparing) onReplay?.(0, false);
    return this.game.start({
      ...this.options,
      seed,
      card,
      onPrint: (text) => this.preparing || onPrint?.(text),
      onWarning: (message) => this.preparing || onWarning?.(message),
      onTransfer: (transfer) => this.preparing || this.noteTransfer(transfer),
      // Looking for DMA misuse takes as long as a simple cart's frame, so a frame is checked only the first time.
      compareBytes: () => (this.preparing || (this.furthest > 0 && this.machine.frame < this.furthest) ? 0 : 1),
    });
  }

  private advance(): void {
    this.timing = { durationMs: 0, transfers: [] };
    this.midFrame = true;
    this.timing.durationMs = this.machine.step(this.inputs[this.machine.frame]);
    this.midFrame = false;
    this.furthest = Math.max(this.furthest, this.machine.frame);
    this.remember();
  }

  private remember(): void {
    const { machine } = this;
    const { frame, checkpoints } = machine;
    this.pictures.offer(frame, () => machine.readScreen());
    if (checkpoints) this.checkpoints.offer(frame, () => checkpoints.save());
  }

  private noteTransfer(transfer: PanelTransfer): void {
    if (this.timing.transfers.length === MAX_TRANSFERS_KEPT) return;
    this.timing.transfers.push(transfer);
    this.slices?.push(this.machine.readScreen());
  }
}
