import { type Rgb565, rgb565 } from "../../../../core/pixels/color.ts";
import { PALETTE_SIZE } from "../../../../core/pixels/palette.ts";
import { HALF_OPAQUE } from "../../../../core/pixels/pixel-conversion.ts";
import { colorAt, type RgbaImage } from "../pictures/rgba-image.ts";

/**
 * The palette that a picture has: the table in its file, less its unused entries if a used one lies past the sixteenth.
 * A picture with no such table has its colours in the order that they come, or the best few if they are too many.
 */
export async function ownPalette({ rgba, palette: table = [], indices }: RgbaImage): Promise<Rgb565[]> {
  const visible = new Uint16Array(rgba.length / 4);
  const seen = new Uint8Array(0x10000);
  const colors: Rgb565[] = [];
  const usedEntries = new Set<number>();
  let count = 0;
  for (let pixel = 0; pixel < visible.length; pixel++) {
    if (rgba[pixel * 4 + 3] < HALF_OPAQUE) continue;
    const color = colorAt(rgba, pixel);
    visible[count++] = color;
    if (indices && table[indices[pixel]] === color) usedEntries.add(indices[pixel]);
    else if (!seen[color]) usedEntries.add(table.indexOf(color));
    if (!seen[color]) colors.push(color);
    seen[color] = 1;
  }
  // Transparent pixels need an index too.
  const room = count < visible.length ? PALETTE_SIZE - 1 : PALETTE_SIZE;
  if (table.length > 0 && !usedEntries.has(-1) && usedEntries.size <= room) {
    const fits = Math.max(...usedEntries) < PALETTE_SIZE;
    return fits ? table.slice(0, PALETTE_SIZE) : table.filter((_, entry) => usedEntries.has(entry));
  }
  if (colors.length <= room) return colors;
  const { quantize } = await import("../../../formats/quantize.ts");
  return quantize(visible.subarray(0, count), room).palette.map(([red, green, blue]) => rgb565(red, green, blue));
}
