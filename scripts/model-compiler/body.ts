import { type Choices, refuseReference } from "./choices.ts";
import {
  constantOf,
  isKnown,
  type Label,
  typeOf,
  UNDEFINED,
  type Use,
  type Value,
  type WasmType,
  wantOf,
} from "./values.ts";

/** Hands a value to the end of a `Body.merge`. Nothing is reached after it. */
export type Arrive = (value: Value) => void;

const LEAF = /^\([^()]*\)$/;

/** The text of one WebAssembly function, as it is written. */
export class Body {
  readonly lines: string[] = [];
  isReachable = true;
  private readonly locals = new Map<string, WasmType>();
  /** Temporaries are given out as from a stack. */
  private temporaries = 0;
  private nameCount = 0;

  constructor(private readonly choices: Choices) {}

  get text(): string {
    return [...[...this.locals].map(([name, type]) => `(local ${name} ${type})`), ...this.lines].join("\n");
  }

  emit(line: string): void {
    if (this.isReachable) this.lines.push(line);
  }

  trapIf(condition: string): void {
    this.emit(`(if ${condition} (then unreachable))`);
  }

  /** Runs the value's code now, which it must if that reads anything that can change. */
  capture<Held extends Value>(value: Held): Held {
    const type = typeOf(value.kind);
    const name = `$${type}_${this.temporaries++}`;
    this.locals.set(name, type);
    this.emit(`(local.set ${name} ${value.code})`);
    return { ...value, code: `(local.get ${name})` };
  }

  /** Makes it cheap to use again. */
  hold<Held extends Value>(value: Held): Held {
    return isKnown(value) || LEAF.test(value.code) ? value : this.capture(value);
  }

  newVariable(shape: Value): string {
    const name = `$v${this.nameCount++}`;
    this.locals.set(name, typeOf(shape.kind));
    return name;
  }

  /** For code that leaves no value behind. */
  reusingTemporaries(write: () => void): void {
    const { temporaries } = this;
    write();
    this.temporaries = temporaries;
  }

  /** Returns a function that takes back all that is written from now on. */
  mark(): () => void {
    const { isReachable, temporaries } = this;
    const { length } = this.lines;
    return () => {
      this.lines.length = length;
      Object.assign(this, { isReachable, temporaries });
    };
  }

  block(write: (label: Label) => void, kind: "block" | "loop" = "block"): void {
    const label = { name: `$l${this.nameCount++}`, isUsed: false };
    const start = this.lines.push("") - 1;
    write(label);
    if (!label.isUsed) return;
    this.lines[start] = `${kind} ${label.name}`;
    this.lines.push("end");
    if (kind === "block") this.isReachable = true;
  }

  jump(label: Label, condition?: Value): void {
    if (!this.isReachable || (condition && isKnown(condition) && !constantOf(condition))) return;
    label.isUsed = true;
    const isCertain = condition === undefined || isKnown(condition);
    this.emit(isCertain ? `(br ${label.name})` : `(br_if ${label.name} ${condition.code})`);
    this.isReachable = !isCertain;
  }

  jumpByTable(labels: readonly Label[], index: string): void {
    for (const label of labels) label.isUsed ||= this.isReachable;
    this.emit(`(br_table ${labels.map(({ name }) => name).join(" ")} ${index})`);
    this.isReachable = false;
  }

  /** The value that arrives by one of several ways. Its form is known only at the end, so each way leaves a gap. */
  merge(use: Use, write: (arrive: Arrive) => void): Value {
    const { choices, lines } = this;
    const arms: { value: Value; gap: number; temporaries: number }[] = [];
    this.block((end) => {
      write((value) => {
        if (!this.isReachable) return;
        arms.push({
          value: choices.narrow(value, wantOf(use)),
          gap: lines.push("") - 1,
          temporaries: this.temporaries,
        });
        this.jump(end);
      });
      if (arms.at(-1)?.gap !== lines.length - 2) return;
      // The last way needs no jump.
      lines.pop();
      end.isUsed = arms.length > 1;
      this.isReachable = true;
    });
    if (arms.length === 0) return UNDEFINED;
    if (arms.length === 1) {
      this.temporaries = Math.max(this.temporaries, arms[0].temporaries);
      return arms[0].value;
    }
    const shape = refuseReference(choices.join(arms.map(({ value }) => value)));
    if (isKnown(shape)) return shape;
    const name = this.newVariable(shape);
    for (const { value, gap } of arms) lines[gap] = `(local.set ${name} ${choices.conform(value, shape)})`;
    return { ...shape, code: `(local.get ${name})` };
  }
}
