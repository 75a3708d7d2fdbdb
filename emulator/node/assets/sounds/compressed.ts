import type { AssetContext } from "../asset-import.ts";
import { checkLength, type MonoSound, SILENCE } from "./mono-sound.ts";

/** A file is decoded in pieces, so that one which unpacks past the limit is stopped soon after. */
const PIECE_BYTES = 1 << 16;
/** Where the first packet, which names the codec, starts in an Ogg file. */
const OGG_PACKET_AT = 28;

interface Decoded {
  channelData: Float32Array[];
  samplesDecoded: number;
  sampleRate: number;
  errors: unknown[];
}

interface Decoder {
  ready: Promise<void>;
  decode(bytes: Uint8Array): Decoded | Promise<Decoded>;
  flush?(): Promise<Decoded>;
  free(): void;
}

export async function decodeOgg(file: Buffer, context: AssetContext): Promise<MonoSound> {
  const codec = /Opus|FLAC|Speex|theora/.exec(file.toString("latin1", OGG_PACKET_AT, OGG_PACKET_AT + 8))?.[0];
  if (codec)
    throw new Error(`it holds ${codec}, and only Vorbis is read from an Ogg file. Save it as that, or as a WAV`);
  const { OggVorbisDecoder } = await import("@wasm-audio-decoders/ogg-vorbis");
  return decode(new OggVorbisDecoder(), file, context);
}

export async function decodeMp3(file: Buffer, context: AssetContext): Promise<MonoSound> {
  const { MPEGDecoder } = await import("mpg123-decoder");
  return decode(new MPEGDecoder(), file, context);
}

async function decode(decoder: Decoder, file: Buffer, { warn }: AssetContext): Promise<MonoSound> {
  await decoder.ready;
  const pieces: Float32Array[] = [];
  const rates = new Set<number>();
  let [length, isDamaged] = [0, false];
  try {
    for (let at = 0; at < file.length + PIECE_BYTES; at += PIECE_BYTES) {
      const next = async (): Promise<Decoded | undefined> =>
        at < file.length ? decoder.decode(file.subarray(at, at + PIECE_BYTES)) : decoder.flush?.();
      const piece = await next().catch(() => {
        throw new Error("it is damaged. Save it again");
      });
      isDamaged ||= Boolean(piece?.errors.length);
      if (!piece?.samplesDecoded) continue;
      length += piece.samplesDecoded;
      checkLength(length);
      rates.add(piece.sampleRate);
      pieces.push(mixDown(piece));
    }
  } finally {
    decoder.free();
  }
  if (rates.size !== 1)
    throw new Error(`${rates.size ? "its sample rate changes" : "it holds no sound"}. Save it again`);
  if (isDamaged) warn("Parts of it are damaged, and are left out.");
  const levels = new Float32Array(length);
  pieces.reduce((at, piece) => {
    levels.set(piece, at);
    return at + piece.length;
  }, 0);
  return { levels, sampleRate: [...rates][0] };
}

function mixDown({ channelData, samplesDecoded }: Decoded): Float32Array {
  const levels = new Float32Array(samplesDecoded).fill(SILENCE);
  const scale = SILENCE / channelData.length;
  for (const channel of channelData) for (let i = 0; i < samplesDecoded; i++) levels[i] += channel[i] * scale;
  return levels;
}
