import wavefile from "wavefile";
import type { WavSound } from "../../../cart/sound/voices.ts";
import { findWavChunk } from "../../../cart/sound/wav-chunks.ts";
import { fileError } from "../../files/file-error.ts";
import { readUserFile } from "../../files/read.ts";

/** Six minutes from a CD. */
const MAX_FILE_MIB = 64;
const FORMAT_BYTES = 16;
const SUBFORMAT_OFFSET = 24;

const PCM = 1;
const FLOAT = 3;
const A_LAW = 6;
const MU_LAW = 7;
const EXTENSIBLE = 0xfffe;

const DEPTHS_BY_ENCODING: Record<number, number[] | undefined> = {
  [PCM]: [8, 16, 24, 32],
  [FLOAT]: [32, 64],
  [A_LAW]: [8],
  [MU_LAW]: [8],
};

interface WavFormat {
  encoding: number;
  channels: number;
  sampleRate: number;
  depth: number;
}

/** Reads a WAV file as the console's 8-bit mono. It keeps its own rate, which the mixer follows. */
export function readWav(path: string): WavSound {
  const file = readUserFile(path, MAX_FILE_MIB);
  try {
    if (!/^RIFF.{4}WAVE/s.test(file.toString("latin1", 0, 12))) throw new Error("it is not a WAV file. Save it as one");
    const format = readFormat(file);
    const data = findWavChunk(file, "data");
    if (!data?.length) throw new Error("its data chunk is missing or empty. Save it again");
    return { samples: mixDown(unpack(data, format), format), sampleRate: format.sampleRate };
  } catch (error) {
    throw fileError("read", path, error);
  }
}

function readFormat(file: Buffer): WavFormat {
  const chunk = Buffer.from(findWavChunk(file, "fmt ") ?? []);
  if (chunk.length < FORMAT_BYTES) throw new Error("it does not give its format (no whole fmt chunk). Save it again");
  const hasSubformat = chunk.readUInt16LE(0) === EXTENSIBLE && chunk.length >= SUBFORMAT_OFFSET + 2;
  const encoding = chunk.readUInt16LE(hasSubformat ? SUBFORMAT_OFFSET : 0);
  const [channels, sampleRate, depth] = [chunk.readUInt16LE(2), chunk.readUInt32LE(4), chunk.readUInt16LE(14)];
  if (!DEPTHS_BY_ENCODING[encoding]?.includes(depth)) {
    throw new Error(`WAV encoding ${encoding} at ${depth} bits is not supported. Save it as uncompressed PCM`);
  }
  if (channels === 0 || sampleRate === 0) throw new Error(`it claims ${channels} channels at ${sampleRate} Hz`);
  return { encoding, channels, sampleRate, depth };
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

function mixDown(levels: ArrayLike<number>, { encoding, channels, depth }: WavFormat): Uint8Array {
  const bits = encoding === PCM ? depth : encoding === FLOAT ? 1 : 16;
  const scale = 256 / 2 ** bits / channels;
  // Only 8-bit PCM is unsigned already.
  const silence = bits === 8 ? 0 : 128;
  const samples = new Uint8ClampedArray(levels.length / channels);
  for (let i = 0; i < samples.length; i++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++) sum += levels[i * channels + channel];
    samples[i] = silence + sum * scale;
  }
  return new Uint8Array(samples.buffer);
}
