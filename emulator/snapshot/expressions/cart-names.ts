// A cart's exports, read through property descriptors so that none of the cart's code runs: no getter, and nothing
// that an object inherits.
import type { Machine } from "../../board/machine.ts";
import type { Names } from "./names.ts";
import { cString, pastTheEnd, type Structure, Unreadable, type Value } from "./values.ts";

/** A host that can tell a `Proxy` from an object keeps its traps from running too. */
export type ProxyTest = (object: object) => boolean;

/** How the bundler exports a module's variable. */
const LIVE_BINDING = /^\(\) ?=> ?[\w$]+$/;

const intrinsic = (prototype: object, name: string): (() => number) =>
  Object.getOwnPropertyDescriptor(prototype, name)?.get as () => number;
const typedLength = intrinsic(Object.getPrototypeOf(Uint8Array.prototype), "length");
const mapSize = intrinsic(Map.prototype, "size");
const setSize = intrinsic(Set.prototype, "size");

export class CartNames implements Names {
  readonly hint: string = "A name must be exported from the cart's main file.";

  constructor(
    private readonly machine: () => Machine,
    readonly isProxy: ProxyTest = () => false,
  ) {}

  list(): string[] {
    return Object.keys(this.exports).filter((name) => typeof this.raw(name) !== "function");
  }

  find(name: string): (() => Value) | undefined {
    if (!Object.hasOwn(this.exports, name) || name === "__esModule") return undefined;
    let machine: Machine | undefined;
    let read: () => unknown;
    return () => {
      if (machine !== this.machine()) {
        machine = this.machine();
        read = this.readerOf(name);
      }
      const raw = read();
      return typeof raw === "number" ? raw : this.wrap(raw);
    };
  }

  /** A number is named by the exported enum of the same name, as `mode` by `Mode`. */
  labelOf(name: string, value: number): string | undefined {
    const type = Object.keys(this.exports).find((key) => key !== name && key.toLowerCase() === name.toLowerCase());
    const values = type && this.raw(type);
    if (typeof values !== "object" || !values || this.isProxy(values)) return undefined;
    const label = Object.getOwnPropertyDescriptor(values, value)?.value;
    return typeof label === "string" ? label : undefined;
  }

  wrap(raw: unknown): Value {
    switch (typeof raw) {
      case "number":
      case "boolean":
      case "string":
        return raw;
      case "bigint":
        return Number(raw);
      case "undefined":
        return null;
      case "object":
        if (raw && this.isProxy(raw)) throw new Unreadable("is a Proxy, and reading one would run the cart's code.");
        return raw && new CartObject(raw, this);
      default:
        throw new Unreadable(`is a ${typeof raw}. An expression reads data, and calls nothing: export the value.`);
    }
  }

  private get exports(): object {
    return this.machine().exports ?? {};
  }

  private readerOf(name: string): () => unknown {
    const { exports } = this;
    // All the getters of a bundled module are the bundler's.
    const getter = Object.hasOwn(exports, "__esModule") && Object.getOwnPropertyDescriptor(exports, name)?.get;
    return getter || (() => dataOf(exports, name));
  }

  private raw(name: string): unknown {
    try {
      return this.readerOf(name)();
    } catch {
      return undefined;
    }
  }
}

/** `instanceof` could meet a `Proxy` further up the chain of prototypes. */
function isA<Instance>(object: object, type: { prototype: Instance }): object is object & Instance {
  return Object.getPrototypeOf(object) === type.prototype;
}

function dataOf(object: object, key: string | number): unknown {
  const { value, get } = Object.getOwnPropertyDescriptor(object, key) ?? {};
  if (!get) return value;
  if (LIVE_BINDING.test(Function.prototype.toString.call(get))) return get();
  throw new Unreadable("is a getter, and reading one would run the cart's code. Read the fields behind it.");
}

class CartObject implements Structure {
  constructor(
    readonly identity: object,
    private readonly names: CartNames,
  ) {}

  get length(): number | undefined {
    const { identity } = this;
    if (Array.isArray(identity)) return identity.length;
    return ArrayBuffer.isView(identity) && !isA(identity, DataView) ? typedLength.call(identity) : undefined;
  }

  text(): string | undefined {
    return isA(this.identity, Uint8Array) ? cString(new Uint8Array(this.identity)) : undefined;
  }

  memberNames(): string[] {
    if (this.length !== undefined) return ["length"];
    return this.size === undefined ? Object.keys(this.identity) : ["size"];
  }

  member(name: string): Value | undefined {
    const { identity } = this;
    const own = Object.getOwnPropertyDescriptor(identity, name);
    if (own) return this.names.wrap(own.get ? dataOf(identity, name) : own.value);
    const count = name === "length" ? this.length : name === "size" ? this.size : undefined;
    if (count !== undefined) return count;
    // A class's getter or method is refused by name, rather than called unknown.
    const prototype = Object.getPrototypeOf(identity);
    if (prototype && prototype !== Object.prototype && !this.names.isProxy(prototype)) {
      if (Object.hasOwn(prototype, name)) return this.names.wrap(dataOf(prototype, name));
    }
    return undefined;
  }

  item(key: number | string): Value | undefined {
    const { identity, names, length } = this;
    if (length !== undefined && typeof key === "number") {
      return Object.hasOwn(identity, key) ? names.wrap(dataOf(identity, key)) : pastTheEnd(key, length);
    }
    if (isA(identity, Map)) return names.wrap(Map.prototype.get.call(identity, key));
    if (isA(identity, Set)) return Set.prototype.has.call(identity, key);
    return this.member(String(key));
  }

  private get size(): number | undefined {
    const { identity } = this;
    return isA(identity, Map) ? mapSize.call(identity) : isA(identity, Set) ? setSize.call(identity) : undefined;
  }
}
