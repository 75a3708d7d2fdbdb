import type { Device } from "../bus/bus.ts";
import type { AccessSize } from "../bus/memory.ts";
import type { RegisterTable } from "../bus/registers.ts";
import { fromWord, type InterruptRegisters, interruptRows, RegisterFile, SWRST } from "./register-file.ts";

/** Read-only words, each after its offset; `otherWords` everywhere else. */
function constants(otherWords: number, ...entries: [number, number][]): Device {
  const words = new Map(entries);
  return { table: [], read: (offset) => fromWord(offset, words.get(offset & ~3) ?? otherWords), write: () => {} };
}

/** The flash's auxiliary space, from 0x00800000. */
export const NVM_AUXILIARY: Device = constants(
  -1,
  // The user row: default fuses, with 16 KiB protected for the bootloader.
  [0x4000, 0xd8e0c7f9],
  [0x4004, 0xfffffc5d],
  // Calibration of the ADC, the USB pads and the oscillators. Any values do.
  [0x6020, 0x00000007],
  [0x6024, 0x7dfba003],
  // A made-up serial number.
  [0xa00c, 0x67626d65],
  [0xa040, 0x74610000],
  [0xa044, 0x00000000],
  [0xa048, 0x00000001],
);

/** The device service unit, for its DID register: an ATSAMD21G18A, revision D. */
export const DSU: Device = constants(0, [0x18, 0x10010305]);

/** A block with nothing to act on here. Its registers read back, and it never raises a flag. */
export class IdleBlock implements Device {
  readonly state: object;
  readonly table: RegisterTable;
  private readonly registers: RegisterFile;

  constructor(bytes: number, interrupts: InterruptRegisters) {
    this.registers = new RegisterFile(bytes, interrupts);
    this.table = interruptRows(interrupts);
    this.state = this.registers.state;
  }

  read(offset: number): number {
    return this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset === 0 && value & SWRST) this.registers.reset();
    else this.registers.write(offset, value, size);
  }
}

/** Tuning and protection that change nothing in this model. */
export const IGNORED: Device = constants(0);

/** Lies under a peripheral bridge, to report the accesses that no device takes. They read 0. */
export function unmodelled(base: number, report: (address: number) => void): Device {
  return {
    table: [],
    read(offset) {
      report(base + offset);
      return 0;
    },
    write: (offset) => report(base + offset),
  };
}
