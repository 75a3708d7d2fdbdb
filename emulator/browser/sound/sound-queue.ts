import { SAMPLE_RATE } from "../../board/speaker.ts";

const CAPACITY = 1 << 16;
const SAMPLES_PER_MS = SAMPLE_RATE / 1000;
/** How long a frame's sound waits before it plays, so that the next may be that late. Each gap adds a step. */
const FIRST_MARGIN = 30 * SAMPLES_PER_MS;
const MARGIN_STEP = 15 * SAMPLES_PER_MS;
const MAX_MARGIN = 150 * SAMPLES_PER_MS;
/** A longer silence is a pause, and says nothing about the margin. */
const MAX_GAP = 100 * SAMPLES_PER_MS;
/** A backlog this far past the margin is skipped. */
const MAX_BACKLOG = 300 * SAMPLES_PER_MS;
/** The pitch may bend by this much, a twelfth of a semitone, to follow the game's clock. */
const MAX_BEND = 0.005;
const SMOOTHING = 0.05;
/** A jump in the signal dies away by this factor a sample, rather than click. */
const JUMP_DECAY = 0.99;

/** Carries sound from a game, which makes it a frame at a time, to a device that drains it on a clock of its own. */
export class SoundQueue {
  private readonly ring = new Float32Array(CAPACITY);
  private written = 0;
  private position = 0;
  private margin = FIRST_MARGIN;
  /** The mean backlog that a new frame finds. */
  private backlog = FIRST_MARGIN;
  /** Samples of silence since the queue ran dry, or 0. */
  private gap = Number.POSITIVE_INFINITY;
  private jump = 0;
  private last = 0;
  private broken = false;

  push(samples: Int16Array): void {
    const backlog = this.written - this.position;
    if (this.gap > 0 || backlog > this.margin + MAX_BACKLOG) this.startOver();
    else this.backlog += (backlog - this.backlog) * SMOOTHING;
    for (const sample of samples) this.ring[this.written++ % CAPACITY] = sample / 32768;
  }

  /** Fills `output`, which plays at `SAMPLE_RATE`. */
  pull(output: Float32Array): void {
    const bend = Math.max(-1, Math.min(1, this.backlog / this.margin - 1)) * MAX_BEND;
    for (let i = 0; i < output.length; i++) {
      const dry = this.position + 1 >= this.written;
      const level = dry ? 0 : this.levelAt(this.position);
      if (dry || this.broken) this.jump = this.last - level;
      this.broken = false;
      this.jump *= JUMP_DECAY;
      output[i] = this.last = level + this.jump;
      if (dry) this.gap++;
      else this.position += 1 + bend;
    }
  }

  private startOver(): void {
    if (this.gap > 0 && this.gap < MAX_GAP) this.margin = Math.min(this.margin + MARGIN_STEP, MAX_MARGIN);
    this.position = this.written;
    while (this.written < this.position + this.margin) this.ring[this.written++ % CAPACITY] = 0;
    this.backlog = this.margin;
    this.gap = 0;
    this.broken = true;
  }

  private levelAt(position: number): number {
    const index = Math.floor(position);
    const before = this.ring[index % CAPACITY];
    return before + (this.ring[(index + 1) % CAPACITY] - before) * (position - index);
  }
}
