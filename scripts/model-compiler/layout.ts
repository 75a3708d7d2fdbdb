import type { Holder, ObjectGraph } from "./object-graph.ts";
import { scaled } from "./operators.ts";
import { i32 } from "./values.ts";

export type NumberArray = Int32Array | Uint32Array | Uint16Array | Uint8Array | Float64Array;

/** As the methods of `SharedFields` are named. */
export type CellKind = "boolean" | "integer" | "double" | "presence" | "generated";

/** A property that moves into memory, or the contents of the typed array that it holds. */
export interface Cell extends Holder {
  readonly kind: CellKind | "array";
  readonly bytes: number;
}

/** A range of addresses. */
export interface Space {
  readonly start: number;
  readonly end: number;
}

const CELL_BYTES = 8;

/** Gives out the memory that the compiled model has to itself. */
export class Layout {
  readonly cells = new Map<string, Cell & { readonly address: number }>();
  /** The constants, by their addresses. */
  readonly data = new Map<number, Uint8Array>();
  /** These hold 0 and 1. */
  readonly zero: number;
  readonly one: number;
  private readonly used = new Map<Space, number>();
  private readonly reserved = new Map<string, number>();
  private readonly constants = new Map<string, number>();

  /** Like cells among those `expected` are put side by side, so that choosing one takes no table. */
  constructor(
    private readonly graph: ObjectGraph,
    private readonly spaces: { readonly fieldSpace: Space; readonly arraySpace: Space },
    expected: Iterable<Cell>,
  ) {
    [this.zero, this.one] = [0, 1].map((number) => this.addConstant(Int32Array.of(number)));
    const byKey = (a: Cell, b: Cell): number => Number(a.key > b.key) - Number(a.key < b.key);
    const byOwner = (a: Cell, b: Cell): number => graph.numberOf(a.owner) - graph.numberOf(b.owner);
    for (const cell of [...expected].sort((a, b) => a.bytes - b.bytes || byKey(a, b) || byOwner(a, b))) {
      this.reserved.set(this.nameOf(cell), this.allocate(cell.bytes));
    }
  }

  /** Whether it has just the cells that were expected. */
  get isAsExpected(): boolean {
    return this.cells.size === this.reserved.size && [...this.cells.keys()].every((name) => this.reserved.has(name));
  }

  addCell({ owner, key }: Holder, kind: Cell["kind"], bytes: number = CELL_BYTES): number {
    const name = this.nameOf({ owner, key });
    const address = this.cells.get(name)?.address ?? this.reserved.get(name) ?? this.allocate(bytes);
    this.cells.set(name, { owner, key, kind, bytes, address });
    return address;
  }

  addConstant({ buffer, byteOffset, byteLength }: NumberArray): number {
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    const address = this.constants.get(bytes.join()) ?? this.allocate(byteLength);
    this.constants.set(bytes.join(), address);
    this.data.set(address, bytes);
    return address;
  }

  /** The code for the i32 at place `index` of a list. Any will do where that has `undefined`. */
  lookUp(index: string, list: readonly (number | undefined)[]): string {
    const [first, second] = [...list.keys()].filter((place) => list[place] !== undefined);
    const stride = second === undefined ? 0 : (Number(list[second]) - Number(list[first])) / (second - first);
    const base = first === undefined ? 0 : Number(list[first]) - first * stride;
    const isLinear = list.every((number, place) => number === undefined || number === base + place * stride);
    if (isLinear && Number.isInteger(stride)) return stride === 0 ? i32(base) : scaled(index, stride, i32(base | 0));
    return `(i32.load ${scaled(index, 4, i32(this.addConstant(Int32Array.from(list, (number) => number ?? 0))))})`;
  }

  private allocate(bytes: number): number {
    const space = bytes <= CELL_BYTES ? this.spaces.fieldSpace : this.spaces.arraySpace;
    const address = this.used.get(space) ?? space.start;
    if (address + bytes > space.end) throw new RangeError("The compiled model has run out of memory.");
    this.used.set(space, address + Math.ceil(bytes / CELL_BYTES) * CELL_BYTES);
    return address;
  }

  private nameOf({ owner, key }: Holder): string {
    return `${this.graph.numberOf(owner)}.${key}`;
  }
}
