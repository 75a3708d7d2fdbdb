import type { ButtonMask } from "../../board/buttons.ts";
import { messageOf } from "../../board/errors.ts";
import type { Machine } from "../../board/machine.ts";
import { ButtonLatch } from "../../playback/button-latch.ts";
import { type FramePart, FrameParts } from "../../playback/frame-parts.ts";
import type { FrameTiming } from "../../playback/rewindable-run.ts";
import { Scheduler } from "../../playback/scheduler.ts";
import { CardWatch } from "./card-watch.ts";
import { report } from "./serve.ts";

/**
 * The frame after a change of the buttons runs this much early, to make up for the time that it takes to compute and
 * to reach the page. It is under half a refresh, and the frames after it keep their times.
 */
const INPUT_LEAD_MS = 8;

/** A game under way: a `RewindableRun`, or a bare machine. */
export interface Run {
  readonly machine: Machine;
  readonly timing?: FrameTiming;
  step(buttons: ButtonMask): number;
}

type Playing = Partial<FramePart> & { ms: number; samples: Int16Array };

/** Keeps a run going in real time, and reports what comes out of it. */
export class FrameLoop {
  /** Give its `note` to the machine. */
  readonly longFrames = new FrameParts();
  private readonly latch = new ButtonLatch();
  private readonly scheduler = new Scheduler(
    () => this.playOn(),
    () => performance.now(),
  );
  private current: { run: Run; card: CardWatch } | undefined;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private leadMs = 0;
  /** A long frame is run at once, and then played in parts. The first is on show; the last has the frame's own picture. */
  private playing: Playing[] = [];

  /** How long it is until the next frame. */
  get idleMs(): number {
    return this.timer === undefined ? Infinity : this.scheduler.msUntilDue - this.leadMs;
  }

  hold(buttons: ButtonMask): void {
    this.latch.hold(buttons);
    this.leadMs = INPUT_LEAD_MS;
    this.awaitFrame();
  }

  /** Takes up a run that has just started or jumped, and shows where it is. */
  follow(run: Run): void {
    this.current = { run, card: new CardWatch(run.machine) };
    this.playing = [];
    this.show();
  }

  /** Leaves the last run, so that nothing more is heard of it. */
  leave(): void {
    this.setSpeed(0);
    this.current = undefined;
  }

  setSpeed(speed: number): void {
    const wasPaused = this.timer === undefined;
    if (speed === 0 || !this.current) {
      clearTimeout(this.timer);
      this.timer = undefined;
      if (this.playing.splice(0).length > 1) this.show();
      return;
    }
    this.scheduler.speed = speed;
    if (!wasPaused) return;
    this.latch.settle();
    this.scheduler.restart();
    this.timer = setTimeout(() => this.tick());
  }

  /** Runs one frame with the buttons that are down now. Taps during the pause belong to no frame. */
  stepOnce(): void {
    this.latch.settle();
    this.attempt(() => {
      this.playing = this.step().slice(-1);
      this.sound();
    });
    this.show();
  }

  /** Runs the game's code. If it crashes, the run pauses and the page is told. */
  attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.setSpeed(0);
      report({ type: "failure", message: messageOf(error) });
    }
  }

  private tick(): void {
    let frames = 1;
    this.attempt(() => {
      frames = this.scheduler.tick(this.leadMs);
    });
    if (frames > 0) this.show();
    this.awaitFrame();
  }

  private awaitFrame(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    // Timers drop the fraction, and would wake too early.
    this.timer = setTimeout(() => this.tick(), Math.ceil(this.idleMs));
  }

  private playOn(): number {
    this.leadMs = 0;
    this.playing.shift();
    if (this.playing.length === 0) this.playing = this.step();
    this.sound();
    return this.playing[0]?.ms ?? 0;
  }

  private step(): Playing[] {
    if (!this.current) return [];
    const { run, card } = this.current;
    const buttons = this.latch.read();
    report({ type: "entering", frame: run.machine.frame + 1, buttons });
    let durationMs: number;
    let samples: Int16Array;
    try {
      durationMs = run.step(buttons);
    } finally {
      card.check();
      samples = run.machine.takeSound();
    }
    const { parts, lastMs } = this.longFrames.take(run.machine, durationMs);
    let endMs = 0;
    const sampleAt = (ms: number): number => Math.round((samples.length * ms) / durationMs);
    return [...parts, { ms: lastMs }].map((part) => {
      const startMs = endMs;
      endMs += part.ms;
      return { ...part, samples: parts.length === 0 ? samples : samples.slice(sampleAt(startMs), sampleAt(endMs)) };
    });
  }

  private sound(): void {
    const samples = this.playing[0]?.samples;
    if (samples?.length > 0 && this.scheduler.speed === 1) report({ type: "sound", samples });
  }

  private show(): void {
    if (!this.current) return;
    const { machine, timing } = this.current.run;
    const { frame, processor } = machine;
    const picture = {
      frame,
      screen: this.playing[0]?.screen?.slice() ?? machine.readScreen(),
      lights: this.playing[0]?.lights ?? machine.readLights(),
      load: processor?.load,
      timing,
    };
    report({ type: "picture", picture });
  }
}
