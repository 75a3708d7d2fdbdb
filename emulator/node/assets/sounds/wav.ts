import wavefile from "wavefile";
import type { WavSound } from "../../../cart/sound/voices.ts";
import { findWavChunk, PCM, readWavFormat, type WavFormat } from "../../../formats/wav.ts";
import { type MonoSound, SILENCE } from "./mono-sound.ts";

const FLOAT = 3;
const A_LAW = 6;
const MU_LAW = 7;

const DEPTHS_BY_ENCODING: Record<number, number[] | undefined> = {
  [PCM]: [8, 16, 24, 32],
  [FLOAT]: [32, 64],
  [A_LAW]: [8],
  [MU_LAW]: [8],
};

export function decodeWav(file: Buffer): MonoSound {
  const format = readFormat(file);
  const data = findWavChunk(file, "data");
  if (!data?.length) throw new Error("its data chunk is missing or empty. Save it again");
  return { levels: mixDown(unpack(data, format), format), sampleRate: format.sampleRate };
}

/** 8-bit mono, with no chunk but the two that it must have. */
export function encodeWav({ samples, sampleRate }: WavSound): Uint8Array {
  const wav = new wavefile.WaveFile();
  wav.fromScratch(1, sampleRate, "8", samples);
  return wav.toBuffer();
}

function readFormat(file: Buffer): WavFormat {
  const format = readWavFormat(file);
  if (!format) throw new Error("it does not give its format (no whole fmt chunk). Save it again");
  const { encoding, channels, sampleRate, depth } = format;
  if (!DEPTHS_BY_ENCODING[encoding]?.includes(depth)) {
    throw new Error(`WAV encoding ${encoding} at ${depth} bits is not supported. Save it as uncompressed PCM`);
  }
  if (channels === 0 || sampleRate === 0) throw new Error(`it claims ${channels} channels at ${sampleRate} Hz`);
  return format;
}

/** wavefile gets the samples alone: it trusts the counts in cue and list chunks, and a damaged one can hang it. */
function unpack(data: Uint8Array, { encoding, channels, depth }: WavFormat): ArrayLike<number> {
  const depthCodes: Record<number, string> = { [FLOAT]: depth === 32 ? "32f" : "64", [A_LAW]: "8a", [MU_LAW]: "8m" };
  const wav = new wavefile.WaveFile();
  wav.fromScratch(1, 8000, depthCodes[encoding] ?? String(depth), []);
  const wholeFrames = data.length - (data.length % ((channels * depth) / 8));
  Object.assign(wav.data, { samples: data.subarray(0, wholeFrames) });
  if (encoding === A_LAW) wav.fromALaw();
  if (encoding === MU_LAW) wav.fromMuLaw();
  return wav.getSamples(true, Float32Array);
}

function mixDown(levels: ArrayLike<number>, { encoding, channels, depth }: WavFormat): Float32Array {
  const bits = encoding === PCM ? depth : encoding === FLOAT ? 1 : 16;
  const scale = 256 / 2 ** bits / channels;
  // Only 8-bit PCM is unsigned already.
  const silence = bits === 8 ? 0 : SILENCE;
  const samples = new Float32Array(levels.length / channels);
  for (let i = 0; i < samples.length; i++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += levels[i * channels + channel];
    samples[i] = silence + sum * scale;
  }
  return samples;
}
