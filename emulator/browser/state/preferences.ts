/** A setting that outlasts the page where the browser allows, and otherwise lasts as long as the page. */
export class Preference<Value> {
  private current: Value;

  constructor(
    private readonly name: string,
    initial: Value,
  ) {
    try {
      this.current = JSON.parse(localStorage.getItem(`gbmeta.${name}`) ?? "null") ?? initial;
    } catch {
      this.current = initial;
    }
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
}
