// Help with writing expressions.
import { InputError } from "../../board/errors.ts";
import { Expression, type GameView } from "./expression.ts";
import { FACTS, FUNCTIONS, parseExpression } from "./syntax.ts";
import { Absent, isStructure, type Value } from "./values.ts";

const MAX_COMPLETIONS = 50;
/** The end of a text: a path and its dot, if there is one, and the start of a name. */
const BEING_TYPED = /(?:([\w$]+(?:(?:\.|->|::)[\w$]+|\[[^[\]]*\])*)(?:\.|->))?([\w$]*)$/;

/** The text with each name that could go at its end, those that start with what is typed first. */
export function completeExpression(text: string, view: GameView): string[] {
  const [, path, typed = ""] = BEING_TYPED.exec(text) ?? [];
  const names = quietly(() => {
    const calls = Object.keys(FUNCTIONS).map((name) => `${name}(`);
    if (!path)
      return [...new Set([...view.names.list(), ...FACTS, ...calls, ...((typed && view.names.listAll?.()) || [])])];
    const value = new Expression(path, view).read();
    return isStructure(value) ? value.memberNames().filter((name) => !/^\d/.test(name)) : [];
  });
  const position = (name: string): number => name.toLowerCase().indexOf(typed.toLowerCase());
  return (names ?? [])
    .filter((name) => position(name) >= 0)
    .sort((a, b) => Math.sign(position(a)) - Math.sign(position(b)))
    .slice(0, MAX_COMPLETIONS)
    .map((name) => text.slice(0, text.length - typed.length) + name);
}

/** An expression that says that this one has the value that it has now. An object or a list has none. */
export function pinExpression(expression: Expression, view: GameView): string | undefined {
  const text = expression.text.trim();
  const value = expression.read();
  const { kind } = parseExpression(text);
  const subject = kind === "binary" || kind === "conditional" ? `(${text})` : text;
  if (value instanceof Absent) return undefined;
  if (typeof value === "boolean") return value ? text : `!${subject}`;
  const isPointer = isStructure(value) && value.number !== undefined && value.label === undefined && !value.isText;
  // An address would change with every build.
  if (isPointer) return `${subject} ${value.number === 0 ? "==" : "!="} null`;
  return spellings(expression, value)
    .map((spelling) => `${subject} == ${spelling}`)
    .find((candidate) => quietly(() => new Expression(candidate, view).holds()));
}

/** Ways in which the value might be written, the most readable first. */
function spellings(expression: Expression, value: Value): string[] {
  const text = isStructure(value) && value.isText ? value.text?.() : value;
  if (typeof text === "string") return [`'${text.replace(/['\\]/g, "\\$&")}'`];
  const shown = expression.format();
  const [, label, number] = /^(.*) \((-?\d+)\)$/.exec(shown) ?? [];
  if (!label) return [shown];
  // A cart's `mode` has its values in `Mode`.
  const enumName = /[\w$]*$/.exec(expression.text.trim())?.[0].replace(/^./, (first) => first.toUpperCase());
  return [label, `${enumName}.${label}`, `'${label}'`, number];
}

/** Half-typed text and guessed names are often wrong. */
function quietly<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
