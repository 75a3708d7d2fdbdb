import type { Device, InterruptLine } from "../bus/bus.ts";
import { FLASH_BYTES } from "../bus/memory.ts";
import { restoreStates, type SavedStates, type Stateful, saveStates } from "../bus/saved-state.ts";
import type { Processor } from "../cpu/processor.ts";
import { Adc } from "./adc.ts";
import { BusMatrix } from "./bus-matrix.ts";
import { Dac } from "./dac.ts";
import { Dmac } from "./dmac.ts";
import { Evsys } from "./evsys.ts";
import { DSU, IdleBlock, IGNORED, NVM_AUXILIARY, unmodelled } from "./fixed-blocks.ts";
import { GCLK_WDT, Gclk } from "./gclk.ts";
import { Nvmctrl } from "./nvmctrl.ts";
import { Pm, type ResetCause } from "./pm.ts";
import { Port } from "./port.ts";
import { Rtc } from "./rtc.ts";
import { SERCOM_DATA, Sercom } from "./sercom.ts";
import type { SerialLine } from "./shifter.ts";
import { Sysctrl } from "./sysctrl.ts";
import { Timer } from "./timer.ts";
import { TC_LAYOUT, tccLayout } from "./timer-layouts.ts";
import { Usb, type UsbHost } from "./usb.ts";
import { Wdt } from "./wdt.ts";

/** The sources of interrupts, each at its IRQ number. */
// biome-ignore format: a row for each group
export const IRQ_NAMES = [
  "PM", "SYSCTRL", "WDT", "RTC", "EIC", "NVMCTRL", "DMAC", "USB", "EVSYS",
  "SERCOM0", "SERCOM1", "SERCOM2", "SERCOM3", "SERCOM4", "SERCOM5",
  "TCC0", "TCC1", "TCC2", "TC3", "TC4", "TC5", "TC6", "TC7",
  "ADC", "AC", "DAC", "PTC", "I2S",
] as const;

const BRIDGES = [0x4000_0000, 0x4100_0000, 0x4200_0000];
const BRIDGE_BYTES = 0x1_0000;
const BLOCK_BYTES = 0x400;
/**
 * What crossing a bridge adds to an access. Older libraries depend on it: after a DMA write to the card, they clear
 * stale bytes from the receiver only if each of their transfers outlasts a byte on the wire.
 */
const BRIDGE_CYCLES = 3;
const IOBUS = 0x6000_0000;
const NVM_AUXILIARY_BASE = 0x0080_0000;

const GCLK_RTC = 4;
const GCLK_SERCOM0 = 20;
const GCLK_ADC = 30;
const EVENT_USER_ADC_START = 23;
const EVENT_USER_DAC_START = 27;

const SERCOM_COUNT = 6;
const TIMERS = [
  { name: "TCC0", base: 0x4200_2000, layout: tccLayout(24, 4), gclk: 26, overflowTrigger: 13, overflowEvent: 34 },
  { name: "TCC1", base: 0x4200_2400, layout: tccLayout(24, 2), gclk: 26, overflowTrigger: 18, overflowEvent: 41 },
  { name: "TCC2", base: 0x4200_2800, layout: tccLayout(16, 2), gclk: 27, overflowTrigger: 21, overflowEvent: 46 },
  { name: "TC3", base: 0x4200_2c00, layout: TC_LAYOUT, gclk: 27, overflowTrigger: 24, overflowEvent: 51 },
  { name: "TC4", base: 0x4200_3000, layout: TC_LAYOUT, gclk: 28, overflowTrigger: 27, overflowEvent: 54 },
  { name: "TC5", base: 0x4200_3400, layout: TC_LAYOUT, gclk: 28, overflowTrigger: 30, overflowEvent: 57 },
] as const;

/** What a board connects to the chip, besides the pins of its `port`. */
export interface Surroundings {
  /** The SPI buses, by the number of their SERCOM. */
  readonly spi: Readonly<Record<number, SerialLine>>;
  readonly usbHost: UsbHost;
  onUsartByte(byte: number): void;
  onDacLevel?(level: number): void;
  /** The voltage at an ADC input, as 12 bits of full scale. */
  sampleAnalog(input: number): number;
  onWatchdog(): void;
  onUnmodelled(address: number): void;
}

/** The ATSAMD21G18A: puts its peripherals on a processor's bus and interrupt lines. */
export class Samd21 implements Stateful {
  /** By the name of each peripheral. */
  readonly state: Record<string, object> = {};
  readonly port: Port;
  readonly sercoms: Sercom[];
  /** By name, such as TC5. */
  readonly timers: Record<string, Timer> = {};
  readonly dac: Dac;
  readonly nvmctrl: Nvmctrl;
  readonly wdt: Wdt;
  readonly usb: Usb;
  private readonly busMatrix = new BusMatrix(() => this.applyTiming());
  private readonly pm = new Pm();
  private readonly sysctrl = new Sysctrl();
  private readonly gclk: Gclk;
  private readonly evsys = new Evsys();
  private readonly dmac: Dmac;
  private readonly resetStates: SavedStates;

  constructor(
    private readonly processor: Processor,
    private readonly outside: Surroundings,
  ) {
    const { bus, events, memory } = processor;
    this.gclk = new Gclk(memory, this.sysctrl);
    this.port = new Port(memory);
    this.dmac = new Dmac(bus, events, this.line("DMAC"));
    this.dac = new Dac(memory, this.dmac, this.line("DAC"), outside.onDacLevel);
    this.nvmctrl = new Nvmctrl(memory, this.line("NVMCTRL"), () => this.applyTiming());
    this.usb = new Usb(bus, events, this.line("USB"), outside.usbHost);
    this.wdt = new Wdt(events, this.gclk.clock(GCLK_WDT), this.line("WDT"), outside.onWatchdog);
    for (const base of BRIDGES) bus.map({ base, bytes: BRIDGE_BYTES, device: unmodelled(base, outside.onUnmodelled) });
    bus.map({ base: 0, bytes: FLASH_BYTES, device: this.nvmctrl.pageBuffer });
    bus.map({ base: NVM_AUXILIARY_BASE, bytes: BRIDGE_BYTES, device: NVM_AUXILIARY });
    bus.map({ base: IOBUS, bytes: BLOCK_BYTES, device: this.port, extraCycles: -1 });
    this.addSystem();
    this.addAnalog();
    this.addTimers();
    this.sercoms = Array.from({ length: SERCOM_COUNT }, (_, number) => this.addSercom(number));
    this.resetStates = saveStates({ chip: this, events });
  }

  /** Resets the peripherals and the processor. Memory keeps its contents. Call it between runs. */
  reset(cause: ResetCause, vectorTable: number): void {
    this.port.release();
    restoreStates({ chip: this, events: this.processor.events }, this.resetStates);
    for (const name of IRQ_NAMES) this.line(name).set(false);
    this.pm.setResetCause(cause);
    this.applyTiming();
    this.processor.reset(vectorTable);
  }

  /** Delivers what the serial ports have sent by now. */
  catchUp(): void {
    for (const sercom of this.sercoms) sercom.catchUp();
  }

  private applyTiming(): void {
    const { nvmctrl, busMatrix } = this;
    this.processor.setMemorySettings({
      flashCycles: nvmctrl.waitCycles,
      isCached: nvmctrl.isCached,
      ramCycles: busMatrix.ramCycles,
    });
  }

  private addSystem(): void {
    const { events } = this.processor;
    this.addAll([
      ["PAC0", 0x4000_0000, IGNORED],
      ["PM", 0x4000_0400, this.pm],
      ["SYSCTRL", 0x4000_0800, this.sysctrl],
      ["GCLK", 0x4000_0c00, this.gclk],
      ["WDT", 0x4000_1000, this.wdt],
      ["RTC", 0x4000_1400, new Rtc(events, this.gclk.clock(GCLK_RTC), this.line("RTC"))],
      ["EIC", 0x4000_1800, new IdleBlock(0x20, { intenclr: 0x08, intenset: 0x0c, intflag: 0x10, size: 4 })],
      ["PAC1", 0x4100_0000, IGNORED],
      ["DSU", 0x4100_2000, DSU],
      ["NVMCTRL", 0x4100_4000, this.nvmctrl],
      ["PORT", 0x4100_4400, this.port],
      ["DMAC", 0x4100_4800, this.dmac],
      ["USB", 0x4100_5000, this.usb],
      ["MTB", 0x4100_6000, IGNORED],
      ["HMATRIX", 0x4100_7000, this.busMatrix],
      ["PAC2", 0x4200_0000, IGNORED],
      ["EVSYS", 0x4200_0400, this.evsys],
      ["PTC", 0x4200_4c00, IGNORED],
    ]);
  }

  private addAnalog(): void {
    const { dac, dmac, outside } = this;
    const { events } = this.processor;
    const clock = this.gclk.clock(GCLK_ADC);
    const adc = new Adc({ events, clock, dmac, line: this.line("ADC"), sample: outside.sampleAnalog });
    this.evsys.addUser(EVENT_USER_ADC_START, () => adc.start());
    this.evsys.addUser(EVENT_USER_DAC_START, () => dac.start());
    this.addAll([
      ["ADC", 0x4200_4000, adc],
      ["DAC", 0x4200_4800, dac],
    ]);
  }

  private addTimers(): void {
    const shared = { events: this.processor.events, dmac: this.dmac, evsys: this.evsys };
    for (const { name, base, layout, gclk, ...outputs } of TIMERS) {
      this.timers[name] = new Timer(layout, {
        ...shared,
        ...outputs,
        clock: this.gclk.clock(gclk),
        line: this.line(name),
      });
      this.add(name, base, this.timers[name]);
    }
  }

  private addSercom(number: number): Sercom {
    const base = 0x4200_0800 + number * BLOCK_BYTES;
    const sercom = new Sercom({
      memory: this.processor.memory,
      events: this.processor.events,
      clock: this.gclk.clock(GCLK_SERCOM0 + number),
      line: this.processor.interruptLine(IRQ_NAMES.indexOf("SERCOM0") + number),
      dmac: this.dmac,
      receiveTrigger: 1 + 2 * number,
      dataAddress: base + SERCOM_DATA,
      spi: this.outside.spi[number],
      onUsartByte: this.outside.onUsartByte,
    });
    this.add(`SERCOM${number}`, base, sercom);
    return sercom;
  }

  private addAll(blocks: [name: string, base: number, device: Device][]): void {
    for (const [name, base, device] of blocks) this.add(name, base, device);
  }

  private add(name: string, base: number, device: Device & Partial<Stateful>): void {
    this.processor.bus.map({ base, bytes: BLOCK_BYTES, device, extraCycles: BRIDGE_CYCLES });
    if (device.state) this.state[name] = device.state;
  }

  private line(name: (typeof IRQ_NAMES)[number]): InterruptLine {
    return this.processor.interruptLine(IRQ_NAMES.indexOf(name));
  }
}
