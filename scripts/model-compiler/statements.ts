import type {
  AnyNode,
  DoWhileStatement,
  ForStatement,
  SwitchStatement,
  VariableDeclaration,
  WhileStatement,
} from "acorn";
import type { Arrive } from "./body.ts";
import type { Context } from "./context.ts";
import { readElement } from "./elements.ts";
import { type Caller, Expressions } from "./expressions.ts";
import { ownersIn } from "./fields.ts";
import { type Activation, Scope, Widened } from "./scope.ts";
import { constantOf, known, type Label, UNDEFINED, Unsupported, type Use, type Value } from "./values.ts";

/** A loop that counts up to a constant is written out, if it has no more turns than this. */
const MOST_UNROLLED_TURNS = 8;

/** Where `return`, `break` and `continue` go. */
interface Exits {
  readonly use: Use;
  readonly arrive: Arrive;
  readonly afterBreak?: Label;
  readonly afterTurn?: Label;
}

/** Writes a function's body in place, and gives its result. */
export function writeFunction(
  context: Context,
  caller: Caller,
  activation: Activation,
  args: Value[],
  use: Use,
): Value {
  const { params, body: code } = activation.source.node;
  if (activation.source.node.async || activation.source.node.generator) throw new Unsupported("it can be suspended");
  const undo = context.body.mark();
  try {
    return context.body.merge(use, (arrive) => {
      const statements = new Statements(new Scope(context, activation), caller, { use, arrive });
      for (const [index, parameter] of params.entries()) statements.bind(parameter, args[index] ?? UNDEFINED);
      if (code.type === "BlockStatement") statements.write(code);
      statements.writeReturn(code.type === "BlockStatement" ? undefined : code);
    });
  } catch (error) {
    if (!(error instanceof Widened)) throw error;
    undo();
    return writeFunction(context, caller, activation, args, use);
  }
}

/** Writes the statements in one scope. */
class Statements {
  private readonly expressions: Expressions;

  constructor(
    private readonly scope: Scope,
    private readonly caller: Caller,
    private readonly exits: Exits,
  ) {
    this.expressions = new Expressions(scope, caller);
  }

  write(node: AnyNode | null | undefined): void {
    const { body } = this.scope.context;
    if (!node || !body.isReachable) return;
    if (node.type === "VariableDeclaration") this.declare(node);
    else body.reusingTemporaries(() => this.writeAction(node));
  }

  writeReturn(argument: AnyNode | null | undefined): void {
    const { arrive, use } = this.exits;
    arrive(argument ? this.expressions.evaluate(argument, use) : UNDEFINED);
  }

  bind(pattern: AnyNode, value: Value): void {
    const { context } = this.scope;
    if (pattern.type === "Identifier") this.scope.defineConstant(pattern.name, value);
    else if (pattern.type === "ArrayPattern") {
      for (const [index, element] of pattern.elements.entries()) {
        if (element) this.bind(element, readElement(context, ownersIn(value), known(index)));
      }
    } else if (pattern.type === "ObjectPattern") {
      for (const part of pattern.properties) {
        if (part.type !== "Property" || part.computed || part.key.type !== "Identifier")
          throw new Unsupported("this pattern");
        this.bind(part.value, this.expressions.readProperty(value, part.key.name));
      }
    } else throw new Unsupported(`a ${pattern.type}`);
  }

  private writeAction(node: AnyNode): void {
    const { body } = this.scope.context;
    const { expressions, exits } = this;
    switch (node.type) {
      case "ExpressionStatement":
        expressions.evaluate(node.expression, "effect");
        break;
      case "BlockStatement": {
        const inner = this.nest();
        for (const statement of node.body) inner.write(statement);
        break;
      }
      case "IfStatement":
        body.block((end) => {
          body.block((otherwise) => {
            expressions.jumpIf(node.test, false, otherwise);
            this.write(node.consequent);
            if (node.alternate) body.jump(end);
          });
          this.write(node.alternate);
        });
        break;
      case "SwitchStatement":
        body.block((afterBreak) => this.nest({ afterBreak }).writeSwitch(node, afterBreak));
        break;
      case "ReturnStatement":
        this.writeReturn(node.argument);
        break;
      case "ForStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        body.block((afterBreak) => this.nest({ afterBreak }).writeLoop(node, afterBreak));
        break;
      // A statement with a label is not compiled, so these have none.
      case "BreakStatement":
      case "ContinueStatement":
        body.jump((node.type === "BreakStatement" ? exits.afterBreak : exits.afterTurn) as Label);
        break;
      default:
        throw new Unsupported(`a ${node.type}`);
    }
  }

  private declare({ kind, declarations }: VariableDeclaration): void {
    for (const { id, init } of declarations) {
      const value = this.scope.context.body.hold(init ? this.expressions.evaluate(init) : UNDEFINED);
      if (kind === "let" && id.type === "Identifier") this.scope.defineVariable(id.name, id, value);
      else if (this.scope.context.body.isReachable) this.bind(id, value);
    }
  }

  private writeSwitch({ discriminant, cases }: SwitchStatement, afterBreak: Label): void {
    const { body, choices } = this.scope.context;
    const value = body.hold(this.expressions.evaluate(discriminant));
    const writeCases = (labels: Label[]): void => {
      const last = cases[cases.length - 1 - labels.length];
      if (last) {
        body.block((label) => writeCases([label, ...labels]));
        for (const statement of last.consequent) this.write(statement);
        return;
      }
      for (const [index, { test }] of cases.entries()) {
        if (test && body.isReachable) body.jump(labels[index], choices.areSame(value, this.expressions.evaluate(test)));
      }
      body.jump(labels[cases.findIndex(({ test }) => !test)] ?? afterBreak);
    };
    writeCases([]);
  }

  private writeLoop(node: ForStatement | WhileStatement | DoWhileStatement, afterBreak: Label): void {
    const { body } = this.scope.context;
    if (node.type === "ForStatement") {
      if (this.unroll(node)) return;
      if (node.init?.type === "VariableDeclaration") this.declare(node.init);
      else if (node.init) this.expressions.evaluate(node.init, "effect");
    }
    const writeTest = (): void => {
      if (node.test) this.expressions.jumpIf(node.test, false, afterBreak);
    };
    body.block((start) => {
      if (node.type !== "DoWhileStatement") writeTest();
      this.writeTurn(node.body);
      if (node.type === "DoWhileStatement") writeTest();
      if (node.type === "ForStatement" && node.update) this.expressions.evaluate(node.update, "effect");
      body.jump(start);
    }, "loop");
  }

  /** Takes `for (let i = 0; i < N; i++)`, where N is a name. Says whether it has written the loop. */
  private unroll({ init, test, update, body }: ForStatement): boolean {
    if (
      init?.type !== "VariableDeclaration" ||
      test?.type !== "BinaryExpression" ||
      update?.type !== "UpdateExpression"
    ) {
      return false;
    }
    const [{ id, init: first }, ...others] = init.declarations;
    if (id.type !== "Identifier" || first?.type !== "Literal" || first.value !== 0 || others.length > 0) return false;
    const isCounter = (node: AnyNode): boolean => node.type === "Identifier" && node.name === id.name;
    const counts =
      isCounter(test.left) && test.operator === "<" && isCounter(update.argument) && update.operator === "++";
    const turns = counts && test.right.type === "Identifier" && constantOf(this.scope.read(test.right.name));
    if (typeof turns !== "number" || turns > MOST_UNROLLED_TURNS) return false;
    for (let turn = 0; turn < turns; turn++) {
      this.scope.defineConstant(id.name, known(turn));
      this.writeTurn(body);
    }
    return true;
  }

  private writeTurn(node: AnyNode): void {
    this.scope.context.body.block((afterTurn) => this.nest({ afterTurn }).write(node));
  }

  private nest(exits: Partial<Exits> = {}): Statements {
    return new Statements(this.scope.nest(), this.caller, { ...this.exits, ...exits });
  }
}
