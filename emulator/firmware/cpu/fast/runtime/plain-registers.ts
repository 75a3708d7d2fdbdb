// A call from WebAssembly to a device costs more than most devices' work, and half of all accesses go to a dozen plain
// registers. Generated code finds those in a hash table, reads their storage, and drops a write that would do nothing.
import type { Window } from "../../../bus/bus.ts";
import { Write } from "../../../bus/registers.ts";
import type { Operations } from "../../isa/datapath.ts";
import { NUMBERS } from "../../isa/numbers.ts";
import { PLAIN_REGISTERS_OFFSET } from "../layout.ts";

const HASH_FACTOR = 0x9e3779b1 | 0;
const HASH_BITS = 10;
const ENTRY_BYTES = 16;

/** The bytes of an entry. The address is that of the word's last byte, so that no empty entry matches. */
export enum PlainEntry {
  Address = 0,
  Place = 4,
  ExtraCycles = 8,
  /** 1 if a write of what it holds does nothing. */
  IsSetting = 12,
}

/** Where the entry lies for the word whose last byte has this address. */
export function entryOf<Value>(x: Operations<Value>, lastByte: Value): Value {
  const hash = x.shiftRight(x.multiply(lastByte, HASH_FACTOR), 32 - HASH_BITS);
  return x.add(x.multiply(hash, ENTRY_BYTES), PLAIN_REGISTERS_OFFSET);
}

/** Of two with one hash, the first is left to its device. */
export function enterPlainRegisters(words: Int32Array, { base, device, extraCycles }: Window): void {
  for (const [, offset, , , write, storage] of device.table) {
    if (storage === undefined) continue;
    const lastByte = (base + offset) | 3;
    words.set(
      [lastByte, storage.byteOffset, extraCycles, write === Write.Acts ? 0 : 1],
      entryOf(NUMBERS, lastByte) >> 2,
    );
  }
}
