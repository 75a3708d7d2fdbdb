import { constrain } from "../../../core/arithmetic.ts";

export enum Sound_FX_Wave {
  NOISE,
  SQUARE,
}

/** One step of an effect, in the order of the library's struct. */
export type Sound_FX = readonly [
  wave: Sound_FX_Wave,
  continues: number | boolean,
  volume: number,
  volumeSweep: number,
  periodSweep: number,
  period: number,
  length: number,
];

/** A step's length counts in 20 ms. */
const SAMPLES_PER_LENGTH = 882;
const MAX_AMPLITUDE = 127;

/** The effects channel: square waves and noise whose volume and pitch slide. A cart cannot ask it anything. */
export class EffectChannel {
  private steps: readonly Sound_FX[] = [];
  private stepIndex = 0;
  private age = 0;
  private changes = 0;
  private samplesToChange = 0;
  private high = true;
  private noise = 1;

  get isPlaying(): boolean {
    return this.stepIndex < this.steps.length;
  }

  /** Replaces whatever effect is playing. */
  start(steps: readonly Sound_FX[]): void {
    this.steps = steps;
    this.startStep(0);
  }

  addTo(mix: Int16Array, count: number): void {
    for (let done = 0; done < count && this.isPlaying; ) {
      const step = this.steps[this.stepIndex];
      const [, continues, , , , , length] = step;
      const samplesLeft = (length & 0xffff) * SAMPLES_PER_LENGTH - this.age;
      const end = Math.min(done + samplesLeft, count);
      if (samplesLeft === 0) this.startStep(continues ? this.stepIndex + 1 : this.steps.length);
      for (; done < end; done++) mix[done] += this.nextSample(step);
    }
  }

  private startStep(index: number): void {
    this.stepIndex = index;
    this.age = this.changes = this.samplesToChange = 0;
    this.high = true;
  }

  // The library slides the volume every four samples (twice for noise), and the period at each change of level.
  private nextSample([wave, , volume, volumeSweep, periodSweep, period]: Sound_FX): number {
    const isNoise = wave === Sound_FX_Wave.NOISE;
    const slides = ((this.age++ >> 2) + 1) * (isNoise ? 2 : 1);
    const amplitude = constrain(Math.floor(volume / 2 + (volumeSweep * slides) / 256), 0, MAX_AMPLITUDE);
    if (--this.samplesToChange <= 0) {
      const sweptPeriod = Math.max(period + (periodSweep * ++this.changes) / 256, 0);
      this.samplesToChange = isNoise ? 4 * Math.max(sweptPeriod >> 4, 1) : this.samplesToChange + sweptPeriod;
      this.high = isNoise ? this.nextNoiseBit() : !this.high;
    }
    return this.high ? amplitude : -amplitude;
  }

  /** A 15-bit shift register, fed back from its lowest two bits. */
  private nextNoiseBit(): boolean {
    this.noise = (this.noise >> 1) | (((this.noise ^ (this.noise >> 1)) & 1) << 14);
    return (this.noise & 1) === 1;
  }
}
