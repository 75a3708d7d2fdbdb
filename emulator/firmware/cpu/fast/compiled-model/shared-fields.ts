const WORD_RANGE = 2 ** 32;

/**
 * Moves fields into the memory buffer, where compiled code has them. Each becomes an accessor, so JavaScript goes on
 * using it as before, only more slowly. The build writes the calls: see `scripts/model-compiler`.
 */
export class SharedFields {
  private readonly words: Int32Array;
  private readonly doubles: Float64Array;

  constructor(
    private readonly buffer: ArrayBuffer,
    private readonly table: WebAssembly.Table,
  ) {
    this.words = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
  }

  boolean(owner: object, key: string, address: number): void {
    const { words } = this;
    redirect(
      owner,
      key,
      () => words[address >> 2] !== 0,
      (value) => (words[address >> 2] = defined(key, value) ? 1 : 0),
    );
  }

  /** In 64 bits. */
  integer(owner: object, key: string, address: number): void {
    const { words } = this;
    const low = address >> 2;
    redirect(
      owner,
      key,
      () => (words[low + 1] === words[low] >> 31 ? words[low] : words[low + 1] * WORD_RANGE + (words[low] >>> 0)),
      (value) => {
        if (!Number.isSafeInteger(value))
          throw new RangeError(`${key} was compiled as a whole number, but is ${value}.`);
        words[low] = value;
        words[low + 1] = Math.floor(value / WORD_RANGE);
      },
    );
  }

  double(owner: object, key: string, address: number): void {
    const { doubles } = this;
    redirect(
      owner,
      key,
      () => doubles[address >> 3],
      (value) => (doubles[address >> 3] = defined(key, value)),
    );
  }

  /** Compiled code sees only whether it holds an object. */
  presence(owner: object, key: string, address: number, onChange?: (held: object | undefined) => void): void {
    let held: object | undefined;
    redirect(
      owner,
      key,
      () => held,
      (value) => {
        if (value !== undefined && Object(value) !== value) throw new TypeError(`${key} was compiled as an object.`);
        held = value;
        this.words[address >> 2] = value === undefined ? 0 : 1;
        onChange?.(value);
      },
    );
  }

  /** It holds a WebAssembly function, which compiled code calls through this slot of its table. */
  generated(owner: object, key: string, address: number, slot: number): void {
    this.presence(owner, key, address, (action) => this.table.set(slot, action ?? null));
  }

  /** Compiled code has taken what these hold for granted, and has `numbers` built in. */
  fix(owner: object, keys: readonly string[], numbers: Record<string, number> = {}): void {
    for (const [key, number] of Object.entries(numbers)) {
      if (Reflect.get(owner, key) !== number) throw new RangeError(`${key} was compiled as the constant ${number}.`);
    }
    for (const key of keys) Object.defineProperty(owner, key, { writable: false });
  }

  /** Returns the array that is to take this one's place. */
  move(array: Uint8Array, address: number): Uint8Array {
    const moved = new (array.constructor as Uint8ArrayConstructor)(this.buffer, address, array.length);
    moved.set(array);
    return moved;
  }

  /** What compiled code makes of a result whose type it does not know. */
  asNumber(result: unknown): number {
    return typeof result === "number" ? result : result === undefined ? Number.NaN : result ? 1 : 0;
  }
}

function defined<Value>(key: string, value: Value | undefined): Value {
  if (value === undefined) throw new TypeError(`${key} was compiled as never undefined.`);
  return value;
}

function redirect<Value>(owner: object, key: string, get: () => Value, set: (value: Value) => unknown): void {
  set(Reflect.get(owner, key));
  Object.defineProperty(owner, key, { get, set });
  // V8 has just made it a slow dictionary, which it undoes only for a prototype.
  Object.create(owner);
}
