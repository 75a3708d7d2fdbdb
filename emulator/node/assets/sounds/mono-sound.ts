import type { WavSound } from "../../../cart/sound/voices.ts";

/** Twenty-five minutes at 44,100 Hz. */
const MAX_SAMPLES: number = 64 << 20;
export const SILENCE: number = 128;

/** A decoded sound in one channel. Its levels run from 0 to 255 as the console's do, but are not yet rounded. */
export interface MonoSound {
  levels: Float32Array;
  sampleRate: number;
}

export function checkLength(samples: number): void {
  if (samples > MAX_SAMPLES) throw new Error(`it is over the limit of ${MAX_SAMPLES} samples, 25 minutes at 44,100 Hz`);
}

/** As the console's 8-bit samples, at another rate if one is given. */
export function toSamples(sound: MonoSound, sampleRate: number = sound.sampleRate): WavSound {
  const rounded = sampleRate === sound.sampleRate ? new Uint8ClampedArray(sound.levels) : resample(sound, sampleRate);
  return { samples: new Uint8Array(rounded.buffer), sampleRate };
}

/** Each new sample is the mean of the old ones over its span. Going up, a span of one old sample is linear interpolation. */
function resample({ levels, sampleRate }: MonoSound, newRate: number): Uint8ClampedArray {
  const step = sampleRate / newRate;
  const span = Math.max(step, 1);
  const length = Math.max(Math.round(levels.length / step), 1);
  checkLength(length);
  const samples = new Uint8ClampedArray(length);
  for (let i = 0; i < length; i++) {
    const start = i * step;
    const end = Math.min(start + span, levels.length);
    let sum = 0;
    for (let old = Math.floor(start); old < end; old++)
      sum += levels[old] * (Math.min(old + 1, end) - Math.max(old, start));
    samples[i] = sum / (end - start);
  }
  return samples;
}
