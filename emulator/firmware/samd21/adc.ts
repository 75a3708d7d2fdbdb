import type { Device, InterruptLine } from "../bus/bus.ts";
import { type Alarm, type EventQueue, NEVER } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import type { DmaClient, Dmac, DmaTrigger } from "./dmac.ts";
import type { PeripheralClock } from "./gclk.ts";
import { ENABLE, type InterruptRegisters, interruptRows, RegisterFile, SWRST } from "./register-file.ts";

const CTRLA = 0x00;
const AVGCTRL = 0x02;
const SAMPCTRL = 0x03;
const CTRLB = 0x04;
const SWTRIG = 0x0c;
const INPUTCTRL = 0x10;
const INTFLAG = 0x18;
const STATUS = 0x19;
const RESULT = 0x1a;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x16, intenset: 0x17, intflag: INTFLAG, size: 1 };
const REGISTERS: RegisterTable = [
  setting("CTRLA", CTRLA, 1),
  setting("AVGCTRL", AVGCTRL, 1),
  setting("SAMPCTRL", SAMPCTRL, 1),
  setting("CTRLB", CTRLB, 2),
  command("SWTRIG", SWTRIG, 1),
  setting("INPUTCTRL", INPUTCTRL, 4),
  ...interruptRows(INTERRUPTS),
  setting("STATUS", STATUS, 1),
  ["RESULT", RESULT, 2, Read.Acts, Write.Idempotent],
];

const START = 1 << 1;
const LEFTADJ = 1 << 1;
const FREERUN = 1 << 2;
const RESRDY = 1 << 0;
const RESSEL_AVERAGED = 1;
/** Bits of a conversion, by CTRLB.RESSEL. */
const RESOLUTIONS = [12, 12, 10, 8];
const TRIGGER_RESRDY = 39;

export interface AdcWiring {
  readonly events: EventQueue;
  readonly clock: PeripheralClock;
  readonly line: InterruptLine;
  readonly dmac: Dmac;
  /** The voltage at an input, as 12 bits of full scale. */
  sample(input: number): number;
}

/**
 * The ADC. When it runs freely, a conversion starts once the last result has been taken.
 * Not modelled: gain, reference, differential inputs, scanning, correction and the window monitor.
 */
export class Adc implements Device, DmaClient {
  readonly table = REGISTERS;
  readonly state: object;
  private readonly registers: RegisterFile;
  private readonly dma: DmaTrigger;
  private readonly alarm: Alarm;

  constructor(private readonly wiring: AdcWiring) {
    this.registers = new RegisterFile(0x2c, INTERRUPTS, wiring.line);
    this.dma = wiring.dmac.connect(TRIGGER_RESRDY, this);
    this.alarm = wiring.events.createAlarm(() => this.finish());
    this.state = this.registers.state;
  }

  read(offset: number): number {
    if (offset === RESULT) {
      this.registers.setFlags(RESRDY, 0);
      this.runFreely();
    }
    return this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset === CTRLA && value & SWRST) this.registers.reset();
    else if (offset !== SWTRIG) this.registers.write(offset, value, size);
    else if (value & START) this.start();
    if (this.enabled) this.runFreely();
    else this.alarm.cancel();
  }

  start(): void {
    if (!this.enabled || this.alarm.due !== NEVER) return;
    const { registers, wiring } = this;
    const prescaler = 4 << ((registers.get(CTRLB) >> 8) & 7);
    // Sampling, then half a clock for each bit and one more (datasheet 33.6.4 and 33.6.5).
    const clocks = ((registers.get(SAMPCTRL) & 63) + 1 + RESOLUTIONS[this.ressel]) / 2 + 1;
    this.alarm.set(wiring.events.now + clocks * (prescaler << this.sampleShift) * wiring.clock.periodCycles());
  }

  onDmaChange(): void {
    if (this.registers.state.flags & RESRDY) this.dma.fire();
  }

  private get enabled(): boolean {
    return (this.registers.get(CTRLA) & ENABLE) !== 0;
  }

  private get ressel(): number {
    return (this.registers.get(CTRLB) >> 4) & 3;
  }

  /** Each result adds up 2 to the power of this many samples. */
  private get sampleShift(): number {
    return this.ressel === RESSEL_AVERAGED ? Math.min(this.registers.get(AVGCTRL) & 15, 10) : 0;
  }

  private runFreely(): void {
    if (this.registers.get(CTRLB) & FREERUN && !(this.registers.state.flags & RESRDY)) this.start();
  }

  private finish(): void {
    const { registers } = this;
    const bits = RESOLUTIONS[this.ressel];
    let result = this.wiring.sample(registers.get(INPUTCTRL) & 31) >> (12 - bits);
    if (this.ressel === RESSEL_AVERAGED) {
      result = (result << Math.min(this.sampleShift, 4)) >> ((registers.get(AVGCTRL) >> 4) & 7);
    } else if (registers.get(CTRLB) & LEFTADJ) result <<= 16 - bits;
    registers.set(RESULT, result, 2);
    registers.raise(RESRDY);
    this.dma.fire();
  }
}
