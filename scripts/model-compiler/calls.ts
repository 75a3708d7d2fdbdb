// A call is first split by what it may go to. Each target is then written in place if that is short, or else as a
// function of its own for just these objects and kinds of number. What cannot be compiled is called in JavaScript.
import { Body } from "./body.ts";
import { possibleOptions, Reference, refuseReference } from "./choices.ts";
import type { Context, Pass } from "./context.ts";
import type { Caller } from "./expressions.ts";
import { descriptorOf, fixedPart, ownersIn } from "./fields.ts";
import { member } from "./glue.ts";
import { isObject } from "./object-graph.ts";
import { BUILT_INS } from "./operators.ts";
import { type Activation, generalise } from "./scope.ts";
import { writeFunction } from "./statements.ts";
import {
  type Choice,
  HOLE,
  i32,
  isKnown,
  known,
  type Label,
  toInt32,
  typeOf,
  UNDEFINED,
  Unsupported,
  type Use,
  type Value,
  wantOf,
  widen,
} from "./values.ts";

const MOST_INLINED_LINES = 250;
/** An entry, and what it calls directly, are one function however long. */
const ENTRY_DEPTH = 2;
/** Up to this many objects get a copy each of a method that they share. */
const MOST_COPIES = 8;

interface Call {
  /** A function, a `Reference` to one, or undefined for a method of what a reference holds. */
  readonly action: unknown;
  readonly receiver: Value;
  /** Undefined for a getter. */
  readonly args: Value[] | undefined;
  readonly use: Use;
  /** For a method. */
  readonly key?: string;
  readonly isSuper?: boolean;
}

/** A function that has been written. */
export interface Written {
  readonly name: string;
  text: string;
}

export class Calls implements Caller {
  /** By signature. The text of one that is still being written is empty. */
  readonly written = new Map<string, Written>();
  /** The targets that are being written, one inside another. */
  private readonly active: string[] = [];

  constructor(private readonly pass: Pass) {}

  callFunction(context: Context, functions: Value, args: Value[], use: Use): Value {
    const { options, code } = ownersIn(functions);
    return this.dispatch(context, code, options, use, (action) => ({ action, receiver: UNDEFINED, args, use }));
  }

  callMethod(
    context: Context,
    owners: Choice,
    key: string,
    args: Value[] | undefined,
    use: Use,
    below?: unknown,
  ): Value {
    if (!context.body.isReachable) return UNDEFINED;
    const { favourites } = context.model;
    const actionOf = (owner: unknown): unknown => {
      if (owner instanceof Reference) return undefined;
      const action = args ? fixedPart(context, below ?? owner, key) : descriptorOf(owner, key)?.get;
      if (action === undefined && !args) throw new Unsupported(`${key} is not always a getter`);
      return action ?? HOLE;
    };
    const actions = new Map(possibleOptions(owners).map((owner) => [owner, actionOf(owner)]));
    const sharers = (action: unknown): unknown[] =>
      [...actions.keys()].filter((owner) => actions.get(owner) === action && !favourites.has(owner));
    // A group goes by its first member.
    const groups = owners.options.map((owner) => {
      if (owner === HOLE || actions.get(owner) === HOLE) return HOLE;
      const group = sharers(actions.get(owner));
      return group.length > MOST_COPIES && !favourites.has(owner) ? group[0] : owner;
    });
    return this.dispatch(context, owners.code, groups, use, (group) => {
      const options = owners.options.map((owner, place) => (groups[place] === group ? owner : HOLE));
      const receiver = context.choices.choose(options, owners.code);
      return { action: actions.get(group), receiver, args, use, key, isSuper: below !== undefined };
    });
  }

  /** Writes a function that takes and gives i32s. */
  writeEntry(name: string, action: (...args: never[]) => unknown): string {
    const body = new Body(this.pass.choices);
    const args = Array.from(
      { length: action.length },
      (_, index): Value => ({ kind: "int32", code: `(local.get ${index})` }),
    );
    const result = this.call({ ...this.pass, body }, { action, receiver: UNDEFINED, args, use: "int32" });
    body.emit(`(return ${toInt32(result)})`);
    return `(func $${name} (export "${name}") (param${" i32".repeat(args.length)}) (result i32)\n${body.text}\nunreachable)`;
  }

  /** `targets` has one for each place that `index` may give. */
  private dispatch(
    context: Context,
    index: string,
    targets: readonly unknown[],
    use: Use,
    callTo: (target: unknown) => Call,
  ): Value {
    const { body } = context;
    if (!body.isReachable) return UNDEFINED;
    const distinct = [...new Set(targets)].filter((target) => target !== HOLE);
    if (distinct.length === 0) throw new Unsupported("it calls nothing");
    if (distinct.length === 1) return this.call(context, callTo(distinct[0]));
    return body.merge(use, (arrive) => {
      const open = (labels: Label[]): void => {
        if (labels.length === distinct.length) {
          body.jumpByTable(
            targets.map((target) => labels[Math.max(distinct.indexOf(target), 0)]),
            index,
          );
          return;
        }
        body.block((label) => open([...labels, label]));
        body.reusingTemporaries(() => arrive(this.call(context, callTo(distinct[labels.length]))));
      };
      open([]);
    });
  }

  private call(context: Context, call: Call): Value {
    const { body, lessons } = context;
    const { action, args = [] } = call;
    const builtIn = BUILT_INS.get(action);
    if (builtIn) return builtIn(...args);
    if (action instanceof Reference && context.glue.slots.includes(action)) {
      const slot = i32(context.glue.slots.indexOf(action));
      return body.capture({
        kind: "int32",
        code: `(call_indirect (param i32) (result i32) ${toInt32(args[0])} ${slot})`,
      });
    }
    args.forEach(refuseReference);
    const { favourites } = context.model;
    const open = args.find(
      (value) => value.kind === "choice" && !isKnown(value) && value.options.some((option) => favourites.has(option)),
    );
    if (open) return this.splitBy(context, call, open as Choice);
    if (typeof action !== "function") return this.callJavaScript(context, call, new Unsupported("it is not fixed"));
    const signature = this.signatureOf(call);
    let refusal = lessons.unsupported.get(signature);
    if (refusal === undefined) {
      const undo = body.mark();
      try {
        return this.compile(context, call, signature);
      } catch (error) {
        if (!(error instanceof Unsupported)) throw error;
        undo();
        refusal = error;
        lessons.learn(lessons.unsupported, signature, error);
      }
    }
    return this.callJavaScript(context, call, refusal);
  }

  /** Makes the call apart for each favourite that this argument may be. */
  private splitBy(context: Context, call: Call, argument: Choice): Value {
    const { options, code } = argument;
    const groups = options.map((option) =>
      option === HOLE || context.model.favourites.has(option) ? option : "others",
    );
    return this.dispatch(context, code, groups, call.use, (group) => {
      const narrowed = context.choices.choose(
        options.map((option, place) => (groups[place] === group ? option : HOLE)),
        code,
      );
      return { ...call, args: call.args?.map((value) => (value === argument ? narrowed : value)) };
    });
  }

  private compile(context: Context, call: Call, signature: string): Value {
    const { body, lessons } = context;
    const target = this.signatureOf({ ...call, args: [], use: "effect" });
    const isNearEntry = this.active.length < ENTRY_DEPTH;
    if ((isNearEntry || !lessons.notInlined.has(signature)) && !this.active.includes(target)) {
      const undo = body.mark();
      const start = body.lines.length;
      const result = this.writeInPlace(context, call, target);
      if (isNearEntry || body.lines.slice(start).filter(Boolean).length <= MOST_INLINED_LINES) return result;
      undo();
      lessons.learn(lessons.notInlined, signature, true);
    }
    return this.callOwnFunction(context, call, target);
  }

  private writeInPlace(context: Context, call: Call, target: string): Value {
    this.active.push(target);
    try {
      return refuseReference(writeFunction(context, this, this.activate(call), call.args ?? [], call.use));
    } finally {
      this.active.pop();
    }
  }

  private activate({ action, receiver: given, key }: Call): Activation {
    const source = this.pass.model.source.sourceOf(action as object);
    if (source === undefined) throw new Unsupported("its source is not known");
    const receiver = source.node.type === "ArrowFunctionExpression" ? known(source.read("this")) : given;
    const owners = possibleOptions(receiver as Choice).filter(isObject);
    if (!owners.every((owner) => this.pass.model.isBusy(owner) || this.pass.shared.has(owner))) {
      throw new Unsupported("its object is seldom used");
    }
    let home: unknown = owners[0];
    while (isObject(home) && key && Object.getOwnPropertyDescriptor(home, key)?.value !== action) {
      home = Object.getPrototypeOf(home);
    }
    return { source, receiver, home, variables: new Map() };
  }

  private callOwnFunction({ body, choices, lessons }: Context, call: Call, target: string): Value {
    const given = [call.receiver, ...(call.args ?? [])].map((value) => generalise(value));
    const shapes = given.map((value) => choices.join([value]));
    const parameters = shapes.map((shape, index) =>
      isKnown(shape) ? shape : { ...shape, code: `(local.get $p${index})` },
    );
    const general = { ...call, use: wantOf(call.use), receiver: parameters[0], args: call.args && parameters.slice(1) };
    const signature = this.signatureOf(general);
    const { name } = this.written.get(signature) ?? this.writeOwnFunction(general, signature, target);
    // While a function is first written, a call from inside it can only guess at its result.
    const result = lessons.results.get(signature) ?? choices.narrow({ kind: "int32", code: "" }, general.use);
    const operands = given.flatMap((value, index) =>
      isKnown(shapes[index]) ? [] : choices.conform(value, shapes[index]),
    );
    const code = `(call ${[name, ...operands].join(" ")})`;
    if (!isKnown(result)) return body.capture({ ...result, code });
    body.emit(code);
    return result;
  }

  private writeOwnFunction(call: Call, signature: string, target: string): Written {
    const { choices, lessons } = this.pass;
    const written = { name: `$${describe(call)}_${this.written.size}`, text: "" };
    this.written.set(signature, written);
    const body = new Body(choices);
    let value: Value;
    try {
      value = this.writeInPlace({ ...this.pass, body }, call, target);
    } catch (error) {
      this.written.delete(signature);
      throw error;
    }
    const result = choices.join([value]);
    const former = lessons.results.get(signature);
    if (!former || choices.signatureOf(former) !== choices.signatureOf(result))
      lessons.learn(lessons.results, signature, result);
    body.emit(isKnown(result) ? "(return)" : `(return ${choices.conform(value, result)})`);
    const parameters = [call.receiver, ...(call.args ?? [])].map((shape, index) =>
      isKnown(shape) ? "" : ` (param $p${index} ${typeOf(shape.kind)})`,
    );
    const results = isKnown(result) ? "" : ` (result ${typeOf(result.kind)})`;
    written.text = `(func ${written.name}${parameters.join("")}${results}\n${body.text}\nunreachable)`;
    return written;
  }

  private callJavaScript({ body, glue }: Context, call: Call, refusal: Unsupported): Value {
    const { action, receiver, args, key, isSuper } = call;
    const want = wantOf(call.use);
    const values = [key === undefined ? known(action) : receiver, ...(args ?? [])];
    const isFound = key !== undefined || action instanceof Reference || this.pass.graph.has(action);
    if (isSuper || !isFound) throw new Unsupported(`in ${describe(call)}, ${refusal.message}`);
    const { name, result } = glue.addImport(values, want, refusal.message, ([target, ...rest]) => {
      return (key === undefined ? target : member(target, key)) + (args ? `(${rest.join(", ")})` : "");
    });
    const operands = values
      .filter((value) => !isKnown(value))
      .map((value) => (value.kind === "integer" ? widen(value, "double") : value.code));
    const code = `(call $${[name, ...operands].join(" ")})`;
    if (result !== undefined)
      return body.capture({ kind: want === "value" ? "any" : want === "truth" ? "boolean" : "int32", code });
    body.emit(code);
    return UNDEFINED;
  }

  private signatureOf({ action, receiver, args = [], use }: Call): string {
    return [
      wantOf(use),
      ...[known(action), receiver, ...args].map((value) => this.pass.choices.signatureOf(value)),
    ].join(" ");
  }
}

function describe({ action, receiver, key }: Call): string {
  const [owner] = possibleOptions(receiver as Choice);
  const name = key ?? ((action as { name?: string }).name || "closure");
  return isObject(owner) ? `${owner.constructor.name}.${name}` : name;
}
