import { blaming, readAssetFile } from "../asset-file.ts";
import { decodeBmp } from "./bmp.ts";
import { decodeGif, decodePng } from "./png-and-gif.ts";
import { type Artwork, cropImage, type RgbaImage } from "./rgba-image.ts";

/** Room for the largest picture as a 32-bit BMP. */
const MAX_FILE_MIB = 80;
const ASEPRITE_MAGIC = "\xe0\xa5";

/**
 * Reads a PNG, a BMP, a GIF or an Aseprite file, whatever it is named. Pixels keep their stored values: gamma and ICC
 * chunks are ignored. A PNG's indices take a second decoding, so they come only if they are asked for.
 */
export function readArtwork(path: string, { indices = false } = {}): Promise<Artwork> {
  return blaming(path, async () => {
    const file = readAssetFile(path, MAX_FILE_MIB);
    const signature = file.toString("latin1", 0, 6);
    if (signature.endsWith(ASEPRITE_MAGIC)) return (await import("../aseprite/sprite.ts")).decodeAseprite(file);
    if (signature.startsWith("BM")) return { image: decodeBmp(file), count: 1 };
    if (signature.startsWith("\x89PNG")) return { image: await decodePng(file, indices), count: 1 };
    if (signature.startsWith("GIF8")) return decodeGif(file);
    throw new Error("it is not a PNG, a BMP, a GIF or an Aseprite file. Save it as one of those");
  });
}

/** A picture, or an animation's first frame. */
export async function readImage(path: string): Promise<RgbaImage> {
  const { image, count } = await readArtwork(path);
  return count === 1 ? image : cropImage(image, { x: 0, y: 0, width: image.width, height: image.height / count });
}
