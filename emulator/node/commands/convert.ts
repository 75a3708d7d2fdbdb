import { InputError, messageOf } from "../../board/errors.ts";
import type { FrameOptions } from "../assets/pictures/frames.ts";
import { readImage } from "../assets/pictures/read-image.ts";
import { formatArraySource, type SourceLanguage } from "../assets/source/array-source.ts";
import { type ArrayTarget, toImageArray } from "../assets/source/image-arrays.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";

export interface ConvertOptions extends FrameOptions {
  for: ArrayTarget;
  lang?: SourceLanguage;
  frameLoop: number;
  output?: string;
}

/** `gbmeta convert`. */
export async function convert(path: string, options: ConvertOptions): Promise<void> {
  const { output = "", lang = /\.(h|hpp|c|cc|cpp|ino)$/i.test(output) ? "cpp" : "ts" } = options;
  if (/\.(png|bmp)$/i.test(output)) {
    throw new InputError(`convert writes source code, not ${displayPath(output)}. Give -o a .ts or .h file.`);
  }
  const image = await readImage(path);
  let source: string;
  try {
    source = formatArraySource(toImageArray(image, options.for, options), path, lang);
  } catch (error) {
    throw new InputError(`Cannot convert ${displayPath(path)}. ${messageOf(error)}`);
  }
  if (output) writeAtomically(output, source);
  else process.stdout.write(source);
}
