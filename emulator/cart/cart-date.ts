type DateValues = [] | [value: number | string | Date] | Parameters<typeof Date.UTC>;

const FIELDS = ["FullYear", "Month", "Date", "Day", "Hours", "Minutes", "Seconds", "Milliseconds"];

/** A `Date` that reads `now` for the time and lives in UTC, so that neither the host's clock nor its zone shows. */
export function createDate(now: () => number): unknown {
  class CartDate extends Date {
    constructor(...values: DateValues) {
      super(values.length > 1 ? Date.UTC(...(values as [number])) : values.length > 0 ? (values[0] as number) : now());
    }

    static override now(): number {
      return now();
    }

    override getTimezoneOffset(): number {
      return 0;
    }

    override toString(): string {
      return this.toUTCString();
    }
  }
  for (const field of FIELDS) {
    for (const verb of ["get", "set"]) {
      Reflect.set(CartDate.prototype, verb + field, Reflect.get(Date.prototype, `${verb}UTC${field}`));
    }
  }
  // Called without `new`, Date gives the time as text.
  return new Proxy(CartDate, { apply: () => new CartDate().toString() });
}
