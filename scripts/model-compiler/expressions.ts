import type {
  AnyNode,
  AssignmentExpression,
  BinaryExpression,
  CallExpression,
  LogicalExpression,
  MemberExpression,
  UnaryExpression,
  UpdateExpression,
} from "acorn";
import type { Arrive } from "./body.ts";
import type { Context } from "./context.ts";
import { copyBytes, fillBytes, holdsFractions, holdsTypedArrays, readElement, writeElement } from "./elements.ts";
import { isGetter, ownersIn, readField, writeField } from "./fields.ts";
import { binary, isBitwise, not } from "./operators.ts";
import type { Scope } from "./scope.ts";
import {
  type Choice,
  constantOf,
  known,
  type Label,
  UNDEFINED,
  Unsupported,
  type Use,
  type Value,
  type Want,
  wantOf,
} from "./values.ts";

/** How an expression's calls are made. */
export interface Caller {
  callFunction(context: Context, functions: Value, args: Value[], use: Use): Value;
  /** Without `args`, it calls a getter. `below` is where the search for a `super` method starts. */
  callMethod(
    context: Context,
    owners: Choice,
    key: string,
    args: Value[] | undefined,
    use: Use,
    below?: unknown,
  ): Value;
}

/** Something that can be assigned to. */
interface Place {
  /** How much of a value it keeps. */
  readonly want: Want;
  read(): Value;
  write(value: Value): void;
}

/** Writes the effects of the expressions in one scope, in JavaScript's order, and gives their values. */
export class Expressions {
  private readonly context: Context;
  /** Ends the optional chain that is being evaluated. */
  private cutShort: Arrive | undefined = undefined;

  constructor(
    private readonly scope: Scope,
    private readonly caller: Caller,
  ) {
    this.context = scope.context;
  }

  evaluate(node: AnyNode, use: Use = "value"): Value {
    const { body, choices } = this.context;
    if (typeof use !== "string") {
      this.jumpIf(node, use.sense, use.label);
      return known(!use.sense);
    }
    const value = body.isReachable ? this.evaluateWhole(node, use) : UNDEFINED;
    return body.isReachable ? choices.narrow(value, use) : UNDEFINED;
  }

  jumpIf(node: AnyNode, sense: boolean, label: Label): void {
    const { body, choices } = this.context;
    if (!body.isReachable) return;
    if (node.type === "UnaryExpression" && node.operator === "!") this.jumpIf(node.argument, !sense, label);
    else if (node.type === "LogicalExpression" && node.operator !== "??") {
      const deciding = node.operator === "||";
      body.block((decided) => {
        this.jumpIf(node.left, deciding, deciding === sense ? label : decided);
        this.jumpIf(node.right, sense, label);
      });
    } else {
      const truth = choices.truthOf(this.evaluateWhole(node, { label, sense }));
      body.jump(label, sense ? truth : not(truth));
    }
  }

  readProperty(object: Value, key: string, use: Use = "value"): Value {
    const owners = ownersIn(object);
    if (owners.options.some((owner) => isGetter(owner, key))) {
      return this.caller.callMethod(this.context, owners, key, undefined, use);
    }
    return readField(this.context, owners, key);
  }

  private evaluateWhole(node: AnyNode, use: Use): Value {
    const { body } = this.context;
    const want = wantOf(use);
    switch (node.type) {
      case "Literal":
        return known(node.value);
      case "Identifier":
        return this.scope.read(node.name);
      case "ThisExpression":
        return this.scope.activation.receiver;
      case "MemberExpression":
        return this.evaluateMember(node, use);
      case "CallExpression":
        return this.evaluateCall(node, use);
      case "UnaryExpression":
        return this.evaluateUnary(node, want);
      case "BinaryExpression":
        return this.evaluateBinary(node, want);
      case "LogicalExpression":
        return this.evaluateLogical(node, want);
      case "AssignmentExpression":
        return this.evaluateAssignment(node, want);
      case "UpdateExpression":
        return this.evaluateUpdate(node);
      case "ConditionalExpression":
        return body.merge(use, (arrive) => {
          body.block((otherwise) => {
            this.jumpIf(node.test, false, otherwise);
            arrive(this.evaluate(node.consequent, use));
          });
          arrive(this.evaluate(node.alternate, use));
        });
      case "ChainExpression":
        return body.merge(use, (arrive) => {
          const outer = this.cutShort;
          this.cutShort = arrive;
          arrive(this.evaluate(node.expression, use));
          this.cutShort = outer;
        });
      default:
        throw new Unsupported(`a ${node.type}`);
    }
  }

  private evaluateMember(node: MemberExpression, use: Use): Value {
    const object = this.evaluateObject(node);
    if (!this.context.body.isReachable) return UNDEFINED;
    if (!node.computed) return this.readProperty(object, keyOf(node), use);
    return readElement(this.context, ownersIn(object), this.evaluate(node.property, "int32"));
  }

  private evaluateObject({ object, optional }: MemberExpression): Value {
    const value = this.context.body.hold(this.evaluate(object));
    if (optional) this.requireDefined(value);
    return value;
  }

  private requireDefined(value: Value): void {
    const { body, choices } = this.context;
    body.block((defined) => {
      body.jump(defined, choices.isDefined(value));
      this.cutShort?.(UNDEFINED);
    });
  }

  private evaluateCall(node: CallExpression, use: Use): Value {
    const { context, caller } = this;
    const { callee, optional } = node;
    const { receiver, home, source } = this.scope.activation;
    if (callee.type !== "MemberExpression" || callee.computed) {
      const functions = context.body.hold(this.evaluate(callee));
      if (optional) this.requireDefined(functions);
      return caller.callFunction(context, functions, this.evaluateAll(node.arguments), use);
    }
    const key = keyOf(callee);
    if (callee.object.type === "Super") {
      if (source.node.type === "ArrowFunctionExpression") throw new Unsupported("super in an arrow function");
      const args = this.evaluateAll(node.arguments);
      return caller.callMethod(context, ownersIn(receiver), key, args, use, Object.getPrototypeOf(home));
    }
    const object = this.evaluateObject(callee);
    if (holdsTypedArrays(object) && use === "effect")
      return this.callArrayMethod(ownersIn(object), key, node.arguments);
    if (optional && context.body.isReachable) this.requireDefined(this.readProperty(object, key));
    return caller.callMethod(context, ownersIn(object), key, this.evaluateAll(node.arguments), use);
  }

  private callArrayMethod(arrays: Choice, key: string, args: AnyNode[]): Value {
    const [part, at] = args;
    if (key === "fill" && args.length === 3) {
      const [value, start, end] = this.evaluateAll(args, "int32");
      fillBytes(this.context, arrays, value, start, end);
      return UNDEFINED;
    }
    const isCopy = key === "set" && at && part.type === "CallExpression" && part.arguments.length === 2;
    if (!isCopy || part.callee.type !== "MemberExpression" || keyOf(part.callee) !== "subarray") {
      throw new Unsupported(`this use of ${key}`);
    }
    const source = ownersIn(this.evaluateObject(part.callee));
    const [start, end, place] = this.evaluateAll([...part.arguments, at], "int32");
    copyBytes(this.context, arrays, place, source, start, end);
    return UNDEFINED;
  }

  private evaluateAll(nodes: readonly AnyNode[], want: Want = "value"): Value[] {
    return nodes.map((node) => this.context.body.hold(this.evaluate(node, want)));
  }

  private evaluateUnary({ operator, argument }: UnaryExpression, want: Want): Value {
    if (operator === "void") return this.evaluate(argument, "effect");
    if (operator === "!") return not(this.evaluate(argument, "truth"));
    if (operator === "~") return binary("^", this.evaluate(argument, "int32"), known(-1));
    if (operator !== "-") throw new Unsupported(operator);
    const value = this.evaluate(argument);
    const constant = constantOf(value);
    return typeof constant === "number" ? known(-constant) : binary("-", known(0), value, want);
  }

  private evaluateBinary({ operator, left, right }: BinaryExpression, want: Want): Value {
    const { choices } = this.context;
    const [a, b] = [left, right].map((operand) => this.evaluate(operand, isBitwise(operator) ? "int32" : "value"));
    if (operator === "===") return choices.areSame(a, b);
    return operator === "!==" ? not(choices.areSame(a, b)) : binary(operator, a, b, want);
  }

  private evaluateLogical({ operator, left, right }: LogicalExpression, want: Want): Value {
    const { body, choices } = this.context;
    const needsLeft = operator === "??" || want === "value" || want === "int32";
    return body.merge(want, (arrive) => {
      const value = body.hold(this.evaluate(left, needsLeft ? "value" : "truth"));
      const passes = operator === "??" ? choices.isDefined(value) : choices.truthOf(value);
      body.block((undecided) => {
        body.jump(undecided, operator === "&&" ? passes : not(passes));
        arrive(value.kind === "boolean" && operator !== "??" ? known(operator === "||") : value);
      });
      arrive(this.evaluate(right, want));
    });
  }

  private evaluateAssignment({ operator, left, right }: AssignmentExpression, want: Want): Value {
    const place = this.placeOf(left);
    const kept = want === "effect" ? place.want : "value";
    const step = operator.slice(0, -1);
    const computed =
      operator === "="
        ? this.evaluate(right, kept)
        : binary(step, place.read(), this.evaluate(right, isBitwise(step) ? "int32" : "value"), kept);
    const value = want === "effect" ? computed : this.context.body.hold(computed);
    if (this.context.body.isReachable) place.write(value);
    return value;
  }

  private evaluateUpdate({ operator, argument, prefix }: UpdateExpression): Value {
    const place = this.placeOf(argument);
    const before = place.read();
    const after = binary(operator[0], before, known(1));
    place.write(after);
    return prefix ? after : before;
  }

  private placeOf(node: AnyNode): Place {
    const { context, scope } = this;
    if (node.type === "Identifier") {
      return { want: "value", read: () => scope.read(node.name), write: (value) => scope.assign(node.name, value) };
    }
    if (node.type !== "MemberExpression") throw new Unsupported(`it assigns to a ${node.type}`);
    const owners = ownersIn(this.evaluateObject(node));
    if (!node.computed) {
      const key = keyOf(node);
      const write = (value: Value): void => writeField(context, owners, key, value);
      return { want: "value", read: () => this.readProperty(owners, key), write };
    }
    const [index] = this.evaluateAll([node.property], "int32");
    return {
      want: holdsFractions(owners) ? "value" : "int32",
      read: () => readElement(context, owners, index),
      write: (value) => writeElement(context, owners, index, value),
    };
  }
}

function keyOf({ property, computed }: MemberExpression): string {
  if (computed || property.type !== "Identifier") throw new Unsupported("this kind of property");
  return property.name;
}
