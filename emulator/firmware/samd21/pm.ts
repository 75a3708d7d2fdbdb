import type { Device } from "../bus/bus.ts";
import type { AccessSize } from "../bus/memory.ts";
import { type RegisterTable, setting } from "../bus/registers.ts";
import { RegisterFile } from "./register-file.ts";

const AHBMASK = 0x14;
const APBAMASK = 0x18;
const APBBMASK = 0x1c;
const APBCMASK = 0x20;
const RCAUSE = 0x38;

const REGISTERS: RegisterTable = [
  setting("AHBMASK", AHBMASK, 4),
  setting("APBAMASK", APBAMASK, 4),
  setting("APBBMASK", APBBMASK, 4),
  setting("APBCMASK", APBCMASK, 4),
  setting("RCAUSE", RCAUSE, 1),
];

const RCAUSE_BITS = { powerOn: 1 << 0, watchdog: 1 << 5, system: 1 << 6 };

export type ResetCause = keyof typeof RCAUSE_BITS;

/**
 * The power manager, which tells a program why the chip was reset.
 * Not modelled: its clock masks and dividers. Every peripheral is clocked, and the processor runs at 48 MHz.
 */
export class Pm implements Device {
  readonly table = REGISTERS;
  private readonly registers = new RegisterFile(0x3c);
  readonly state = this.registers.state;

  constructor() {
    this.registers.set(AHBMASK, 0x7f, 4);
    this.registers.set(APBAMASK, 0x7f, 4);
    this.registers.set(APBBMASK, 0x7f, 4);
    this.registers.set(APBCMASK, 0x10000, 4);
  }

  setResetCause(cause: ResetCause): void {
    this.registers.set(RCAUSE, RCAUSE_BITS[cause], 1);
  }

  read(offset: number): number {
    return this.registers.get(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset !== RCAUSE) this.registers.set(offset, value, size);
  }
}
