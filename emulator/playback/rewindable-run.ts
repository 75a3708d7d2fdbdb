import type { ButtonMask } from "../board/buttons.ts";
import type { CardOverlay } from "../board/card.ts";
import type { Checkpoint, Game, Machine, MachineOptions, PanelTransfer, SetUpChoices } from "../board/machine.ts";
import { SpareMachines } from "./spare-machines.ts";
import { type Moment, SparseHistory } from "./sparse-history.ts";

const MAX_PICTURES = 512;
const MAX_CHECKPOINTS = 1024;
const CHECKPOINT_STRIDE = 16;
/** The library's display goes out in 128 transfers. */
const MAX_TRANSFERS_KEPT = 512;
/** A sum of frames' lengths may fall this far short of the time that they fill. */
const ROUNDING_MS = 0.01;

/** All that decides a run of a game. */
export interface Recording {
  seed: number;
  /** What lay over the game's own files at the start. */
  card: CardOverlay;
  /** What a scenario has overruled of a compiled game's set-up. */
  choices?: SetUpChoices;
  /** Item 0 is frame 1. */
  inputs: readonly ButtonMask[];
}

export interface FrameTiming {
  durationMs: number;
  /** The first few hundred. The totals count them all. */
  transfers: PanelTransfer[];
  transferCount: number;
  transferMs: number;
}

export type PeakLoad = Pick<FrameFacts, "load" | "durationMs">;

type OwnOptions = "seed" | "card" | "onTransfer" | "onPrint" | "onWarning" | "checkDma";

export interface RewindOptions extends Omit<MachineOptions, OwnOptions> {
  /** Called before each replayed frame, and with 0 before a machine starts. One that has run before will end. */
  onReplay?(frame: number, runBefore: boolean): void;
  /** Like `onWarning`, it hears of a frame once, however often that is replayed. Frame 0 is the game's start. */
  onPrint?(text: string, frame: number): void;
  onWarning?(message: string, frame: number): void;
  /** A checkpoint of an earlier run of the same recording, to save replaying up to it. */
  shortcut?: Moment<Checkpoint>;
}

/** What is kept of every frame that has been run, or has crashed. */
interface FrameFacts {
  durationMs: number;
  /** From 0 to 1: the share of the frame in which the processor worked or, for a cart, the bus. */
  load: number;
  warned: boolean;
}

/**
 * A run that can go back. Any frame is reached by replaying the recorded input, from a checkpoint where the machine
 * has them, and otherwise from a spare machine or the start.
 */
export class RewindableRun {
  machine: Machine;
  /** Of the frame that the machine is on. */
  timing: FrameTiming = noTiming();
  private readonly inputs: ButtonMask[];
  private readonly facts: (FrameFacts | undefined)[] = [];
  private readonly pictures = new SparseHistory<Uint16Array>(MAX_PICTURES, 1);
  private readonly checkpoints = new SparseHistory<Checkpoint>(MAX_CHECKPOINTS, CHECKPOINT_STRIDE);
  private readonly spares: SpareMachines;
  /** The frame that is under way, if this is its first time. */
  private firstRun: { frame: number; facts: FrameFacts } | undefined;
  /** How many frames the shortcut passes over, and the machine that runs them in idle time. */
  private readonly skipped: { frames: number; machine?: Machine };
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
    this.machine = this.enter(0, () => this.restartMachine());
    this.remember(this.machine);
    this.skipped = { frames: options.shortcut?.frame ?? 0 };
    if (options.shortcut) this.checkpoints.keep(options.shortcut);
  }

  /** Runs a new frame in place of whatever was recorded from here on, and returns its length in emulated ms. */
  step(buttons: ButtonMask): number {
    const { frame } = this.machine;
    if (this.midFrame) this.seek(frame);
    if (frame < this.inputs.length) this.forgetAfter(frame);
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
      else this.machine = spare ?? this.restartMachine();
      this.timing = noTiming();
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
    return this.machine.checkpoints ? this.runSkippedFrame() : this.spares.catchUp(this.furthest);
  }

  /** The checkpoint to reach `frame` from. It is an earlier frame's, since only running a frame shows its timing. */
  shortcutTo(frame: number): Moment<Checkpoint> | undefined {
    return this.checkpoints.latest(Math.max(frame - 1, 0));
  }

  /** A picture from `frame` or shortly before it, if that frame has been run. This runs nothing. */
  preview(frame: number): Uint16Array | undefined {
    return this.facts[frame] && this.pictures.latest(frame)?.item;
  }

  /** The recording cut into at most this many equal parts, each with its highest load and its longest frame. */
  peakLoads(columns: number): PeakLoad[] {
    const frames = this.inputs.length;
    const peaks = Array.from({ length: Math.min(columns, frames) }, () => ({ load: 0, durationMs: 0 }));
    for (let frame = 1; frame <= frames; frame++) {
      const peak = peaks[Math.floor(((frame - 1) * peaks.length) / frames)];
      peak.load = Math.max(peak.load, this.facts[frame]?.load ?? 0);
      peak.durationMs = Math.max(peak.durationMs, this.facts[frame]?.durationMs ?? 0);
    }
    return peaks;
  }

  /** The first of the frames that fill the last `spanMs` up to the machine's. It may move the machine. */
  firstFrameWithin(spanMs: number): number {
    let frame = this.machine.frame;
    for (let leftMs = spanMs; frame > 1; frame--) {
      if (!this.facts[frame]) this.seek(frame);
      leftMs -= this.facts[frame]?.durationMs ?? 0;
      if (leftMs < ROUNDING_MS) break;
    }
    return frame;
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

  private restartMachine(): Machine {
    this.options.onReplay?.(0, false);
    return this.startMachine();
  }

  private startMachine(): Machine {
    const { seed, card, choices } = this.recording;
    let machine: Machine | undefined;
    machine = this.game.start({
      ...this.options,
      ...choices,
      seed,
      card,
      onPrint: (text) => this.firstRun && this.options.onPrint?.(text, this.firstRun.frame),
      onWarning: (message) => this.noteWarning(message),
      onTransfer: (transfer) => machine && machine === this.machine && this.noteTransfer(transfer),
      // The check takes as long as a simple cart's frame. A frame that warned needs it again, to warn only once.
      checkDma: () => Boolean(this.firstRun ?? this.facts[machine ? machine.frame + 1 : 0]?.warned),
    });
    return machine;
  }

  private advance(): void {
    this.timing = noTiming();
    this.midFrame = true;
    this.timing.durationMs = this.runFrame(this.machine);
    this.midFrame = false;
    this.furthest = Math.max(this.furthest, this.machine.frame);
  }

  private runSkippedFrame(): boolean {
    const { skipped } = this;
    if (skipped.frames === 0) return false;
    skipped.machine ??= this.startMachine();
    if (skipped.machine.frame < skipped.frames) {
      this.runFrame(skipped.machine);
      skipped.machine.takeSound();
    } else {
      skipped.frames = 0;
      skipped.machine = undefined;
    }
    return true;
  }

  private runFrame(machine: Machine): number {
    const durationMs = this.enter(machine.frame + 1, (facts) => {
      const hadOverrun = machine.overrunWarning !== undefined;
      const wasStalled = machine.activity?.isStalled;
      facts.durationMs = machine.step(this.inputs[machine.frame]);
      // Play has no end at which to count them, so the first is reported, as a cart's is.
      if (!hadOverrun && machine.overrunWarning) this.noteWarning(machine.overrunWarning);
      // Whoever is playing can tell a hang from a long wait, so this only says where the game is.
      if (!wasStalled && machine.activity?.isStalled && machine.debug && !facts.warned) {
        this.noteWarning(
          machine.debug.withStack(
            `In frame ${machine.frame} the game stopped reading its buttons. If it has hung, this is where.`,
          ),
        );
      }
      facts.load = machine.processor?.load ?? this.timing.transferMs / facts.durationMs;
      return facts.durationMs;
    });
    this.remember(machine);
    return durationMs;
  }

  /** Runs the game's code for `frame`, and passes its output on if this is the first time. */
  private enter<Result>(frame: number, run: (facts: FrameFacts) => Result): Result {
    const known = this.facts[frame];
    const facts = known ?? { durationMs: 0, load: 0, warned: false };
    this.facts[frame] = facts;
    if (!known) this.firstRun = { frame, facts };
    try {
      return run(facts);
    } finally {
      this.firstRun = undefined;
    }
  }

  private remember(machine: Machine): void {
    const { frame, checkpoints } = machine;
    this.pictures.offer(frame, () => machine.readScreen());
    if (checkpoints) this.checkpoints.offer(frame, () => checkpoints.save());
  }

  private forgetAfter(frame: number): void {
    this.inputs.length = this.furthest = frame;
    this.facts.length = frame + 1;
    this.skipped.frames = Math.min(this.skipped.frames, frame);
    for (const history of [this.pictures, this.checkpoints, this.spares]) history.dropAfter(frame);
  }

  private noteWarning(message: string): void {
    if (!this.firstRun) return;
    this.firstRun.facts.warned = true;
    this.options.onWarning?.(message, this.firstRun.frame);
  }

  private noteTransfer(transfer: PanelTransfer): void {
    const { timing } = this;
    timing.transferCount++;
    timing.transferMs += transfer.endMs - transfer.startMs;
    if (timing.transfers.length === MAX_TRANSFERS_KEPT) return;
    timing.transfers.push(transfer);
    this.slices?.push(this.machine.readScreen());
  }
}

function noTiming(): FrameTiming {
  return { durationMs: 0, transfers: [], transferCount: 0, transferMs: 0 };
}
