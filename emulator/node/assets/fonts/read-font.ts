import { counted } from "../../../board/wording.ts";
import { blaming, readAssetFile } from "../asset-file.ts";
import type { AssetContext } from "../asset-import.ts";
import { type BitmapFont, codePointsOf, SPACE } from "./bitmap-font.ts";

/** Room for GNU Unifont. */
const MAX_FILE_MIB = 16;

/** Reads a BDF font or a BMFont, whatever it is named. Given `characters`, it keeps only those and the space. */
export function readFont(path: string, characters: string | undefined, context: AssetContext): Promise<BitmapFont> {
  const wanted = new Set(codePointsOf(characters ?? ""));
  const keeps = (code: number): boolean => characters === undefined || code === SPACE || wanted.has(code);
  return blaming(path, async () => {
    const file = readAssetFile(path, MAX_FILE_MIB);
    const font = file.includes("STARTFONT")
      ? await (await import("./bdf.ts")).decodeBdf(new TextDecoder().decode(file), keeps)
      : await (await import("./bmfont.ts")).decodeBmFont(file, path, context);
    const missing = [...wanted].filter((code) => !font.glyphs.has(code));
    if (missing.length > 0) {
      const some = String.fromCodePoint(...missing.slice(0, 40));
      context.warn(`It lacks ${counted(missing.length, "character")} of those asked for: ${some}`);
    }
    return { ...font, glyphs: new Map([...font.glyphs].filter(([code]) => keeps(code))) };
  });
}
