const RIFF_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const FORMAT_BYTES = 16;
const SUBFORMAT_OFFSET = 24;
const EXTENSIBLE = 0xfffe;

/** The rate that the library mixes at, unless a game sets `SOUND_FREQ`. */
export const CONSOLE_WAV_RATE: number = 44_100;
export const PCM: number = 1;

export interface WavFormat {
  encoding: number;
  channels: number;
  sampleRate: number;
  depth: number;
}

/** The contents of a WAV file's first chunk of this name, as far as the file goes. */
export function findWavChunk(file: Uint8Array, name: string): Uint8Array | undefined {
  const view = new DataView(file.buffer, file.byteOffset, file.length);
  const wanted = new DataView(new TextEncoder().encode(name).buffer).getUint32(0);
  for (let chunk = RIFF_HEADER_BYTES; chunk + CHUNK_HEADER_BYTES <= file.length; ) {
    const start = chunk + CHUNK_HEADER_BYTES;
    const size = view.getUint32(chunk + 4, true);
    if (view.getUint32(chunk) === wanted) return file.subarray(start, start + size);
    chunk = start + size + (size % 2);
  }
  return undefined;
}

export function readWavFormat(file: Uint8Array): WavFormat | undefined {
  const chunk = findWavChunk(file, "fmt ");
  if (!chunk || chunk.length < FORMAT_BYTES) return undefined;
  const view = new DataView(chunk.buffer, chunk.byteOffset);
  const half = (at: number): number => view.getUint16(at, true);
  const hasSubformat = half(0) === EXTENSIBLE && chunk.length >= SUBFORMAT_OFFSET + 2;
  const encoding = half(hasSubformat ? SUBFORMAT_OFFSET : 0);
  return { encoding, channels: half(2), sampleRate: view.getUint32(4, true), depth: half(14) };
}

/**
 * The library ignores a file's format, and plays its bytes as 8-bit mono at the mixer's rate. If that is wrong, this
 * says so, in words that follow the file's name.
 */
export function describeMisplay(file: Uint8Array, mixerRate: number = CONSOLE_WAV_RATE): string | undefined {
  const format = readWavFormat(file);
  if (!format) return undefined;
  const { encoding, channels, sampleRate, depth } = format;
  const isNoise = encoding !== PCM || depth !== 8;
  const speed = mixerRate / (sampleRate * channels);
  // A timer comes only near to a rate.
  if (!isNoise && channels === 1 && Math.abs(speed - 1) < 0.02) return undefined;
  return (
    `is ${depth}-bit ${encoding === PCM ? "" : "encoded "}${channels === 1 ? "mono" : "stereo"} at ${sampleRate} Hz, ` +
    `so a console plays it ${isNoise ? "as noise" : `at ${Math.round(speed * 100)}% of its speed`}. ` +
    `This game takes 8-bit mono at ${mixerRate} Hz, which gbmeta convert writes` +
    (mixerRate === CONSOLE_WAV_RATE ? "." : ` with --sample-rate ${mixerRate}.`)
  );
}
