import { rgb565 } from "../../../core/pixels/color.ts";
import { InputError } from "../../board/errors.ts";
import { type Picture, sizeOf } from "../../snapshot/picture.ts";
import { displayPath } from "../files/paths.ts";
import { readUserFile } from "../files/read.ts";
import { loadSharp } from "../installation/native-tools.ts";

const MAX_FILE_MIB = 64;
/** A screenshot at the largest `--scale`. */
const MAX_PIXELS = 5120 * 4096;
/** The signature, then the length and name of the header chunk, which goes on with the width and height. */
const PNG_START = Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1");

/** Reads any opaque PNG as RGB565, from the top 5, 6 and 5 bits. With a `size`, it must be of that size. */
export async function readPicture(path: string, size?: Pick<Picture, "width" | "height">): Promise<Picture> {
  const refuse = (problem: string): never => {
    throw new InputError(`${displayPath(path)} ${problem}.`);
  };
  const png = readUserFile(path, MAX_FILE_MIB);
  if (png.includes("version https://git-lfs")) refuse("is a Git LFS pointer, not the image: run git lfs pull");
  if (png.length < PNG_START.length + 8 || !PNG_START.equals(png.subarray(0, PNG_START.length))) {
    refuse("is corrupt, or not a PNG");
  }
  const found = { width: png.readUInt32BE(PNG_START.length), height: png.readUInt32BE(PNG_START.length + 4) };
  if (size && sizeOf(found) !== sizeOf(size)) refuse(`is the wrong size: ${sizeOf(found)}, not ${sizeOf(size)}`);
  if (found.width * found.height > MAX_PIXELS) refuse(`is ${sizeOf(found)}, over the limit of ${MAX_PIXELS} pixels`);

  const sharp = loadSharp();
  const { data, info } = await sharp(png, { ignoreIcc: true })
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch(() => refuse("is corrupt: its pixels cannot be read"));
  const pixels = toRgb565(data, info.channels) ?? refuse("has transparent pixels, which no frame has");
  return { ...found, pixels };
}

function toRgb565(bytes: Uint8Array, channels: number): Uint16Array | undefined {
  const pixels = new Uint16Array(bytes.length / channels);
  for (let i = 0, at = 0; i < pixels.length; i++, at += channels) {
    if (channels === 4 && bytes[at + 3] !== 0xff) return undefined;
    pixels[i] = rgb565(bytes[at], bytes[at + 1], bytes[at + 2]);
  }
  return pixels;
}
