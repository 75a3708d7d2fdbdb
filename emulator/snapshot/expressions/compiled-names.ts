// A compiled game's variables, read from its memory by the types that its .elf gives them.
import type { Machine } from "../../board/machine.ts";
import {
  type ArrayType,
  type BitField,
  type DataType,
  decodeScalar,
  type EnumType,
  isScalar,
  type PointerType,
  type ScalarType,
  type StructType,
  scalarBytes,
} from "../../firmware/debug/data-types.ts";
import type { Symbols } from "../../firmware/debug/symbols.ts";
import type { Names } from "./names.ts";
import { Absent, cString, pastTheEnd, type Structure, type Value } from "./values.ts";

const RAM_START = 0x2000_0000;
/** How much of a `char *` is taken for its text. */
const MAX_TEXT_BYTES = 256;
const NOT_STARTED = new Absent("the game has not started, and its variables have no values before frame 1");

export class CompiledNames implements Names {
  readonly hasFixedTypes = true;
  private ownNames: string[] | undefined;

  constructor(
    private readonly symbols: Symbols,
    private readonly machine: () => Machine,
  ) {}

  get hint(): string {
    return this.symbols.hasLines
      ? "A name must be a global, a static or an enum value; a #define leaves none."
      : "The game's .elf has no variables in it: compile with -g.";
  }

  list(): string[] {
    this.ownNames ??= this.symbols.globals.namesDeclaredIn(this.symbols.ownFiles);
    return this.ownNames;
  }

  listAll(): string[] {
    return this.symbols.globals.names();
  }

  find(name: string): (() => Value) | undefined {
    const global = this.symbols.globals.find(name);
    if (global?.kind !== "constant") return global && ((): Value => this.valueAt(global.type, global.address));
    return () => this.scalarValue(global.type, global.value);
  }

  valueAt(type: DataType, address: number, bits?: BitField): Value {
    if (type.kind === "struct") return new StructValue(this, type, address);
    if (type.kind === "array") return new ArrayValue(this, type, address);
    if (!isScalar(type)) return new Absent(`the .elf does not describe the type ${type.name}`);
    const bytes = this.bytesAt(address, scalarBytes(type, bits));
    return bytes instanceof Absent ? bytes : this.scalarValue(type, decodeScalar(type, bytes, 0, bits));
  }

  textAt(address: number, limit: number): string | undefined {
    const bytes = this.bytesAt(address, 1, limit);
    return bytes instanceof Absent ? undefined : cString(bytes);
  }

  /** At least `count` bytes, and up to `wanted` if the memory goes on so far. */
  private bytesAt(address: number, count: number, wanted: number = count): Uint8Array | Absent {
    const machine = this.machine();
    if (address >= RAM_START && machine.frame === 0) return NOT_STARTED;
    const bytes = address >= 0 && address < 2 ** 32 ? machine.processor?.peek(address, wanted) : undefined;
    return bytes && bytes.length >= count ? bytes : new Absent(`there is no memory at 0x${address.toString(16)}`);
  }

  private scalarValue(type: ScalarType, value: number): Value {
    switch (type.kind) {
      case "boolean":
        return value !== 0;
      case "float":
        return type.bytes === 4 ? shortestDecimal(value) : value;
      case "enum":
        return new EnumValue(type, value);
      case "pointer":
        if (type.isReference) return value === 0 ? null : this.valueAt(type.target, value);
        return new PointerValue(this, type, value);
      default:
        return value;
    }
  }
}

/** The number that the author would have typed for a `float`, so that `speed == 0.1` holds. */
function shortestDecimal(value: number): number {
  for (let digits = 6; digits < 9 && !Number.isInteger(value); digits++) {
    const decimal = Number(value.toPrecision(digits));
    if (Math.fround(decimal) === value) return decimal;
  }
  return value;
}

function isBytes({ kind, bytes }: DataType): boolean {
  return bytes === 1 && (kind === "character" || kind === "integer");
}

class EnumValue implements Structure {
  readonly identity = undefined;

  constructor(
    private readonly type: EnumType,
    readonly number: number,
  ) {}

  get label(): string {
    for (const [name, value] of this.type.values) if (value === this.number) return name;
    return `unnamed ${this.type.name}`;
  }

  memberNames(): string[] {
    return [];
  }

  member(): undefined {}

  item(): undefined {}
}

class StructValue implements Structure {
  constructor(
    private readonly memory: CompiledNames,
    private readonly type: StructType,
    private readonly address: number,
  ) {}

  get identity(): string {
    return `${this.type.name} ${this.address}`;
  }

  memberNames(): string[] {
    return [...this.type.members.keys()].filter((name) => !name.startsWith("_vptr"));
  }

  member(name: string): Value | undefined {
    const member = this.type.members.get(name);
    return member && this.memory.valueAt(member.type, this.address + member.offset, member.bits);
  }

  item(): undefined {}
}

class ArrayValue implements Structure {
  constructor(
    private readonly memory: CompiledNames,
    private readonly type: ArrayType,
    private readonly address: number,
  ) {}

  get identity(): string {
    return `${this.type.element.name}[${this.type.element.bytes}] ${this.address}`;
  }

  get length(): number {
    return this.type.length ?? 0;
  }

  get isText(): boolean {
    return this.type.element.kind === "character";
  }

  text(): string | undefined {
    const { element, length = MAX_TEXT_BYTES } = this.type;
    return isBytes(element) ? this.memory.textAt(this.address, length) : undefined;
  }

  memberNames(): string[] {
    return ["length"];
  }

  member(name: string): Value | undefined {
    return name === "length" ? this.type.length : undefined;
  }

  item(key: number | string): Value | undefined {
    const { element, length = Infinity } = this.type;
    if (typeof key !== "number") return undefined;
    if (!(key >= 0 && key < length)) return pastTheEnd(key, length);
    return this.memory.valueAt(element, this.address + key * element.bytes);
  }
}

/** `.` and `->` both follow it. */
class PointerValue implements Structure {
  readonly identity = undefined;

  constructor(
    private readonly memory: CompiledNames,
    private readonly type: PointerType,
    readonly number: number,
  ) {}

  get isText(): boolean {
    return this.type.target.kind === "character";
  }

  text(): string | undefined {
    return isBytes(this.type.target) && this.number !== 0 ? this.memory.textAt(this.number, MAX_TEXT_BYTES) : undefined;
  }

  memberNames(): string[] {
    return this.target?.memberNames() ?? [];
  }

  member(name: string): Value | undefined {
    const value = this.target?.member(name);
    return value === undefined ? undefined : this.unlessNull(value);
  }

  item(key: number | string): Value | undefined {
    const { target } = this.type;
    if (typeof key !== "number") return undefined;
    return this.unlessNull(this.memory.valueAt(target, this.number + key * target.bytes));
  }

  private get target(): StructValue | undefined {
    const { target } = this.type;
    return target.kind === "struct" ? new StructValue(this.memory, target, this.number) : undefined;
  }

  private unlessNull(value: Value): Value {
    return this.number === 0 ? new Absent(`the pointer to ${this.type.target.name} is null`) : value;
  }
}
