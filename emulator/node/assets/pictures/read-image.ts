import { messageOf } from "../../../board/errors.ts";
import { fileError } from "../../files/file-error.ts";
import { readUserFile } from "../../files/read.ts";
import { loadSharp } from "../../installation/native-tools.ts";
import { decodeBmp } from "./bmp.ts";
import { checkImageSize, type RgbaImage } from "./rgba-image.ts";

/** Room for the largest picture as a 32-bit BMP. */
const MAX_FILE_MIB = 80;

/** Reads a PNG or a BMP, whatever it is named. Pixels keep their stored values: gamma and ICC chunks are ignored. */
export async function readImage(path: string): Promise<RgbaImage> {
  const file = readUserFile(path, MAX_FILE_MIB);
  try {
    const signature = file.toString("latin1", 0, 4);
    if (signature.startsWith("BM")) return decodeBmp(file);
    if (signature === "\x89PNG") return await decodePng(file);
    throw new Error("it is neither a PNG nor a BMP. Save it as one of those");
  } catch (error) {
    throw fileError("read", path, error);
  }
}

async function decodePng(file: Buffer): Promise<RgbaImage> {
  const sharp = loadSharp();
  const image = sharp(file, { ignoreIcc: true, limitInputPixels: false, failOn: "error" });
  const { width, height } = await image.metadata().catch(explainDamage);
  checkImageSize(width, height);
  const rgba = await image.toColourspace("srgb").ensureAlpha().raw().toBuffer().catch(explainDamage);
  return { width, height, rgba };
}

function explainDamage(error: unknown): never {
  const [cause] = messageOf(error).split("\n");
  throw new Error(`the PNG is damaged (${cause.replace(/[:\s]+$/, "")}). Save it again`);
}
