import type { AssetImport } from "../asset-plugin.ts";
import { cutFrames } from "./frames.ts";
import { readImage } from "./read-image.ts";

/** The expression for an `Image` of a PNG or BMP. */
export async function importImage({ path, attributes, code }: AssetImport): Promise<{ default: string }> {
  const { frame, transparent, frameLoop = "0", ...unknown } = attributes;
  const [stray] = Object.keys(unknown);
  if (stray) throw new Error(`A picture takes frame, frameLoop and transparent, not "${stray}".`);
  if (!/^\s*\d{1,3}\s*$/.test(frameLoop)) throw new Error(`frameLoop is a number of frames, not "${frameLoop}".`);
  const { surface, count } = cutFrames(await readImage(path), { frame, transparent });
  return { default: `gbmeta.Image.fromSurface(${code.surface(surface)}, ${count}, ${Number(frameLoop)})` };
}
