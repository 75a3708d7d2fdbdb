import { CONSOLE_WAV_RATE } from "../../../formats/wav.ts";
import type { AssetContext } from "../asset-import.ts";
import { kindOf } from "../asset-kinds.ts";
import { gridFont } from "../fonts/grid-font.ts";
import { readFont } from "../fonts/read-font.ts";
import { fillPalette, readPalette } from "../palettes/read-palette.ts";
import { readExportedSheet } from "../pictures/read-atlas.ts";
import { readArtwork } from "../pictures/read-image.ts";
import { toSamples } from "../sounds/mono-sound.ts";
import { readSound } from "../sounds/read-sound.ts";
import { fontSource } from "./font-source.ts";
import { GeneratedSource, type SourceLanguage } from "./generated-source.ts";
import { type ArrayTarget, addPalette, pictureSource } from "./picture-source.ts";

/** The options of `gbmeta convert` that say how to take a file. */
export interface Conversion {
  for?: ArrayTarget;
  frame?: string;
  frameLoop?: number;
  transparent?: string;
  palette?: string;
  font?: string;
  characters?: string;
  proportional?: boolean;
  sampleRate?: number;
}

interface Job extends AssetContext {
  path: string;
  options: Conversion;
  /** `wav` is for a sound on the card. */
  format: SourceLanguage | "wav";
}

/** A file as source code, or a sound as the WAV that a console plays. */
export async function convertAsset(job: Job): Promise<GeneratedSource | Uint8Array> {
  const { path, options, format: language } = job;
  const kind = kindOf(path);
  if (kind === "sound") return convertSound(job);
  if (language === "wav") throw new Error("Only a sound becomes a WAV file. Give -o a .ts or .h file.");
  if (kind === "map") throw new Error("A cart imports a map as it is, and the library has no form for one.");
  if (kind === "palette") {
    allowOnly(options, "a palette", []);
    const source = new GeneratedSource(path, "a palette, for setPalette", language);
    addPalette(source, fillPalette(await readPalette(path)));
    return source;
  }
  if (kind === "font") {
    allowOnly(options, "a font", ["characters"]);
    return fontSource(path, await readFont(path, options.characters, job), language, job);
  }
  if (options.font === undefined) return convertPicture(job, language);
  allowOnly(options, "a font in a picture", ["font", "characters", "proportional", "transparent"]);
  return fontSource(path, gridFont(await readArtwork(path), { ...options, font: options.font }, job), language, job);
}

async function convertPicture(job: Job, language: SourceLanguage): Promise<GeneratedSource> {
  const { path, options, sources } = job;
  allowOnly(options, "a picture without --font", ["for", "frame", "frameLoop", "transparent", "palette"]);
  const { palette, frameLoop = 0, for: target = palette === undefined ? "display" : "index" } = options;
  if (palette !== undefined && target !== "index")
    throw new Error(`--palette goes with --for index, not --for ${target}.`);
  const wanted = { indices: palette !== undefined };
  const artwork =
    kindOf(path) === "json" ? await readExportedSheet(path, sources, wanted) : await readArtwork(path, wanted);
  return pictureSource(path, artwork, { ...options, target, language, frameLoop }, job);
}

async function convertSound(job: Job): Promise<GeneratedSource | Uint8Array> {
  const { path, options, format } = job;
  allowOnly(options, "a sound", ["sampleRate"]);
  const sound = toSamples(await readSound(path, job), options.sampleRate ?? CONSOLE_WAV_RATE);
  if (format === "wav") return (await import("../sounds/wav.ts")).encodeWav(sound);
  const source = new GeneratedSource(path, `8-bit samples at ${sound.sampleRate} Hz, for gb.sound.play`, format);
  source.array("Data", { values: sound.samples });
  return source;
}

function allowOnly(options: Conversion, kind: string, names: (keyof Conversion)[]): void {
  const stray = Object.entries(options).find(
    ([name, value]) => value !== undefined && !names.includes(name as keyof Conversion),
  );
  if (stray) throw new Error(`--${stray[0].replace(/[A-Z]/, "-$&").toLowerCase()} does not apply to ${kind}.`);
}
