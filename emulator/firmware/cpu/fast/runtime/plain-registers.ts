// Getting from generated code to a device costs more than most devices' work, and half of all accesses go to a dozen plain
// registers. Generated code finds those in a hash table, reads their storage, and drops a write that would do nothing.
import type { Window } from "../../../bus/bus.ts";
import type { Memory } from "../../../bus/memory.ts";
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
  /** A bit for each byte of the word: that it is plain, and that a write of what it holds does nothing. */
  PlainBytes = 12,
  SettingBytes = 13,
}

/** Where the entry lies for the word whose last byte has this address. */
export function entryOf<Value>(x: Operations<Value>, lastByte: Value): Value {
  const hash = x.shiftRight(x.multiply(lastByte, HASH_FACTOR), 32 - HASH_BITS);
  return x.add(x.multiply(hash, ENTRY_BYTES), PLAIN_REGISTERS_OFFSET);
}

/** The bits of an entry's masks for this many bytes from `address`. */
export function bytesAt<Value>(x: Operations<Value>, address: Value | number, size: Value | number): Value {
  return x.shiftLeft(x.subtract(x.shiftLeft(1, size), 1), x.and(address, 3));
}

/** For an access whose address is known as its code is written. `place` is where its bytes lie in the memory buffer. */
export function findPlainRegister(
  { words, bytes }: Memory,
  address: number,
  size: number,
  isWrite: boolean,
): { place: number; extraCycles: number } | undefined {
  const entry = entryOf(NUMBERS, address | 3);
  const [lastByte, place, extraCycles] = words.subarray(entry >> 2);
  const allowed = bytes[entry + (isWrite ? PlainEntry.SettingBytes : PlainEntry.PlainBytes)];
  const isPlain = lastByte === (address | 3) && address % size === 0 && !(bytesAt(NUMBERS, address, size) & ~allowed);
  return isPlain ? { place: place + (address & 3), extraCycles } : undefined;
}

/** Of two words with one hash, the first is left to its device. */
export function enterPlainRegisters({ words, bytes }: Memory, { base, device, extraCycles }: Window): void {
  for (const [, offset, size, , write, storage] of device.table) {
    if (storage === undefined) continue;
    const lastByte = (base + offset) | 3;
    const entry = entryOf(NUMBERS, lastByte);
    if (words[entry >> 2] !== lastByte) words.set([lastByte, storage.byteOffset, extraCycles, 0], entry >> 2);
    bytes[entry + PlainEntry.PlainBytes] |= bytesAt(NUMBERS, offset, size);
    if (write !== Write.Acts) bytes[entry + PlainEntry.SettingBytes] |= bytesAt(NUMBERS, offset, size);
  }
}
