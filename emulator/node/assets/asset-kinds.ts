import { extname } from "node:path";

const EXTENSIONS = {
  picture: [".png", ".bmp"],
  sprite: [".aseprite", ".ase", ".gif"],
  palette: [".gpl", ".hex", ".pal"],
  font: [".bdf", ".fnt"],
  sound: [".wav", ".ogg", ".oga", ".mp3"],
  map: [".tmx", ".tmj"],
  json: [".json"],
};

export type AssetKind = keyof typeof EXTENSIONS;

/** For the files that are most often given by mistake. */
const ADVICE: [extension: RegExp, advice: string][] = [
  [/^\.(jpe?g|webp|gmv|svg|tga|tiff?|psd|xcf|kra|piskel|pxo|pyxel)$/, "Save the picture as a PNG or a BMP."],
  [/^\.(flac|m4a|aac|opus|aiff?|midi?|mod|xm|it|s3m)$/, "Save the sound as a WAV, an Ogg Vorbis or an MP3 file."],
  [/^\.(ttf|otf|woff2?|fon|pcf)$/, "Save the font at one size as BDF or BMFont, or draw it as a grid in a PNG."],
  [/^\.(ts[xj]|t[xj])$/, "A Tiled tile set or template comes with the map that uses it: import the .tmx or .tmj."],
  [/^\.world$/, "Import each of the world's maps, as its .tmx or .tmj."],
  [/^\.ldtkl?$/, "In LDtk's project settings, switch on \"Save as Tiled TMX files\", and import a level's .tmx."],
  [/^\.csv$/, 'Import a map as its .tmx or .tmj. For the text of this file, add: with { type: "text" }'],
];

export function kindOf(path: string): AssetKind | undefined {
  const extension = extname(path).toLowerCase();
  return (Object.keys(EXTENSIONS) as AssetKind[]).find((kind) => EXTENSIONS[kind].includes(extension));
}

/** What to do with a file of a kind that is not read, if it is a common one. */
export function adviceFor(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  return ADVICE.find(([pattern]) => pattern.test(extension))?.[1];
}

export const ASSET_EXTENSIONS: string = Object.values(EXTENSIONS).flat().join(", ");
