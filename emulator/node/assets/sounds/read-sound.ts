import { blaming, readAssetFile } from "../asset-file.ts";
import { type AssetContext, type AssetExports, type AssetImport, attributesOf } from "../asset-import.ts";
import { type MonoSound, toSamples } from "./mono-sound.ts";

/** Six minutes from a CD. */
const MAX_FILE_MIB = 64;
const [MIN_RATE, MAX_RATE] = [1000, 192_000];

/** Reads a WAV, Ogg Vorbis or MP3 file, whatever it is named. */
export function readSound(path: string, context: AssetContext): Promise<MonoSound> {
  return blaming(path, async () => {
    const file = readAssetFile(path, MAX_FILE_MIB);
    const signature = file.toString("latin1", 0, 12);
    if (/^RIFF.{4}WAVE/s.test(signature)) return (await import("./wav.ts")).decodeWav(file);
    if (signature.startsWith("OggS")) return (await import("./compressed.ts")).decodeOgg(file, context);
    // A tag, or a frame's sync word.
    if (/^(ID3|\xff[\xe0-\xff])/.test(signature)) return (await import("./compressed.ts")).decodeMp3(file, context);
    throw new Error("it is not a WAV, an Ogg Vorbis or an MP3 file. Save it as one of those");
  });
}

/** A sound keeps its own rate unless it is given one, since the mixer follows any. */
export async function importSound(asset: AssetImport): Promise<AssetExports> {
  const { sampleRate: text } = attributesOf(asset, "A sound", ["sampleRate"]);
  const rate = text === undefined ? undefined : Number(text);
  if (rate !== undefined && !(rate >= MIN_RATE && rate <= MAX_RATE)) {
    throw new Error(`sampleRate is from ${MIN_RATE} to ${MAX_RATE}, such as "11025", not "${text}".`);
  }
  const { samples, sampleRate } = toSamples(await readSound(asset.path, asset), rate);
  return { default: `{ samples: ${asset.code.array(samples)}, sampleRate: ${sampleRate} }` };
}
