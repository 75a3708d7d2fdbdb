// Rewrites a bundled cart so that it tells the search, or a coverage report, what it does. V8's own coverage slows the
// emulator too, and takes far longer to read than a frame. No line is added, so the source map still gives the right lines.
import { type AnyNode, type Function as FunctionNode, type Node, parse } from "acorn";
import { fullAncestor } from "acorn-walk";

/** What the rewritten code is given, under the name `PROBES`. */
export interface CartProbes {
  /** A byte for each statement and branch, set when it runs. */
  marks: Uint8Array;
  /** Counts down at each turn of a loop. Below 0, `runAway` is called. */
  turns: number;
  runAway(): never;
  /** The cart sets it as it starts: it gives the values of the variables at the top of all its modules. */
  readVariables?(): unknown[];
}

export interface InstrumentedCart {
  /** An expression for a function that takes `CartProbes`, and gives the cart's factory. */
  code: string;
  markCount: number;
  /** Where the code of each mark starts in the original. A function's declaration does nothing, and has -1. */
  markOffsets: number[];
  /** What has been put in, by offset in the original. */
  insertions: { offset: number; text: string }[];
  /** By its offset in the original code, the mark that each function sets first. */
  functions: { name?: string; offset: number; mark: number }[];
}

const PROBES = "$gbmetaProbes";
const MARKS = "$gbmetaMarks";
/** Of the module's function: the program, its statement, the factory, its block, `return`, the call, and itself. */
const MODULE_DEPTH = 7;

interface Wrapping {
  node: Node;
  before: string;
  after: string;
}

export function instrumentCart(code: string): InstrumentedCart {
  const wrappings: Wrapping[] = [];
  const marks = new Map<Node, number>();
  const functions: [FunctionNode, string | undefined][] = [];
  const mark = (node: Node): string => {
    marks.set(node, marks.size);
    return `${MARKS}[${marks.get(node)}]=1`;
  };
  const markExpression = (node: Node): void => void wrappings.push({ node, before: `(${mark(node)},`, after: ")" });
  const markBody = (node: Node, first = ""): void =>
    void wrappings.push({ node, before: `{${first}${node.type === "BlockStatement" ? "" : mark(node)};`, after: "}" });
  const markStatements = (nodes: readonly AnyNode[]): void => {
    for (const node of nodes) if (!("directive" in node)) wrappings.push({ node, before: `${mark(node)};`, after: "" });
  };
  fullAncestor(parse(code, { ecmaVersion: "latest" }), (node, _, ancestors) => {
    if (ancestors.length === MODULE_DEPTH && node.type === "ArrowFunctionExpression")
      wrappings.push(...exposeVariables(node));
    if (node.type === "BlockStatement") markStatements(node.body);
    else if (node.type === "SwitchCase") markStatements(node.consequent);
    else if (node.type === "IfStatement") for (const arm of [node.consequent, node.alternate]) arm && markBody(arm);
    else if (node.type === "ConditionalExpression")
      for (const arm of [node.consequent, node.alternate]) markExpression(arm);
    else if (node.type === "LogicalExpression") markExpression(node.right);
    else if (/^(For|While|DoWhile)/.test(node.type) && "body" in node) {
      markBody(node.body as Node, `--${PROBES}.turns<0&&${PROBES}.runAway();`);
    } else if ("params" in node) {
      // An expression finds the bundler's getters by their text.
      if (node.expression && node.body.type !== "Identifier") markExpression(node.body);
      functions.push([node, nameOf(node, ancestors.at(-2) as AnyNode)]);
    }
  });
  const insertions = insertionsOf(wrappings);
  return {
    code: `((${PROBES},${MARKS}=${PROBES}.marks)=>{return ${insert(code, insertions)}\n})`,
    markCount: marks.size,
    markOffsets: [...marks.keys()].map(({ type, start }) => (type === "FunctionDeclaration" ? -1 : start)),
    insertions,
    functions: functions.flatMap(([{ body, start }, name]) => {
      const first = marks.get(body.type === "BlockStatement" ? body.body[0] : body);
      return first === undefined ? [] : { name, offset: start, mark: first };
    }),
  };
}

/** The bundler puts every module's top-level variables into one function, which ends by returning the exports. */
function exposeVariables({ body }: FunctionNode): Wrapping[] {
  if (body.type !== "BlockStatement") return [];
  const names = body.body
    .flatMap((statement) => (statement.type === "VariableDeclaration" ? statement.declarations : []))
    .flatMap(({ id }) => (id.type === "Identifier" ? id.name : []));
  return body.body.slice(-1).map((node) => ({ node, before: `${PROBES}.readVariables=()=>[${names}];`, after: "" }));
}

function nameOf({ id }: FunctionNode, parent: AnyNode): string | undefined {
  const named = id ?? ("key" in parent ? parent.key : parent.type === "VariableDeclarator" ? parent.id : undefined);
  return named && "name" in named ? named.name : undefined;
}

/** Inner nodes come first among the wrappings. At one offset they close first, and open last. */
function insertionsOf(wrappings: readonly Wrapping[]): InstrumentedCart["insertions"] {
  return wrappings
    .flatMap(({ node, before, after }, index) => [
      { offset: node.start, rank: 2 * wrappings.length - index, text: before },
      { offset: node.end, rank: index, text: after },
    ])
    .sort((a, b) => a.offset - b.offset || a.rank - b.rank);
}

function insert(code: string, texts: InstrumentedCart["insertions"]): string {
  const pieces = texts.map(({ offset, text }, index) => code.slice(texts[index - 1]?.offset ?? 0, offset) + text);
  return pieces.join("") + code.slice(texts.at(-1)?.offset ?? 0);
}
