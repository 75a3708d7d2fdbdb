// Work on values that may be choices. There are no pointers at run time, only places in lists that the compiler has.
import type { Layout } from "./layout.ts";
import type { ObjectGraph } from "./object-graph.ts";
import { compare, not, scaled } from "./operators.ts";
import {
  asScalar,
  type Choice,
  constantOf,
  HOLE,
  i32,
  isKnown,
  isNonZero,
  isScalar,
  kindOf,
  known,
  toInt32,
  typeOf,
  Unsupported,
  type Value,
  type Want,
  widen,
  widest,
} from "./values.ts";

/** Stands for whatever a property holds that is not fixed. Its cell says only whether there is anything. */
export class Reference {
  constructor(
    readonly owner: object,
    readonly key: string,
    readonly address: number,
  ) {}
}

export function possibleOptions({ options }: Choice): unknown[] {
  return [...new Set(options)].filter((option) => option !== HOLE);
}

/** A reference is read when it is used, so one that was kept might have changed meanwhile. */
export function refuseReference(value: Value): Value {
  const reference = value.kind === "choice" && value.options.find((option) => option instanceof Reference);
  if (reference) throw new Unsupported(`it keeps ${reference.key}, which is not fixed`);
  return value;
}

export class Choices {
  constructor(
    private readonly graph: ObjectGraph,
    private readonly layout: Layout,
  ) {}

  /** The option at place `code`, as the simplest value that it can be. */
  choose(options: readonly unknown[], code: string): Value {
    const choice: Choice = { kind: "choice", options, code };
    const possible = possibleOptions(choice);
    if (possible.length <= 1) return known(possible[0]);
    if (!possible.every(isScalar)) return choice;
    const kind = widest(...possible.map(kindOf));
    const numbers = options.map((option) => (option === HOLE ? undefined : Number(option)));
    if (typeOf(kind) === "i32") return { kind, code: this.layout.lookUp(code, numbers) };
    const table = this.layout.addConstant(Float64Array.from(numbers, (number) => number ?? 0));
    return { kind: widest(kind, "double"), code: `(f64.load ${scaled(code, 8, i32(table))})` };
  }

  /** A value without code, which can hold any of these. */
  join(values: readonly Value[]): Value {
    const choices = values.filter((value) => value.kind === "choice");
    const options = [...new Set(choices.flatMap(possibleOptions))];
    if (choices.length === values.length && (options.length <= 1 || !options.every(isScalar))) {
      const rank = (option: unknown): number => (option === undefined ? -1 : this.graph.numberOf(option));
      const sorted = options.map((option) => ({ option })).sort((a, b) => rank(a.option) - rank(b.option));
      return { kind: "choice", options: sorted.map(({ option }) => option), code: i32(0) };
    }
    const kinds = values.flatMap((value) =>
      value.kind === "choice" ? possibleOptions(value).map(kindOf) : value.kind,
    );
    return { kind: widest(...kinds), code: "" };
  }

  /** The code for `value` in the form of `shape`, which came from joining it. */
  conform(value: Value, shape: Value): string {
    if (shape.kind !== "choice") return widen(value, shape.kind);
    const { options, code } = value as Choice;
    const places = options.map((option) => (option === HOLE ? undefined : shape.options.indexOf(option)));
    return this.layout.lookUp(code, places);
  }

  /** The same for values of the same form. */
  signatureOf(value: Value): string {
    return value.kind === "choice" ? value.options.map((option) => this.graph.numberOf(option)).join("|") : value.kind;
  }

  narrow(value: Value, want: Want): Value {
    if (want === "effect") return known(undefined);
    if (want === "truth") return this.truthOf(value);
    if (want === "value") return value;
    // This also refuses a constant that is a string or an object.
    const code = toInt32(value);
    return isKnown(value) ? known(Number(constantOf(value)) | 0) : { kind: "int32", code };
  }

  truthOf(value: Value): Value {
    return value.kind === "choice" ? this.test(value, Boolean) : isNonZero(value);
  }

  isDefined(value: Value): Value {
    if (value.kind === "choice") return this.test(value, (option) => option !== undefined);
    return value.kind === "any" ? compare("eq", value, value) : known(true);
  }

  areSame(a: Value, b: Value): Value {
    if (constantOf(a) === undefined) return not(this.isDefined(b));
    if (constantOf(b) === undefined) return not(this.isDefined(a));
    refuseReference(a);
    refuseReference(b);
    if (isKnown(a) && isKnown(b)) return known(constantOf(a) === constantOf(b));
    const shape = this.join([a, b]);
    if (shape.kind === "choice") {
      return { kind: "boolean", code: `(i32.eq ${this.conform(a, shape)} ${this.conform(b, shape)})` };
    }
    if ([a, b].every((value) => asScalar(value).kind === "any"))
      throw new Unsupported("it compares two unknown things");
    return compare("eq", a, b);
  }

  /** A reference passes if it holds anything. */
  private test({ options, code }: Choice, passes: (option: unknown) => boolean): Value {
    const { layout } = this;
    if (!options.some((option) => option instanceof Reference)) {
      return this.choose(
        options.map((option) => (option === HOLE ? HOLE : passes(option))),
        code,
      );
    }
    const addresses = options.map((option) =>
      option instanceof Reference ? option.address : passes(option) ? layout.one : layout.zero,
    );
    return { kind: "boolean", code: `(i32.load ${layout.lookUp(code, addresses)})` };
  }
}
