import type { Device, InterruptLine } from "../bus/bus.ts";
import type { AccessSize, Memory } from "../bus/memory.ts";
import { command, Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import type { DmaClient, Dmac, DmaTrigger } from "./dmac.ts";
import { ENABLE, type InterruptRegisters, interruptRows, RegisterFile, SWRST } from "./register-file.ts";

const CTRLA = 0x0;
const CTRLB = 0x1;
const EVCTRL = 0x2;
const STATUS = 0x7;
const DATA = 0x8;
const DATABUF = 0xc;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x4, intenset: 0x5, intflag: 0x6, size: 1 };
const REGISTER_BYTES = 0x10;

const LEFTADJ = 1 << 2;
const STARTEI = 1 << 0;
const UNDERRUN = 1 << 0;
const EMPTY = 1 << 1;
const TRIGGER_EMPTY = 40;

/** The 10-bit DAC. Not modelled: its reference voltage, so the range is always the same, and its settling time. */
export class Dac implements Device, DmaClient {
  readonly table: RegisterTable;
  readonly state: { readonly registers: object; level: number; travel: number; buffered: boolean };
  private readonly registers: RegisterFile;
  private readonly dma: DmaTrigger;

  constructor(
    memory: Pick<Memory, "allocate">,
    dmac: Dmac,
    line: InterruptLine,
    private readonly onLevel?: (level: number) => void,
  ) {
    const words = memory.allocate(REGISTER_BYTES);
    this.table = [
      setting("CTRLA", CTRLA, 1, words),
      setting("CTRLB", CTRLB, 1, words),
      setting("EVCTRL", EVCTRL, 1, words),
      ...interruptRows(INTERRUPTS),
      setting("STATUS", STATUS, 1, words.subarray(STATUS >> 2)),
      ["DATA", DATA, 2, Read.Steady, Write.Output, words.subarray(DATA >> 2)],
      command("DATABUF", DATABUF, 2),
    ];
    this.registers = new RegisterFile(words, INTERRUPTS, line);
    this.dma = dmac.connect(TRIGGER_EMPTY, this);
    this.state = { registers: this.registers.state, level: 0, travel: 0, buffered: false };
  }

  read(offset: number): number {
    return this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { registers, state } = this;
    if (offset === CTRLA && value & SWRST) {
      registers.reset();
      state.buffered = false;
    } else registers.write(offset, value, size);
    if (offset >= DATABUF) {
      state.buffered = true;
      registers.setFlags(EMPTY, 0);
    } else this.convert();
  }

  /** The START event: the buffered value goes out, and the DMA may bring another. */
  start(): void {
    const { registers, state } = this;
    if (!(registers.get(EVCTRL) & STARTEI)) return;
    if (state.buffered) registers.set(DATA, registers.get(DATABUF), 4);
    registers.raise(state.buffered ? EMPTY : UNDERRUN);
    state.buffered = false;
    this.convert();
    this.dma.fire();
  }

  onDmaChange(): void {
    if (!this.state.buffered) this.dma.fire();
  }

  private convert(): void {
    const { registers, state } = this;
    const data = registers.get(DATA) >> (registers.get(CTRLB) & LEFTADJ ? 6 : 0);
    const level = registers.get(CTRLA) & ENABLE ? data & 0x3ff : 0;
    if (level === state.level) return;
    state.travel += Math.abs(level - state.level);
    state.level = level;
    this.onLevel?.(level);
  }
}
