import { type Rgb565, rgb565 } from "../../../../core/pixels/color.ts";
import { PALETTE_SIZE } from "../../../../core/pixels/palette.ts";
import { blaming, readAssetText } from "../asset-file.ts";
import { type AssetExports, type AssetImport, attributesOf } from "../asset-import.ts";
import { MAGENTA } from "../pictures/rgba-image.ts";
import { paletteCode } from "./palette-code.ts";

const MAX_FILE_MIB = 1;

/** Lines of GIMP's and Paint Shop Pro's palettes that hold no colour. */
const HEADING = /^(GIMP Palette|(Name|Columns|Channels):.*|JASC-PAL|0100|\d{1,3}|#.*)$/i;
const DECIMAL_COLOR = /^(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(?:\s|$)/;
const HEX_COLOR = /^(?:#|0x)?([\da-f]{2})([\da-f]{2})([\da-f]{2})$/i;

/** A `.gpl`, `.pal` or `.hex` as an array for `setPalette`. */
export async function importPalette(asset: AssetImport): Promise<AssetExports> {
  attributesOf(asset, "A palette", []);
  return { default: paletteCode(fillPalette(await readPalette(asset.path))) };
}

/** The colours in a palette of GIMP's or Paint Shop Pro's, or in a list such as `ff8800`, whatever the file is named. */
export function readPalette(path: string): Promise<Rgb565[]> {
  return blaming(path, () => {
    const text = readAssetText(path, MAX_FILE_MIB);
    const isDecimal = /^\s*(GIMP Palette|JASC-PAL)/i.test(text);
    const colors = text.split(/\r\n?|\n/).flatMap((line, place) => {
      try {
        return isDecimal ? parseDecimal(line.trim()) : parseHex(line);
      } catch {
        const form = isDecimal ? "255 136 0" : "ff8800";
        throw new Error(`line ${place + 1} is ${JSON.stringify(line.slice(0, 40))}, not a colour such as ${form}`);
      }
    });
    if (colors.length >= 1 && colors.length <= PALETTE_SIZE) return colors;
    throw new Error(`it has ${colors.length} colours, and a palette of the console's has 1 to ${PALETTE_SIZE}`);
  });
}

function parseDecimal(line: string): Rgb565[] {
  return line === "" || HEADING.test(line) ? [] : [colorOf(DECIMAL_COLOR.exec(line), 10)];
}

function parseHex(line: string): Rgb565[] {
  const words = line.replace(/(^\s*;|\/\/|#\s).*/, "").match(/[^\s,;]+/g) ?? [];
  return words.map((word) => colorOf(HEX_COLOR.exec(word), 16));
}

function colorOf(match: RegExpExecArray | null, radix: number): Rgb565 {
  const [red, green, blue] = match?.slice(1).map((digits) => Number.parseInt(digits, radix)) ?? [];
  if (!(Math.max(red, green, blue) <= 0xff)) throw new RangeError();
  return rgb565(red, green, blue);
}

/**
 * Sixteen entries. Spare ones are black, but for the last, which is the first choice for transparent pixels: on an RGB565
 * display the library leaves out every index that has the transparent one's colour.
 */
export function fillPalette(colors: readonly Rgb565[]): Rgb565[] {
  return Array.from(
    { length: PALETTE_SIZE },
    (_, index) => colors[index] ?? (index === PALETTE_SIZE - 1 ? MAGENTA : 0),
  );
}
