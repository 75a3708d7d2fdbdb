import type { Device, InterruptLine } from "../bus/bus.ts";
import type { EventQueue } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import { Counter } from "./counter.ts";
import type { DmaClient, Dmac, DmaTrigger } from "./dmac.ts";
import type { Evsys } from "./evsys.ts";
import type { PeripheralClock } from "./gclk.ts";
import { ENABLE, fromWord, interruptRows, merged, RegisterFile, SWRST } from "./register-file.ts";
import type { TimerLayout } from "./timer-layouts.ts";

const CTRLA = 0x00;
const CTRLBCLR = 0x04;
const CTRLBSET = 0x05;

const DIR = 1 << 0;
const ONESHOT = 1 << 2;
const CMD_RETRIGGER = 1;
const CMD_STOP = 2;
const OVF = 1 << 0;
const PRESCALERS = [1, 2, 4, 8, 16, 64, 256, 1024];

export interface TimerWiring {
  readonly events: EventQueue;
  readonly clock: PeripheralClock;
  readonly line: InterruptLine;
  readonly dmac: Dmac;
  readonly evsys: Pick<Evsys, "emit">;
  /** The DMA trigger and the event generator of its overflow. Those of its matches follow. */
  readonly overflowTrigger: number;
  readonly overflowEvent: number;
}

/** An overflow or a match, as the DMA controller and the event system know it. */
interface Output {
  readonly flag: number;
  readonly dma: DmaTrigger;
  readonly event: number;
  readonly eventEnable: number;
}

/**
 * A TC or a TCC: counts, compares, interrupts, and triggers DMA and events.
 * Not modelled: waveform outputs, capture, input events, faults, and the wait of buffered registers for an update.
 */
export class Timer implements Device, DmaClient {
  readonly state: object;
  readonly table: RegisterTable;
  private readonly registers: RegisterFile;
  private readonly counter: Counter;
  private readonly outputs: Output[];

  constructor(
    private readonly layout: TimerLayout,
    private readonly wiring: TimerWiring,
  ) {
    this.table = [
      command("CTRLA", CTRLA, 2),
      command("CTRLBCLR", CTRLBCLR, 1),
      command("CTRLBSET", CTRLBSET, 1),
      ...interruptRows(layout.interrupts),
      setting("STATUS", layout.status, layout.interrupts.size),
      ["COUNT", layout.count, 4, Read.Live, Write.Acts],
      command("PER and CC", layout.per, layout.bytes - layout.per),
    ];
    this.registers = new RegisterFile(layout.bytes, layout.interrupts, wiring.line);
    this.counter = new Counter(wiring.events, this.registers, (flags) => this.signal(flags));
    this.outputs = [layout.overflow, ...layout.matches].map(({ flag, eventOffset, eventEnable }, index) => ({
      flag,
      dma: wiring.dmac.connect(wiring.overflowTrigger + index, this),
      event: wiring.overflowEvent + eventOffset,
      eventEnable,
    }));
    this.state = { registers: this.registers.state, counter: this.counter.state };
    wiring.clock.watch(() => this.configure());
    this.reset();
  }

  read(offset: number): number {
    const { layout, registers } = this;
    if (offset === layout.status) return this.counter.state.stopped || !this.enabled ? layout.stopBit : 0;
    if ((offset & ~3) === layout.count) return fromWord(offset, this.counter.count);
    return registers.read(offset === CTRLBSET ? CTRLBCLR : offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { size: flagBytes, intflag } = this.layout.interrupts;
    if ((offset & -flagBytes) === intflag) {
      this.registers.write(offset, value, size);
      this.counter.onFlagsCleared();
    } else this.writeSetting(offset, value, size);
  }

  private writeSetting(offset: number, value: number, size: AccessSize): void {
    const { layout, registers, counter } = this;
    if (offset === CTRLA && value & SWRST) this.reset();
    else if ((offset & ~3) === layout.count) counter.count = merged(counter.count, offset, value, size) >>> 0;
    else if (offset === CTRLBCLR || offset === CTRLBSET) this.writeCtrlb(offset, value);
    else {
      if (!this.enabled) counter.state.stopped = false;
      registers.write(layout.unbuffered(offset), value, size);
      this.configure();
    }
  }

  /** From one overflow to the next, or 0 while it is disabled. */
  get periodCycles(): number {
    return this.counter.state.cyclesPerTick * this.counter.state.periodTicks;
  }

  isPeriodic(): boolean {
    return this.counter.state.repeating;
  }

  onDmaChange(): void {
    this.configure();
  }

  private get enabled(): boolean {
    return (this.registers.get(CTRLA) & ENABLE) !== 0;
  }

  private reset(): void {
    this.registers.reset();
    this.registers.set(this.layout.per, this.layout.perResetValue, 4);
    this.configure();
    this.counter.restart(false);
  }

  private writeCtrlb(offset: number, value: number): void {
    const bits = value & (DIR | ONESHOT);
    const before = this.registers.get(CTRLBCLR) & 0xff;
    this.registers.set(CTRLBCLR, offset === CTRLBSET ? before | bits : before & ~bits, 1);
    this.configure();
    const order = offset === CTRLBSET ? value >> this.layout.commandShift : 0;
    if (order === CMD_RETRIGGER || order === CMD_STOP) this.counter.restart(order === CMD_STOP);
  }

  private configure(): void {
    const { registers, layout } = this;
    const { top, max, slopes, compares } = layout.shape(registers);
    const prescaler = PRESCALERS[(registers.get(CTRLA) >> 8) & 7];
    const evctrl = registers.get(layout.evctrl);
    const heard = this.outputs.filter((output) => evctrl & output.eventEnable || output.dma.channel());
    this.counter.configure({
      cyclesPerTick: this.enabled ? prescaler * slopes * this.wiring.clock.periodCycles() : 0,
      top,
      max,
      down: (registers.get(CTRLBCLR) & DIR) !== 0,
      oneShot: (registers.get(CTRLBCLR) & ONESHOT) !== 0,
      overflowFlag: OVF,
      matches: layout.matches.map(({ flag }, index) => ({ flag, count: compares[index] })),
      signalled: heard.reduce((flags, output) => flags | output.flag, 0),
    });
  }

  private signal(flags: number): void {
    for (const { flag, dma, event, eventEnable } of this.outputs) {
      if (!(flags & flag)) continue;
      if (this.registers.get(this.layout.evctrl) & eventEnable) this.wiring.evsys.emit(event);
      dma.fire();
    }
  }
}
