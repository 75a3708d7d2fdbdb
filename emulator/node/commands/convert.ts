import { existsSync, realpathSync } from "node:fs";
import { InputError, messageOf } from "../../board/errors.ts";
import { grouped } from "../../board/wording.ts";
import { MAX_IMAGE_BYTES } from "../../firmware/loading/flash-image.ts";
import { adviceFor, kindOf } from "../assets/asset-kinds.ts";
import { type Conversion, convertAsset } from "../assets/source/convert-asset.ts";
import { GeneratedSource, type SourceLanguage } from "../assets/source/generated-source.ts";
import { writeAtomically } from "../files/atomic-file.ts";
import { displayPath } from "../files/paths.ts";
import { log } from "../terminal/log.ts";

export interface ConvertOptions extends Conversion {
  lang?: SourceLanguage;
  output?: string;
}

/** `gbmeta convert`. */
export async function convert(path: string, { lang, output = "", ...options }: ConvertOptions): Promise<void> {
  const format = formatOf(path, output, lang);
  const warn = (problem: string): void => log(`warning: ${displayPath(path)}: ${problem}`, "yellow", process.stderr);
  const refuse = (error: unknown): never => {
    throw error instanceof InputError
      ? error
      : new InputError(`Cannot convert ${displayPath(path)}. ${messageOf(error)}`);
  };
  const advice = adviceFor(path);
  if (advice) refuse(advice);
  const result = await convertAsset({ path, options, format, sources: new Set(), warn }).catch(refuse);
  if (result instanceof GeneratedSource && result.bytes > MAX_IMAGE_BYTES) {
    const [bytes, room] = [result.bytes, MAX_IMAGE_BYTES].map(grouped);
    warn(
      `It takes ${bytes} bytes, and a console has ${room} of flash for a whole game. Make it smaller, or put it on the card.`,
    );
  }
  const contents = result instanceof GeneratedSource ? result.text : result;
  if (output) writeAtomically(output, contents);
  else process.stdout.write(contents);
}

function formatOf(path: string, output: string, lang?: SourceLanguage): SourceLanguage | "wav" {
  if (/\.wav$/i.test(output) && !lang) {
    if (!existsSync(output) || !existsSync(path) || realpathSync(output) !== realpathSync(path)) return "wav";
    throw new InputError(`Converting ${displayPath(path)} over itself would lose the original. Give -o another name.`);
  }
  if (kindOf(output)) {
    throw new InputError(
      `convert writes source code or a WAV file, not ${displayPath(output)}. Give -o a .ts, .h or .wav file.`,
    );
  }
  if (kindOf(path) === "sound" && !output && !lang) {
    throw new InputError("Give -o a .wav file for the card, or a .h or .ts file for an array of samples.");
  }
  return lang ?? (/\.(h|hpp|c|cc|cpp|ino)$/i.test(output) ? "cpp" : "ts");
}
