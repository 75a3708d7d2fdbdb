// Each device lists its registers in a table, with what a read and a write of each do. The processor's shortcuts rely
// on nothing else, and `tests/emulator/firmware/samd21/register-tables.test.ts` holds every device to its table.
// `Acts` is always safe, and is assumed of any register that is not listed.

export enum Read {
  /** Changes nothing. Only an access that acts, a write or an alarm changes what it gives. */
  Steady,
  /** Changes nothing that a program can see, but what it gives moves with time. */
  Live,
  Acts,
}

export enum Write {
  /** Making the same write again at once changes nothing more. */
  Idempotent,
  /** As `Idempotent`. It sets a level outside the chip, and changes no other register. It must be plain. */
  Output,
  Acts,
}

/**
 * `storage` is given for a plain register: a steady one that reads as its bytes of this word, in `Memory.allocate`'s
 * space, and that no repeating alarm changes. Unless writes act, writing what it holds does nothing. Generated code uses
 * it without calling the device.
 */
export type Register = readonly [
  name: string,
  offset: number,
  bytes: number,
  read: Read,
  write: Write,
  storage?: Int32Array,
];

export type RegisterTable = readonly Register[];

export function registerAt(table: RegisterTable, offset: number): Register | undefined {
  for (let i = 0; i < table.length; i++)
    if (offset >= table[i][1] && offset < table[i][1] + table[i][2]) return table[i];
  return undefined;
}

/** A register that reads steadily, and to which writes are idempotent, as most are. */
export function setting(name: string, offset: number, bytes: number, storage?: Int32Array): Register {
  return [name, offset, bytes, Read.Steady, Write.Idempotent, storage];
}

/** One that reads steadily, but where each write sets something going. */
export function command(name: string, offset: number, bytes: number, storage?: Int32Array): Register {
  return [name, offset, bytes, Read.Steady, Write.Acts, storage];
}
