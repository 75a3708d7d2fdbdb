import { FLASH_OFFSET, type Memory, PLAIN_REGISTERS_OFFSET } from "../../bus/memory.ts";

/**
 * A word of a device that holds just what is in `storage`, which comes from `PlainRegisters.allocate`. Time alone never
 * changes it, and neither reading it nor writing the same value again has any effect.
 */
export interface PlainRegister {
  readonly offset: number;
  readonly storage: Int32Array;
}

/** A hash table of them, by address, lies at `PLAIN_REGISTERS_OFFSET`. */
export const HASH_FACTOR: number = 0x9e3779b1 | 0;
export const HASH_BITS: number = 8;
export const ENTRY_BYTES: number = 16;
/** The bytes of an entry. The address is that of the word's last byte, so that no empty entry matches. */
export enum Entry {
  Address = 0,
  Place = 4,
  ExtraCycles = 8,
}

/** The registers that generated code can use without calling their device. Half of all accesses go to a dozen. */
export class PlainRegisters {
  private nextFree = PLAIN_REGISTERS_OFFSET + (ENTRY_BYTES << HASH_BITS);

  constructor(private readonly memory: Memory) {}

  /** Storage that generated code can reach. */
  allocate(bytes: number): Int32Array {
    const start = this.nextFree;
    this.nextFree += bytes;
    if (this.nextFree > FLASH_OFFSET) throw new RangeError("There is no room for more registers.");
    return this.memory.words.subarray(start >> 2, this.nextFree >> 2);
  }

  /** Of two with one hash, the first is left to its device. */
  enter(address: number, storage: Int32Array, extraCycles: number): void {
    const { words } = this.memory;
    const entry = PLAIN_REGISTERS_OFFSET + ENTRY_BYTES * (Math.imul(address | 3, HASH_FACTOR) >>> (32 - HASH_BITS));
    words[(entry + Entry.Address) >> 2] = address | 3;
    words[(entry + Entry.Place) >> 2] = storage.byteOffset;
    words[(entry + Entry.ExtraCycles) >> 2] = extraCycles;
  }
}

/** The words at these offsets of some storage, which begins at `base` in its device. */
export function plainAt(words: Int32Array, offsets: readonly number[], base: number = 0): PlainRegister[] {
  return offsets.map((offset) => ({ offset: base + offset, storage: words.subarray(offset >> 2) }));
}
