import type { z } from "zod";
import { messageOf } from "../../../board/errors.ts";
import { readAssetText } from "../asset-file.ts";
import { xmlToJson } from "./xml-to-json.ts";

/** Room for the largest layer as CSV. */
const MAX_FILE_MIB = 64;
/** Each of these costs the parser far more memory than its few bytes of text. */
const MAX_ELEMENTS = 500_000;
const XML_ELEMENTS = /[<&]|=\s*["']/;
const JSON_ELEMENTS = /[[{:]/;

/** Reads a map, tile set or template in either of Tiled's syntaxes, whatever its extension, into the shape of its JSON. */
export function readDocument(path: string): unknown {
  const text = readAssetText(path, MAX_FILE_MIB).trim();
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
