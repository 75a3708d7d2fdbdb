import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { z } from "zod";
import { InputError, messageOf } from "../../../board/errors.ts";
import { fileError } from "../../files/file-error.ts";
import { displayPath } from "../../files/paths.ts";
import { readUserText } from "../../files/read.ts";
import { xmlToJson } from "./xml-to-json.ts";

/** Room for the largest layer as CSV. */
const MAX_FILE_MIB = 64;
/** Each of these costs the parser far more memory than its few bytes of text. */
const MAX_ELEMENTS = 500_000;
const XML_ELEMENTS = /[<&]|=\s*["']/;
const JSON_ELEMENTS = /[[{:]/;

/** The file that another refers to, which is noted in `sources`. */
export function follow(from: string, reference: string, sources: Set<string>): string {
  const path = resolve(dirname(from), reference.trim().replaceAll("\\", "/"));
  sources.add(path);
  if (!existsSync(path)) throw new Error(`it uses ${displayPath(path)}, which does not exist`);
  return path;
}

/** Runs `work`, and names `path` in any error that does not name a file yet. */
export async function blaming<Result>(path: string, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof InputError ? error : fileError("read", path, messageOf(error).replace(/\.$/, ""));
  }
}

/** Reads a map, tile set or template in either of Tiled's syntaxes, whatever its extension, into the shape of its JSON. */
export function readDocument(path: string): unknown {
  const text = readUserText(path, MAX_FILE_MIB).trim();
  if (text === "") throw new Error("it is empty. Save it again from Tiled");
  const isXml = text.startsWith("<");
  checkElementCount(text, isXml ? XML_ELEMENTS : JSON_ELEMENTS);
  try {
    return isXml ? xmlToJson(text) : JSON.parse(text);
  } catch (error) {
    const cause = error instanceof RangeError ? "it is nested too deeply" : messageOf(error).split("\n")[0];
    throw new Error(`it is not valid ${isXml ? "XML" : "JSON"}: ${cause}. Save it again from Tiled`);
  }
}

function checkElementCount(text: string, element: RegExp): void {
  const next = new RegExp(element, "g");
  for (let count = 0; next.test(text); count++) {
    if (count < MAX_ELEMENTS) continue;
    throw new Error(`it has more than the limit of ${MAX_ELEMENTS} elements and attributes. Save its layers as CSV`);
  }
}

/** `value` as the schema describes it; `what` names it if it is not. */
export function check<Shape>(schema: z.ZodType<Shape>, value: unknown, what: string): Shape {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  const problem = path.length > 0 ? `has no usable "${path.join(".")}"` : "is not as Tiled writes it";
  throw new Error(`${what} ${problem} (${message.replace("Invalid input: ", "")})`);
}
