import { CYCLES_PER_SECOND } from "./clock.ts";

export const SAMPLE_RATE: number = 44_100;

const CYCLES_PER_SAMPLE = CYCLES_PER_SECOND / SAMPLE_RATE;
/** A swing of half the DAC's 10-bit range is full scale. */
const GAIN = 64;
/** The pole of the filter that stands for the coupling capacitor: about 20 Hz. */
const DC_POLE = 0.997;

/**
 * The DAC's level over time, resampled to 16-bit mono. A sample is the mean level over its period, less the DC,
 * since the DAC rests at 0 rather than mid-scale. Not modelled: the amplifier and the speaker's own response.
 */
export class Speaker {
  readonly state = { level: 0, cycle: 0, sampleCount: 0, area: 0, lastMean: 0, lastOutput: 0 };
  private pending = new Int16Array(4096);
  private pendingCount = 0;

  /** The DAC holds `level` (0 to 1023) from `cycle` on. */
  setLevel(cycle: number, level: number): void {
    this.sampleUntil(cycle);
    this.state.level = level;
  }

  /** The samples up to `cycle` that have not been taken yet. */
  take(cycle: number): Int16Array {
    this.sampleUntil(cycle);
    const samples = this.pending.slice(0, this.pendingCount);
    this.pendingCount = 0;
    return samples;
  }

  /** Passes over the time up to `cycle` without making its samples, if it was at rest throughout. Says whether it was. */
  dropSilence(cycle: number): boolean {
    if (this.pendingCount > 0 || !this.isAtRest) return false;
    this.skipSilence(cycle);
    this.sampleUntil(cycle);
    this.pendingCount = 0;
    return true;
  }

  private get isAtRest(): boolean {
    const { state } = this;
    return state.level === 0 && state.area === 0 && state.lastMean === 0 && state.lastOutput === 0;
  }

  private sampleUntil(cycle: number): void {
    const { state } = this;
    const skipped = this.isAtRest ? this.skipSilence(cycle) : 0;
    if (skipped > 0) this.append(0, skipped);
    for (;;) {
      const sampleEnd = (state.sampleCount + 1) * CYCLES_PER_SAMPLE;
      if (sampleEnd > cycle) break;
      const mean = (state.area + state.level * (sampleEnd - state.cycle)) / CYCLES_PER_SAMPLE;
      const output = mean - state.lastMean + DC_POLE * state.lastOutput;
      // Flushing the tail to zero keeps long silences out of denormal arithmetic.
      state.lastOutput = Math.abs(output) < 1e-6 ? 0 : output;
      state.lastMean = mean;
      state.area = 0;
      state.cycle = sampleEnd;
      state.sampleCount++;
      this.append(Math.max(-32768, Math.min(32767, Math.round(output * GAIN))));
    }
    if (cycle > state.cycle) {
      state.area += state.level * (cycle - state.cycle);
      state.cycle = cycle;
    }
  }

  /** At rest every sample is 0, and most frames of most games are at rest. The last is left to be rounded as usual. */
  private skipSilence(cycle: number): number {
    const { state } = this;
    const count = Math.floor(cycle / CYCLES_PER_SAMPLE) - 1 - state.sampleCount;
    if (count <= 0) return 0;
    state.sampleCount += count;
    state.cycle = state.sampleCount * CYCLES_PER_SAMPLE;
    return count;
  }

  private append(sample: number, count: number = 1): void {
    const end = this.pendingCount + count;
    if (end > this.pending.length) {
      const larger = new Int16Array(end * 2);
      larger.set(this.pending);
      this.pending = larger;
    }
    if (count === 1) this.pending[this.pendingCount] = sample;
    else this.pending.fill(sample, this.pendingCount, end);
    this.pendingCount = end;
  }
}
