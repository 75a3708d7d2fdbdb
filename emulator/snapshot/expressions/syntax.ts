// An expression's text becomes a small tree, which can only name, index, calculate and call our own four functions.
import jsep from "jsep";
import { InputError, messageOf } from "../../board/errors.ts";
import { quote, suggest } from "../../board/wording.ts";
import { MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_LENGTH } from "./limits.ts";
import { BINARY_OPERATORS, ORDERINGS } from "./operators.ts";

export type Syntax =
  | { kind: "literal"; value: number | string | boolean | null }
  | { kind: "name"; name: string }
  | { kind: "member"; object: Syntax; name: string }
  | { kind: "index"; object: Syntax; index: Syntax }
  | { kind: "pixel" | "saved"; values: Syntax[] }
  | { kind: "shows" | "printed"; text: string }
  | { kind: "unary"; operator: string; operand: Syntax }
  | { kind: "binary"; operator: string; left: Syntax; right: Syntax }
  | { kind: "conditional"; test: Syntax; yes: Syntax; no: Syntax };

/** Each function, as it is called. */
export const FUNCTIONS = {
  pixel: "pixel(x, y)",
  saved: "saved(block)",
  shows: 'shows("snapshot")',
  printed: 'printed("text")',
} as const;

/** The facts that every game has. */
export const FACTS = ["$frame", "$frameMs", "$still", "$sound"] as const;

const NULLS = ["NULL", "nullptr", "undefined"];
/** Stands for `::` while jsep reads a name, since it takes any character beyond ASCII for a letter. */
const SCOPE = "\u2237";
const NAME = /^[\p{ID_Continue}$\u2237]+$/u;
/** A string, which stays as it is, or what C has and jsep lacks: `->`, `::`, and numbers such as 0x1f, 10u and 0.5f. */
const STRING_OR_C =
  /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|->|::|(?<![\w$.])(?:(0x[\da-f]+|0b[01]+|\d+)[ul]*|(\d+\.\d*)f)(?![\w$.])|\s|[()]/gi;

/** Throws an `InputError` whose message starts with the expression, to follow the place where it was found. */
export function parseExpression(text: string): Syntax {
  try {
    if (text.length > MAX_EXPRESSION_LENGTH) throw new Error(`it is over ${MAX_EXPRESSION_LENGTH} characters long.`);
    return convert(jsep(inJsepSpelling(text)), 1);
  } catch (error) {
    const { description } = error as { description?: string };
    const hint = description === 'Unexpected "="' ? " Compare with ==." : "";
    const problem = description
      ? `${description.trim().replace(/^Unexpected$/, "It ends too soon")}.`
      : messageOf(error);
    throw new InputError(`cannot read ${quote(text)}: ${problem[0].toLowerCase()}${problem.slice(1)}${hint}`);
  }
}

/** The parts that a node is made of. */
export function partsOf(node: Syntax): Syntax[] {
  switch (node.kind) {
    case "member":
      return [node.object];
    case "index":
      return [node.object, node.index];
    case "pixel":
    case "saved":
      return node.values;
    case "unary":
      return [node.operand];
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.test, node.yes, node.no];
    default:
      return [];
  }
}

/** A node and everything under it. */
export function nodesOf(node: Syntax): Syntax[] {
  return [node, ...partsOf(node).flatMap(nodesOf)];
}

export function formatSyntax(node: Syntax): string {
  const inner = (part: Syntax): string =>
    part.kind === "binary" || part.kind === "conditional" ? `(${formatSyntax(part)})` : formatSyntax(part);
  switch (node.kind) {
    case "literal":
      return JSON.stringify(node.value);
    case "name":
      return node.name;
    case "member":
      return `${inner(node.object)}.${node.name}`;
    case "index":
      return `${inner(node.object)}[${formatSyntax(node.index)}]`;
    case "pixel":
    case "saved":
      return `${node.kind}(${node.values.map(formatSyntax).join(", ")})`;
    case "shows":
    case "printed":
      return `${node.kind}(${JSON.stringify(node.text)})`;
    case "unary":
      return node.operator + inner(node.operand);
    case "binary":
      return `${inner(node.left)} ${node.operator} ${inner(node.right)}`;
    case "conditional":
      return `${inner(node.test)} ? ${inner(node.yes)} : ${inner(node.no)}`;
  }
}

function inJsepSpelling(text: string): string {
  let depth = 0;
  return text.replace(STRING_OR_C, (token, whole?: string, fraction?: string) => {
    if (token === "(") checkDepth(++depth);
    else if (token === ")") depth--;
    if (whole ?? fraction) return String(Number(whole ?? fraction));
    return token === "->" ? "." : token === "::" ? SCOPE : token.trim() || " ";
  });
}

function checkDepth(depth: number): void {
  if (depth > MAX_EXPRESSION_DEPTH) throw new Error(`it is nested over ${MAX_EXPRESSION_DEPTH} deep.`);
}

function convert(parsed: jsep.Expression, depth: number): Syntax {
  checkDepth(depth);
  const node = parsed as jsep.CoreExpression;
  const inner = (part: jsep.Expression): Syntax => convert(part, depth + 1);
  switch (node.type) {
    case "Literal":
      return { kind: "literal", value: node.value as number | string | boolean | null };
    case "Identifier":
      return NULLS.includes(node.name) ? { kind: "literal", value: null } : { kind: "name", name: nameOf(node) };
    case "MemberExpression":
      if (node.optional) throw new Error("there is no ?. here. Write hero && hero.x.");
      if (node.computed) return { kind: "index", object: inner(node.object), index: inner(node.property) };
      return { kind: "member", object: inner(node.object), name: nameOf(node.property as jsep.Identifier) };
    case "CallExpression":
      return convertCall(inner(node.callee), node.arguments.map(inner));
    case "UnaryExpression":
      return { kind: "unary", operator: node.operator, operand: inner(node.argument) };
    case "BinaryExpression":
      return convertBinary(node.operator, inner(node.left), inner(node.right));
    case "ConditionalExpression":
      return { kind: "conditional", test: inner(node.test), yes: inner(node.consequent), no: inner(node.alternate) };
    case "Compound":
    case "SequenceExpression":
      throw new Error("it must be one expression, such as score >= 10. Join conditions with && or ||.");
    default:
      throw new Error("it can hold names, numbers, text and operators, but no list and no this.");
  }
}

function nameOf({ name }: jsep.Identifier): string {
  if (!NAME.test(name)) throw new Error(`${quote(name)} is not a name. Use plain quotes and operators.`);
  return name.replaceAll(SCOPE, "::");
}

function convertBinary(typed: string, left: Syntax, right: Syntax): Syntax {
  const operator = typed.replace(/^([=!]=)=$/, "$1");
  if (!Object.hasOwn(BINARY_OPERATORS, operator) && operator !== "&&" && operator !== "||") {
    throw new Error(`there is no ${typed} here, only the operators that C and JavaScript share.`);
  }
  // Both languages allow 0 <= x < 10, and in both it is always true.
  if (ORDERINGS.includes(operator) && left.kind === "binary" && ORDERINGS.includes(left.operator)) {
    throw new Error("comparisons do not chain. Write 0 <= x && x < 10.");
  }
  return { kind: "binary", operator, left, right };
}

function convertCall(callee: Syntax, values: Syntax[]): Syntax {
  const name = formatSyntax(callee);
  if (!Object.hasOwn(FUNCTIONS, name)) {
    throw new Error(`it cannot call ${name}, or any code of the game's. ${suggest(name, Object.keys(FUNCTIONS))}`);
  }
  const kind = name as keyof typeof FUNCTIONS;
  if (kind === "pixel" || kind === "saved") {
    if (values.length === (kind === "pixel" ? 2 : 1)) return { kind, values };
  } else if (values.length === 1 && values[0].kind === "literal" && typeof values[0].value === "string") {
    return { kind, text: values[0].value };
  }
  throw new Error(`${kind} is called as ${FUNCTIONS[kind]}.`);
}
