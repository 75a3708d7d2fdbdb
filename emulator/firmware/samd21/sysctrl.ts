import { CYCLES_PER_SECOND } from "../../board/clock.ts";
import type { Device } from "../bus/bus.ts";
import type { AccessSize } from "../bus/memory.ts";
import { type RegisterTable, setting } from "../bus/registers.ts";
import { fromWord, RegisterFile } from "./register-file.ts";

const INTFLAG = 0x08;
const PCLKSR = 0x0c;
const OSC8M = 0x20;
const DPLLRATIO = 0x48;
const DPLLSTATUS = 0x50;

const REGISTERS: RegisterTable = [
  setting("INTFLAG", INTFLAG, 4),
  setting("PCLKSR", PCLKSR, 4),
  setting("OSC8M", OSC8M, 4),
  setting("DPLLRATIO", DPLLRATIO, 4),
  setting("DPLLSTATUS", DPLLSTATUS, 1),
];

/** Every oscillator is ready and locked, and the brown-out detector is ready and quiet. */
const ALL_READY = 0xdf | (1 << 9) | (1 << 11) | (1 << 15);
const DPLL_LOCKED_AND_READY = 0x07;
const OSC8M_RESET_VALUE = 0x382;

const CRYSTAL_HZ = 32_768;
/** Values of GCLK's GENCTRL.SRC. */
const SOURCE_OSC8M = 6;
const SOURCE_DFLL48M = 7;
const SOURCE_FDPLL = 8;

/**
 * The oscillators, which start and lock at once.
 * Not modelled: a DFLL at other than 48 MHz, a DPLL reference other than the crystal, brown-outs, interrupts.
 */
export class Sysctrl implements Device {
  readonly table = REGISTERS;
  private readonly registers = new RegisterFile(0x54);
  readonly state = this.registers.state;

  constructor() {
    this.registers.set(OSC8M, OSC8M_RESET_VALUE, 4);
  }

  /** The frequency of a clock generator's source. */
  sourceHz(source: number): number {
    if (source === SOURCE_DFLL48M) return CYCLES_PER_SECOND;
    if (source === SOURCE_OSC8M) return 8_000_000 >> ((this.registers.get(OSC8M) >> 8) & 3);
    if (source !== SOURCE_FDPLL) return CRYSTAL_HZ;
    const ratio = this.registers.get(DPLLRATIO);
    return CRYSTAL_HZ * ((ratio & 0xfff) + 1 + ((ratio >> 16) & 15) / 16);
  }

  read(offset: number): number {
    if ((offset & ~3) === PCLKSR || (offset & ~3) === INTFLAG) return fromWord(offset, ALL_READY);
    return offset === DPLLSTATUS ? DPLL_LOCKED_AND_READY : this.registers.get(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    this.registers.set(offset, value, size);
  }
}
