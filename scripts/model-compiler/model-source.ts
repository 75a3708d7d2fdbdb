import { type AnyNode, type Function as FunctionNode, type Program, parse } from "acorn";
import { fullAncestor } from "acorn-walk";

/** A function's syntax, and a way to read the variables around it. */
export interface FunctionSource {
  readonly node: FunctionNode;
  readonly read: (name: string) => unknown;
}

type Reader = FunctionSource["read"];

const READER = "(name$) => eval(name$)";

/**
 * Loads a script, and then tells of any of its functions what the engine will not: its syntax, and what it has captured.
 * For that, each arrow function is wrapped in a call that notes its scope. Other functions that are nested stay unknown.
 */
export class ModelSource {
  /** Reads a variable at the top level. */
  readonly read: Reader;
  readonly topLevelNames: string[] = [];
  private readonly closures = new WeakMap<object, FunctionSource>();
  private readonly topLevelByText = new Map<string, FunctionNode>();
  /** By the name of each property that is assigned after construction: the classes that do so, or "" for any object. */
  private readonly assigners = new Map<string, Set<string>>();
  private readonly changingVariables = new Set<string>();

  constructor(script: string) {
    const wrapped = wrapArrows(script);
    const arrows = new Map<number, FunctionNode>();
    fullAncestor(parseScript(wrapped), (node, _, ancestors) => {
      const outer = ancestors.slice(0, -1) as AnyNode[];
      const parent = outer.at(-1) as AnyNode;
      if (node.type === "ArrowFunctionExpression" && parent.type === "CallExpression") {
        const [id, arrow] = parent.arguments;
        if (arrow === node && id.type === "Literal") arrows.set(id.value as number, node);
      } else if (isFunction(node) && !outer.some(isFunction)) {
        const isMember = parent.type === "MethodDefinition" || parent.type === "Property";
        for (const { start } of isMember ? [node, parent] : [node]) {
          this.topLevelByText.set(wrapped.slice(start, node.end), node);
        }
      }
      if (node.type === "VariableDeclarator" && outer.length === 2 && node.id.type === "Identifier") {
        this.topLevelNames.push(node.id.name);
      }
      if (node.type === "AssignmentExpression") this.noteAssignment(node.left, outer);
      if (node.type === "UpdateExpression") this.noteAssignment(node.argument, outer);
    });
    const note = (id: number, arrow: object, read: Reader): object => {
      this.closures.set(arrow, { node: arrows.get(id) as FunctionNode, read });
      return arrow;
    };
    this.read = new Function("note$", `"use strict"; ${wrapped}; return ${READER};`)(note);
  }

  sourceOf(action: object): FunctionSource | undefined {
    const node = this.topLevelByText.get(String(action));
    return this.closures.get(action) ?? (node && { node, read: this.read });
  }

  /** Whether the owner's class assigns to it or, with `orByName`, any code assigns to a property of that name. */
  isAssigned(owner: object, key: string, orByName: boolean): boolean {
    const isOwner = (name: string): boolean =>
      name === "" ? orByName : owner instanceof (this.read(name) as ObjectConstructor);
    return [...(this.assigners.get(key) ?? [])].some(isOwner);
  }

  /** It goes by the name alone, and so errs towards yes. */
  mayChange(variable: string): boolean {
    return this.changingVariables.has(variable);
  }

  private noteAssignment(target: AnyNode, outer: AnyNode[]): void {
    if (target.type === "Identifier") this.changingVariables.add(target.name);
    for (const part of partsOfPattern(target)) this.noteAssignment(part, outer);
    if (target.type !== "MemberExpression" || target.computed || target.property.type !== "Identifier") return;
    const isOnThis = target.object.type === "ThisExpression";
    const member = outer[outer.findLastIndex(isFunction) - 1];
    if (isOnThis && member?.type === "MethodDefinition" && member.kind === "constructor") return;
    // esbuild writes a class as `var Name = class {}`.
    const [, , declarator, initial] = outer;
    const isInClass = declarator?.type === "VariableDeclarator" && initial?.type === "ClassExpression";
    const className = isOnThis && isInClass && declarator.id.type === "Identifier" ? declarator.id.name : "";
    const { name } = target.property;
    this.assigners.set(name, (this.assigners.get(name) ?? new Set<string>()).add(className));
  }
}

function partsOfPattern(node: AnyNode): AnyNode[] {
  if (node.type === "ArrayPattern") return node.elements.filter((part) => part !== null);
  if (node.type === "ObjectPattern")
    return node.properties.map((part) => (part.type === "Property" ? part.value : part));
  if (node.type === "AssignmentPattern") return [node.left];
  return node.type === "RestElement" ? [node.argument] : [];
}

function wrapArrows(script: string): string {
  const insertions: [position: number, text: string][] = [];
  fullAncestor(parseScript(script), ({ type, start, end }) => {
    if (type === "ArrowFunctionExpression") insertions.push([start, `note$(${start}, `], [end, `, ${READER})`]);
  });
  insertions.sort(([one], [other]) => one - other);
  const pieces = insertions.map(([position, text], index) => text + script.slice(position, insertions[index + 1]?.[0]));
  return script.slice(0, insertions[0]?.[0]) + pieces.join("");
}

function parseScript(script: string): Program {
  return parse(script, { ecmaVersion: "latest" });
}

function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return node.type.includes("Function");
}
