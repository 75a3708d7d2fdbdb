import type { Device, InterruptLine } from "../bus/bus.ts";
import type { Alarm, EventQueue } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, type RegisterTable, setting } from "../bus/registers.ts";
import type { PeripheralClock } from "./gclk.ts";
import { ENABLE, type InterruptRegisters, interruptRows, RegisterFile } from "./register-file.ts";

const CTRL = 0x0;
const CONFIG = 0x1;
const EWCTRL = 0x2;
const CLEAR = 0x8;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x4, intenset: 0x5, intflag: 0x6, size: 1 };
const REGISTERS: RegisterTable = [
  setting("CTRL", CTRL, 1),
  setting("CONFIG", CONFIG, 1),
  setting("EWCTRL", EWCTRL, 1),
  ...interruptRows(INTERRUPTS),
  setting("STATUS", 0x7, 1),
  command("CLEAR", CLEAR, 1),
];

const ALWAYSON = 1 << 7;
const EW = 1 << 0;
const CLEAR_KEY = 0xa5;
const LONGEST_PERIOD = 0xb;

/** The watchdog. It starts off, since the period that the bootloader gives it is unknown. Not modelled: window mode. */
export class Wdt implements Device {
  readonly table = REGISTERS;
  readonly state: { readonly registers: object; timeoutCycle: number };
  private readonly registers: RegisterFile;
  private readonly alarm: Alarm;

  constructor(
    private readonly events: EventQueue,
    private readonly clock: PeripheralClock,
    line: InterruptLine,
    private readonly resetChip: () => void,
  ) {
    this.registers = new RegisterFile(0x8, INTERRUPTS, line);
    this.registers.set(CONFIG, LONGEST_PERIOD * 0x11, 1);
    this.registers.set(EWCTRL, LONGEST_PERIOD, 1);
    this.state = { registers: this.registers.state, timeoutCycle: 0 };
    this.alarm = events.createAlarm(() => this.ring());
  }

  read(offset: number): number {
    return this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    // Always-on mode locks the settings, its own bit among them.
    if (offset <= EWCTRL && this.registers.get(CTRL) & ALWAYSON) return;
    const wasRunning = this.running;
    this.registers.write(offset, value, size);
    if (!this.running) this.alarm.cancel();
    else if (offset === CLEAR && value !== CLEAR_KEY) this.resetChip();
    else if (offset === CLEAR || !wasRunning) this.restart();
  }

  get running(): boolean {
    return (this.registers.get(CTRL) & (ENABLE | ALWAYSON)) !== 0;
  }

  private restart(): void {
    const after = (register: number): number =>
      this.events.now + (8 << (this.registers.get(register) & 15)) * this.clock.periodCycles();
    this.state.timeoutCycle = after(CONFIG);
    this.alarm.set(Math.min(after(EWCTRL), this.state.timeoutCycle));
  }

  private ring(): void {
    if (this.events.now >= this.state.timeoutCycle) {
      this.resetChip();
      return;
    }
    this.registers.raise(EW);
    this.alarm.set(this.state.timeoutCycle);
  }
}
