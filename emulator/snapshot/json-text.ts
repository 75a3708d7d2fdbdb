import { type JSONPath, printParseErrorCode, visit } from "jsonc-parser";
import { quote } from "../board/wording.ts";

const MAX_DEPTH = 16;

export interface JsonText {
  value: unknown;
  /** The line on which the value at this path starts, down to the items of the outer object's lists. */
  lineOf(...path: JSONPath): number | undefined;
}

/** Reads JSON that may have comments and trailing commas. `refuse` is told what is wrong with it. */
export function readJson(text: string, refuse: (problem: string) => never): JsonText {
  const lines = new Map<string, number>();
  const root: unknown[] = [];
  const open: object[] = [root];
  let key = "";
  const add = (value: unknown, line: number, path: () => JSONPath): void => {
    if (open.length <= 3) lines.set(path().join("/"), line + 1);
    const parent = open[open.length - 1];
    if (Array.isArray(parent)) parent.push(value);
    else Object.defineProperty(parent, key, { value, enumerable: true });
  };
  const begin = (container: object, line: number, path: () => JSONPath): void => {
    if (open.length > MAX_DEPTH) refuse(`line ${line + 1} is nested over ${MAX_DEPTH} deep.`);
    add(container, line, path);
    open.push(container);
  };
  const end = (): void => void open.pop();
  visit(
    text,
    {
      onObjectBegin: (_offset, _length, line, _column, path) => begin({}, line, path),
      onArrayBegin: (_offset, _length, line, _column, path) => begin([], line, path),
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: (value, _offset, _length, line, _column, path) => add(value, line, path),
      onObjectProperty: (name, _offset, _length, line) => {
        // Keeping only the last could drop half of a scenario's checks.
        if (Object.hasOwn(open[open.length - 1], name)) {
          refuse(`the key ${quote(name)} appears twice, and only one could count. Remove one, on line ${line + 1}.`);
        }
        key = name;
      },
      onError: (code, offset, length, line) => {
        const problem = printParseErrorCode(code)
          .replace(/\B[A-Z](?=[a-z])/g, " $&")
          .toLowerCase();
        const found = length > 0 ? ` at ${quote(text.slice(offset, offset + length))}` : "";
        const advice = text.includes("\0") ? " Save it as UTF-8." : "";
        refuse(`it is not valid JSON (${problem}${found} on line ${line + 1}).${advice}`);
      },
    },
    { allowTrailingComma: true },
  );
  return { value: root[0], lineOf: (...path) => lines.get(path.join("/")) };
}
