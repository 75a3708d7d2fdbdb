import { Reference } from "./choices.ts";
import type { Layout } from "./layout.ts";
import { isObject, type ObjectGraph } from "./object-graph.ts";
import { HOLE, Unsupported, type Value, type Want, type WasmType } from "./values.ts";

/** A function that compiled code imports. */
export interface Import {
  readonly name: string;
  readonly parameters: readonly WasmType[];
  readonly result: WasmType | undefined;
  /** A JavaScript arrow function, and why it is one. */
  readonly text: string;
  readonly reason: string;
}

const RESULTS: Record<Want, WasmType | undefined> = { effect: undefined, truth: "i32", int32: "i32", value: "f64" };

/** Writes the JavaScript that ties the compiled code to one model: see `ModelLinker`. */
export class Glue {
  readonly imports = new Map<string, Import>();
  /** The references that hold generated functions. Each has its place here in the table. */
  readonly slots: Reference[] = [];
  private readonly fixedKeys = new Map<object, Set<string>>();
  private readonly names = new Map<object, string>();
  private readonly declarations: string[] = [];

  constructor(
    private readonly graph: ObjectGraph,
    root: object,
  ) {
    this.names.set(root, "root");
  }

  /** Compiled code takes this property as it is, so it is made read-only. For an array, so are all. */
  fix(owner: object, key: string): void {
    this.fixedKeys.set(owner, (this.fixedKeys.get(owner) ?? new Set<string>()).add(key));
  }

  /** `write` makes a call out of the expressions for `values`. */
  addImport(values: readonly Value[], want: Want, reason: string, write: (values: string[]) => string): Import {
    const parameters: WasmType[] = [];
    const expressions = values.map((value) => {
      if (value.kind === "any") throw new Unsupported("it passes on an unknown thing");
      if (value.kind === "choice" && value.options.length === 1) return this.expressionFor(value.options[0]);
      const parameter = `p${parameters.push(value.kind === "integer" || value.kind === "double" ? "f64" : "i32")}`;
      if (value.kind !== "choice") return value.kind === "boolean" ? `${parameter} !== 0` : parameter;
      return `[${value.options.map((option) => this.expressionFor(option)).join(", ")}][${parameter}]`;
    });
    const call = write(expressions);
    const result = { effect: call, truth: `!!${call}`, int32: call, value: `fields.asNumber(${call})` }[want];
    const text = `(${parameters.map((_, index) => `p${index + 1}`).join(", ")}) => ${result}`;
    const key = `${parameters} ${want} ${text}`;
    const name = `js${this.imports.size}`;
    if (!this.imports.has(key)) this.imports.set(key, { name, parameters, result: RESULTS[want], text, reason });
    return this.imports.get(key) as Import;
  }

  /** The function that takes the root and its `SharedFields`, and returns the imports. */
  format(layout: Layout, imports: readonly Import[]): string {
    const steps = [...layout.cells.values()].flatMap(({ owner, key, kind, address }) => {
      if (kind === "array")
        return this.graph.viewsLike(Reflect.get(owner, key)).map((view) => this.formatMove(view, address));
      const slot = kind === "generated" ? `, ${this.slots.findIndex((slot) => slot.address === address)}` : "";
      return `fields.${kind}(${this.nameOf(owner)}, ${JSON.stringify(key)}, ${address}${slot});`;
    });
    const frozen = [...this.fixedKeys].map(([owner, keys]) => {
      const name = this.nameOf(owner);
      if (Array.isArray(owner)) return `Object.freeze(${name});`;
      const held = [...keys].map((key) => [key, Reflect.get(owner, key)]);
      const numbers = held
        .filter(([, value]) => typeof value === "number")
        .map(([key, value]) => `${JSON.stringify(key)}: ${value}`);
      return `fields.fix(${name}, ${JSON.stringify([...keys])}${numbers.length > 0 ? `, { ${numbers.join(", ")} }` : ""});`;
    });
    const functions = imports.map(({ name, text, reason }) => `  ${name}: ${text}, // ${reason}`);
    const lines = [...this.declarations, ...steps, ...frozen, "return {", ...functions, "};"];
    return `(root, fields) => {\n${lines.map((line) => `  ${line}\n`).join("")}}`;
  }

  private formatMove(array: object, address: number): string {
    const places = this.graph.holdersOf(array).map(({ owner, key }) => member(this.nameOf(owner), key));
    return `${places.join(" = ")} = fields.move(${places[0]}, ${address});`;
  }

  private expressionFor(option: unknown): string {
    if (option instanceof Reference) return member(this.nameOf(option.owner), option.key);
    if (typeof option === "string") return JSON.stringify(option);
    if (!isObject(option)) return String(option === HOLE ? undefined : option);
    if (!ArrayBuffer.isView(option)) return this.nameOf(option);
    // It may have been moved.
    const { owner, key } = this.holderOf(option);
    return member(this.nameOf(owner), key);
  }

  private nameOf(thing: object): string {
    if (!this.names.has(thing)) {
      const { owner, key } = this.holderOf(thing);
      const path = member(this.nameOf(owner), key);
      const name = `${key.replace(/^\d+$|\W/g, "item")}_${this.names.size}`;
      this.names.set(thing, name);
      this.declarations.push(`const ${name} = ${path};`);
    }
    return this.names.get(thing) as string;
  }

  private holderOf(thing: object): { owner: object; key: string } {
    const [holder] = this.graph.holdersOf(thing);
    if (holder === undefined) throw new Unsupported(`it needs a ${thing.constructor.name} that no property holds`);
    return holder;
  }
}

export function member(owner: string, key: string): string {
  return /^[a-z_$][\w$]*$/i.test(key) ? `${owner}.${key}` : `${owner}[${JSON.stringify(key)}]`;
}
