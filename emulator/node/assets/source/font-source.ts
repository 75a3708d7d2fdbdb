import { counted } from "../../../board/wording.ts";
import type { AssetContext } from "../asset-import.ts";
import { type BitmapFont, toGfxFont } from "../fonts/bitmap-font.ts";
import { GeneratedSource, type SourceLanguage } from "./generated-source.ts";

/** The library's `GFXglyph`. */
const GLYPH_BYTES = 8;
const MAX_BITMAP_OFFSET = 0xffff;

/** A `GFXfont`, for `setFont`. */
export function fontSource(
  path: string,
  font: BitmapFont,
  language: SourceLanguage,
  context: AssetContext,
): GeneratedSource {
  const source = new GeneratedSource(path, "a GFXfont, for setFont", language);
  if (language === "ts") addForCart(source, font);
  else addForConsole(source, font, context);
  return source;
}

function addForCart(source: GeneratedSource, font: BitmapFont): void {
  const { bitmap, glyph, unicode = {}, first, last, yAdvance } = toGfxFont(font);
  const glyphs = glyph.map((one) => `    ${JSON.stringify(one)},\n`).join("");
  const others = Object.entries(unicode)
    .map(([code, one]) => `    ${code}: ${JSON.stringify(one)},\n`)
    .join("");
  source.array("Bitmap", { values: bitmap });
  source.add(`export const ${source.name}Font = {\n  bitmap: ${source.name}Bitmap,\n  glyph: [\n${glyphs}  ],`);
  source.add(`  first: ${first},\n  last: ${last},\n  yAdvance: ${yAdvance},\n  unicode: {\n${others}  },\n};`);
}

function addForConsole(source: GeneratedSource, font: BitmapFont, { warn }: AssetContext): void {
  const glyphs = new Map([...font.glyphs].filter(([code]) => code <= 0xff));
  const dropped = font.glyphs.size - glyphs.size;
  if (dropped > 0) warn(`A console prints codes up to 255, which leaves out ${counted(dropped, "character")}.`);
  const { bitmap, glyph, first, last, yAdvance } = toGfxFont({ ...font, glyphs });
  if (bitmap.length > MAX_BITMAP_OFFSET)
    throw new Error("Its dots take more than the 64 KiB that a console's font holds. Use --characters.");
  const rows = glyph.map(
    ({ bitmapOffset, width, height, xAdvance, xOffset, yOffset }, place) =>
      `  {${[bitmapOffset, width, height, xAdvance, xOffset, yOffset].join(", ")}}, // ${first + place}\n`,
  );
  const { name } = source;
  source.add("#include <Gamebuino-Meta.h>\n");
  // C++ has no empty arrays.
  source.array("Bitmap", { values: bitmap.length > 0 ? bitmap : Uint8Array.of(0) });
  source.add(`const Gamebuino_Meta::GFXglyph ${name}Glyphs[] = {\n${rows.join("")}};`, glyph.length * GLYPH_BYTES);
  const fields = [`(uint8_t*)${name}Bitmap`, `(Gamebuino_Meta::GFXglyph*)${name}Glyphs`, first, last, yAdvance];
  source.add(`const Gamebuino_Meta::GFXfont ${name}Font = {${fields.join(", ")}};`);
}
