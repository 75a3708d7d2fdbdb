/** Where an object is found: in a property of another. */
export interface Holder {
  readonly owner: object;
  readonly key: string;
}

/** The objects that can be reached from some roots through properties. Each is first found by a shortest way. */
export class ObjectGraph {
  private readonly holders = new Map<unknown, Holder[]>();
  private readonly numbers = new Map<unknown, number>();

  constructor(roots: readonly unknown[]) {
    for (const root of roots.filter(isObject)) this.holders.set(root, []);
    for (const owner of this.holders.keys() as Iterable<object>) {
      this.numberOf(owner);
      if (ArrayBuffer.isView(owner)) continue;
      for (const [key, held] of Object.entries(owner)) {
        if (!isObject(held)) continue;
        if (!this.holders.has(held)) this.holders.set(held, []);
        this.holders.get(held)?.push({ owner, key });
      }
    }
  }

  has(thing: unknown): boolean {
    return this.holders.has(thing);
  }

  holdersOf(thing: unknown): readonly Holder[] {
    return this.holders.get(thing) ?? [];
  }

  /** The typed arrays on the same buffer, this one included. */
  viewsLike({ buffer }: ArrayBufferView): ArrayBufferView[] {
    return [...this.holders.keys()].filter(ArrayBuffer.isView).filter((view) => view.buffer === buffer);
  }

  /** Tells any two things apart, and puts siblings in order. */
  numberOf(thing: unknown): number {
    if (!this.numbers.has(thing)) this.numbers.set(thing, this.numbers.size);
    return this.numbers.get(thing) as number;
  }
}

export function isObject(thing: unknown): thing is object {
  return (typeof thing === "object" && thing !== null) || typeof thing === "function";
}
