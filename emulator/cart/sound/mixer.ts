import type { Speaker } from "../../board/speaker.ts";
import { EffectChannel } from "./effect.ts";
import { CYCLES_PER_SAMPLE, type SoundFrame, type Voice } from "./voices.ts";

export const MAX_VOLUME: number = 8;

const DAC_MIDDLE = 512;
const DAC_MASK = 1023;

/** Four channels and the effects channel, summed onto the DAC as the library's sound interrupt does it. */
export class Mixer {
  readonly channels: (Voice | undefined)[] = [undefined, undefined, undefined, undefined];
  readonly effects = new EffectChannel();
  volume = 6;
  muted = false;
  effectsOnly = false;
  private nextSample = 0;
  /** The DAC rests at 0, and creeps to its middle while there is sound. */
  private bias = 0;
  private mix = new Int16Array(0);

  /** Without a speaker the voices keep time, and no sample is computed. */
  constructor(private readonly speaker?: Speaker) {}

  /** Plays the frame that lasts a nominal `ms` and ends at `endCycle`. */
  playFrame(ms: number, endCycle: number): void {
    const { channels } = this;
    // Most frames are silent, and the speaker passes over those by itself.
    const isAtRest = this.bias === 0 && !this.effects.isPlaying && !channels.some(Boolean);
    const speaker = isAtRest ? undefined : this.speaker;
    const sampleCount = Math.ceil(endCycle / CYCLES_PER_SAMPLE) - this.nextSample;
    const frame: SoundFrame = { ms, sampleCount, mix: speaker && this.emptyMix(sampleCount) };
    for (let channel = 0; channel < channels.length; channel++) {
      const voice = channels[channel];
      if (!voice || (this.effectsOnly && voice.isMusic)) continue;
      if (!voice.play(frame)) channels[channel] = undefined;
    }
    if (speaker) {
      this.effects.addTo(this.mix, sampleCount);
      if (!this.muted && this.volume > 0) this.driveDac(speaker, sampleCount);
    }
    this.nextSample += sampleCount;
  }

  private emptyMix(sampleCount: number): Int16Array {
    if (this.mix.length < sampleCount) this.mix = new Int16Array(sampleCount);
    return this.mix.fill(0, 0, sampleCount);
  }

  private driveDac(speaker: Speaker, sampleCount: number): void {
    for (let i = 0; i < sampleCount; i++) {
      const sum = this.mix[i];
      this.bias = sum === 0 ? Math.max(this.bias - 1, 0) : Math.min(this.bias + 1, DAC_MIDDLE);
      const level = Math.max(((sum * 4) >> (MAX_VOLUME - this.volume)) + this.bias, 0);
      speaker.setLevel((this.nextSample + i) * CYCLES_PER_SAMPLE, level & DAC_MASK);
    }
  }
}
