import type { GFXglyph } from "../../../../core/text/text.ts";
import type { AssetCode } from "../asset-code.ts";
import { type AssetExports, type AssetImport, attributesOf } from "../asset-import.ts";
import { readArtwork } from "../pictures/read-image.ts";
import { type BitmapFont, toGfxFont } from "./bitmap-font.ts";
import { gridFont } from "./grid-font.ts";
import { readFont } from "./read-font.ts";

const GLYPH_FIELDS: (keyof GFXglyph)[] = ["bitmapOffset", "width", "height", "xAdvance", "xOffset", "yOffset"];

/** A BDF font or a BMFont, as a `GFXfont`. */
export async function importFont(asset: AssetImport): Promise<AssetExports> {
  const { characters } = attributesOf(asset, "A font", ["characters"]);
  return { default: fontCode(await readFont(asset.path, characters, asset), asset.code) };
}

/** A picture's default export has the type of an Image, so its font has a name too. */
export async function importGridFont(asset: AssetImport): Promise<AssetExports> {
  const names = ["font", "characters", "proportional", "transparent"] as const;
  const { font = "", proportional = "false", ...others } = attributesOf(asset, "A font in a picture", [...names]);
  if (!/^(true|false)$/.test(proportional))
    throw new Error(`proportional is "true" or "false", not "${proportional}".`);
  const options = { ...others, font, proportional: proportional === "true" };
  const name = asset.code.constant(fontCode(gridFont(await readArtwork(asset.path), options, asset), asset.code));
  return { default: name, font: name };
}

/** A glyph travels as a row of numbers, which takes a quarter of the room. */
function fontCode(font: BitmapFont, code: AssetCode): string {
  const { bitmap, glyph, unicode = {}, ...numbers } = toGfxFont(font);
  const row = (one: GFXglyph): number[] => GLYPH_FIELDS.map((field) => one[field]);
  const unpack = code.constant(`([${GLYPH_FIELDS}]) => ({ ${GLYPH_FIELDS} })`);
  const others = Object.entries(unicode).map(([codePoint, one]) => [Number(codePoint), ...row(one)]);
  return `{ ...${JSON.stringify(numbers)}, bitmap: ${code.array(bitmap)}, glyph: ${JSON.stringify(glyph.map(row))}.map(${unpack}),
    unicode: Object.fromEntries(${JSON.stringify(others)}.map(([code, ...row]) => [code, ${unpack}(row)])) }`;
}
