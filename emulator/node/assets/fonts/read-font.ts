import { blaming, readAssetFile } from "../asset-file.ts";
import type { AssetContext } from "../asset-import.ts";
import type { BitmapFont } from "./bitmap-font.ts";

/** Room for GNU Unifont. */
const MAX_FILE_MIB = 16;

/** Reads a BDF font or a BMFont, whatever it is named. */
export function readFont(path: string, context: AssetContext): Promise<BitmapFont> {
  return blaming(path, async () => {
    const file = readAssetFile(path, MAX_FILE_MIB);
    if (!file.subarray(0, 4096).includes("STARTFONT"))
      return (await import("./bmfont.ts")).decodeBmFont(file, path, context);
    return (await import("./bdf.ts")).decodeBdf(new TextDecoder().decode(file));
  });
}
