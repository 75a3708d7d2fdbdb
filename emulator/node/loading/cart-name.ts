import { extname } from "node:path";
import { isCardName } from "../../board/card.ts";
import { InputError } from "../../board/errors.ts";
import { displayPath } from "../files/paths.ts";
import { readUserText } from "../files/read.ts";
import { loadEsbuild } from "../installation/native-tools.ts";

const MAX_SOURCE_MIB = 256;
/** As esbuild prints it, which is without comments, types or the author's spacing. */
const DECLARATION = /^export const FOLDER_NAME = ("(?:[^"\\]|\\.)*")?(;$)?/m;

/** The name that a cart's main file gives it, if any. It is read rather than run, since saves are found by it first. */
export async function readCartName(path: string): Promise<string | undefined> {
  const source = readUserText(path, MAX_SOURCE_MIB);
  if (!source.includes("FOLDER_NAME")) return undefined;
  const loader = /ts$/i.test(extname(path)) ? "ts" : "js";
  const options = { loader, charset: "utf8", supported: { "template-literal": false } } as const;
  const [declaration, literal, end] = DECLARATION.exec((await loadEsbuild().transform(source, options)).code) ?? [];
  if (!declaration) return undefined;
  const name = literal && end ? literal.slice(1, -1) : "";
  if (isCardName(name) && !name.startsWith(".")) return name;
  throw new InputError(
    `${displayPath(path)}: FOLDER_NAME must be a plain string that a folder can be called, ` +
      'as in: export const FOLDER_NAME = "my-game";',
  );
}
