import { CYCLES_PER_SECOND } from "../../board/clock.ts";

/** The library's timer interrupt, which is what it calls 44,100 Hz. */
export const CYCLES_PER_SAMPLE: number = 1088;
export const MIXER_RATE: number = CYCLES_PER_SECOND / CYCLES_PER_SAMPLE;
/** What `getPos` gives where there is no position. */
export const NO_POSITION: number = 0xffffffff;

const SQUARE_AMPLITUDE = 48;
const REST = 63;
const SEMITONE = 1.0594630943592953;
/** A quarter of the period of a pattern's lowest note, B flat 2, in samples. */
const LOWEST_QUARTER_PERIOD = 94.6;

/** One frame's worth of sound. */
export interface SoundFrame {
  ms: number;
  sampleCount: number;
  /** The sum of the voices so far. Absent when nobody listens, and then a voice only keeps time. */
  mix?: Int16Array;
}

/** What occupies one of the four channels. */
export interface Voice {
  readonly position: number;
  /** Music waits while `startEfxOnly` is in force. */
  readonly isMusic: boolean;
  /** Plays one frame, and says whether there is more. */
  play(frame: SoundFrame): boolean;
}

/** Unsigned 8-bit mono samples. Importing a `.wav` gives one. */
export interface WavSound {
  readonly samples: Uint8Array;
  readonly sampleRate: number;
}

class SquareWave {
  private age = 0;
  private level = SQUARE_AMPLITUDE;

  /** Adds `count` samples that flip after every `halfPeriod` + 1. */
  addTo(mix: Int16Array, count: number, halfPeriod: number): void {
    for (let i = 0; i < count; i++) {
      if (this.age++ >= halfPeriod) {
        this.age = 0;
        this.level = -this.level;
      }
      mix[i] += this.level;
    }
  }
}

export class ToneVoice implements Voice {
  readonly position = NO_POSITION;
  readonly isMusic: boolean;
  private readonly wave = new SquareWave();
  private msLeft: number;

  /** A duration of 0 plays until stopped. */
  constructor(
    private readonly hertz: number,
    durationMs: number,
  ) {
    this.isMusic = durationMs === 0;
    this.msLeft = this.isMusic ? Number.POSITIVE_INFINITY : durationMs;
  }

  play({ ms, sampleCount, mix }: SoundFrame): boolean {
    if (mix && this.hertz >= 1) {
      this.wave.addTo(mix, sampleCount * Math.min(this.msLeft / ms, 1), Math.floor(22050 / this.hertz));
    }
    this.msLeft -= ms;
    return this.msLeft > 0;
  }
}

/** Notes as words: a length in frames in the high byte, then six bits of pitch. 0 ends; odd words are skipped. */
export class PatternVoice implements Voice {
  position = 0;
  private readonly wave = new SquareWave();
  private framesLeft = 0;
  private pitch = REST;

  constructor(
    private readonly words: ArrayLike<number>,
    /** A pattern that loops. */
    readonly isMusic: boolean,
  ) {}

  play({ sampleCount, mix }: SoundFrame): boolean {
    if (this.framesLeft > 0) this.framesLeft--;
    else if (!this.startNextNote()) {
      if (!this.isMusic) return false;
      // As in the library, going back to the start takes a frame, which the last note fills.
      this.position = 0;
    }
    if (mix && this.pitch !== REST) this.wave.addTo(mix, sampleCount, halfPeriodOf(this.pitch));
    return true;
  }

  private startNextNote(): boolean {
    while (this.words[this.position] & 1) this.position++;
    const word = this.words[this.position++] & 0xffff;
    if (word === 0) return false;
    this.pitch = (word >> 2) & 63;
    this.framesLeft = word >> 8;
    return true;
  }
}

/** The library's scale rounds each quarter period to whole samples, so its high notes are out of tune. */
function halfPeriodOf(pitch: number): number {
  let quarterPeriod = LOWEST_QUARTER_PERIOD;
  for (let step = 0; step < pitch; step++) quarterPeriod /= SEMITONE;
  return 2 * Math.round(quarterPeriod);
}

export class SampleVoice implements Voice {
  readonly isMusic = true;
  /** In samples of the sound, and fractional where its rate is not the mixer's. */
  private cursor = 0;

  constructor(
    private readonly sound: WavSound,
    private readonly loop: boolean,
  ) {}

  get position(): number {
    return Math.floor(this.cursor);
  }

  play({ sampleCount, mix }: SoundFrame): boolean {
    const { samples, sampleRate } = this.sound;
    const { length } = samples;
    const step = sampleRate / MIXER_RATE;
    if (length === 0) return false;
    for (let i = 0; mix && i < sampleCount; i++) {
      const index = Math.floor(this.cursor + i * step);
      if (index >= length && !this.loop) break;
      mix[i] += samples[index % length] - 128;
    }
    this.cursor += sampleCount * step;
    if (this.loop) this.cursor %= length;
    return this.cursor < length;
  }
}
