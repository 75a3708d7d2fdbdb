/** A setting that outlasts the page where the browser allows, and otherwise lasts as long as the page. */
export class Preference<Value> {
  constructor(
    private readonly name: string,
    private current: Value,
  ) {
    this.refresh();
  }

  get value(): Value {
    return this.current;
  }

  set value(value: Value) {
    this.current = value;
    try {
      localStorage.setItem(`gbmeta.${this.name}`, JSON.stringify(value));
    } catch {
      // A sandboxed frame has no storage.
    }
  }

  /** Takes up what is stored, which another tab may have changed. */
  refresh(): void {
    try {
      this.current = JSON.parse(localStorage.getItem(`gbmeta.${this.name}`) ?? "null") ?? this.current;
    } catch {
      // As above.
    }
  }
}
