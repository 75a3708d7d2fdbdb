import type { Node } from "acorn";
import { refuseReference } from "./choices.ts";
import type { Context } from "./context.ts";
import type { FunctionSource } from "./model-source.ts";
import { asScalar, constantOf, isKnown, isScalar, known, Unsupported, type Value } from "./values.ts";

/** A `let`, in a local of the form that `Activation.variables` gives it. */
interface Variable {
  readonly local: string;
  readonly declaration: Node;
}

/** One call of a function, as it is compiled. */
export interface Activation {
  readonly source: FunctionSource;
  readonly receiver: Value;
  /** The object on which the running method was found. */
  readonly home: unknown;
  /** What each `let` must be able to hold, as far as is known. */
  readonly variables: Map<Node, Value>;
}

/** A variable has been given what it cannot hold, so the function must be compiled again. */
export class Widened {}

/** The names in a block. */
export class Scope {
  private readonly names = new Map<string, Value | Variable>();

  constructor(
    readonly context: Context,
    readonly activation: Activation,
    private readonly outer?: Scope,
  ) {}

  nest(): Scope {
    return new Scope(this.context, this.activation, this);
  }

  defineConstant(name: string, value: Value): void {
    this.names.set(name, this.context.body.hold(refuseReference(value)));
  }

  defineVariable(name: string, declaration: Node, value: Value): void {
    const { variables } = this.activation;
    const shape = variables.get(declaration) ?? this.context.choices.join([generalise(value)]);
    variables.set(declaration, shape);
    this.names.set(name, { local: this.context.body.newVariable(shape), declaration });
    this.assign(name, value);
  }

  read(name: string): Value {
    const found = this.find(name);
    if (found === undefined) {
      if (this.context.model.source.mayChange(name)) throw new Unsupported(`it captures ${name}, which may change`);
      return known(this.activation.source.read(name));
    }
    if ("kind" in found) return found;
    const shape = this.shapeOf(found);
    return isKnown(shape) ? shape : this.context.body.capture({ ...shape, code: `(local.get ${found.local})` });
  }

  assign(name: string, value: Value): void {
    const { body, choices } = this.context;
    const variable = this.find(name);
    if (variable === undefined || "kind" in variable) throw new Unsupported(`it assigns to ${name}`);
    const shape = this.shapeOf(variable);
    const joined = choices.join([shape, refuseReference(value)]);
    if (choices.signatureOf(joined) !== choices.signatureOf(shape)) {
      this.activation.variables.set(variable.declaration, joined);
      throw new Widened();
    }
    body.emit(`(local.set ${variable.local} ${choices.conform(value, shape)})`);
  }

  private shapeOf({ declaration }: Variable): Value {
    return this.activation.variables.get(declaration) as Value;
  }

  private find(name: string): Value | Variable | undefined {
    return this.names.get(name) ?? this.outer?.find(name);
  }
}

/** Forgets which number a value is. */
export function generalise(value: Value): Value {
  const constant = constantOf(value);
  return isScalar(constant) && constant !== undefined ? asScalar(value) : value;
}
