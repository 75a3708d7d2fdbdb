import { CYCLES_PER_SECOND } from "../../board/clock.ts";
import type { Device } from "../bus/bus.ts";
import type { AccessSize, Memory } from "../bus/memory.ts";
import { type RegisterTable, setting } from "../bus/registers.ts";
import { fromWord, inWord, merged, SWRST } from "./register-file.ts";
import type { Sysctrl } from "./sysctrl.ts";

const CTRL = 0x0;
const STATUS = 0x1;
const CLKCTRL = 0x2;
const GENCTRL = 0x4;
const GENDIV = 0x8;
const REGISTER_BYTES = 0xc;

const GENEN = 1 << 16;
const DIVSEL = 1 << 20;
const SOURCE_GENERATOR_1 = 2;
const SOURCE_OSCULP32K = 3;

/** Periods are whole numbers of these steps, so that counting with them never rounds. */
const STEPS_PER_CYCLE = 256;

export const GCLK_WDT: number = 3;

interface Rows {
  id: number;
  readonly rows: Int32Array;
}

/** The clock that GCLK gives one peripheral. */
export interface PeripheralClock {
  /** The length of one of its periods, in processor cycles. */
  periodCycles(): number;
  /** Calls `listener` whenever that may have changed. */
  watch(listener: () => void): void;
}

/**
 * The generic clock controller: nine generators, each dividing an oscillator, and a choice of one per peripheral.
 * Not modelled: stopping a clock, and slowing generator 0, which runs at 48 MHz as the bootloader leaves it.
 */
export class Gclk implements Device {
  readonly table: RegisterTable;
  /** Each of the three registers is a window on one row of a table, chosen by the ID last written to it. */
  readonly state: { clkctrl: Rows; genctrl: Rows; gendiv: Rows; words: Int32Array };
  private readonly listeners: (() => void)[] = [];

  constructor(
    memory: Pick<Memory, "allocate">,
    private readonly oscillators: Pick<Sysctrl, "sourceHz">,
  ) {
    const words = memory.allocate(REGISTER_BYTES);
    const rows = (count: number): Rows => ({ id: 0, rows: new Int32Array(count) });
    this.state = { clkctrl: rows(64), genctrl: rows(16), gendiv: rows(16), words };
    this.table = [
      setting("CTRL", CTRL, 1, words),
      setting("STATUS", STATUS, 1, words),
      setting("CLKCTRL", CLKCTRL, 2, words),
      setting("GENCTRL", GENCTRL, 4),
      setting("GENDIV", GENDIV, 4),
    ];
    this.reset();
  }

  clock(id: number): PeripheralClock {
    return {
      periodCycles: () => {
        const hz = this.generatorHz((this.state.clkctrl.rows[id] >> 8) & 15);
        return Math.ceil((CYCLES_PER_SECOND * STEPS_PER_CYCLE) / hz) / STEPS_PER_CYCLE;
      },
      watch: (listener) => this.listeners.push(listener),
    };
  }

  read(offset: number): number {
    return offset < REGISTER_BYTES ? fromWord(offset, this.state.words[offset >> 2]) : 0;
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset === CTRL && value & SWRST) this.reset();
    else if (offset >= CLKCTRL && offset < REGISTER_BYTES) this.writeRow(offset, value, size);
    const { words, clkctrl, genctrl, gendiv } = this.state;
    words[CLKCTRL >> 2] = inWord(CLKCTRL, chosenRow(clkctrl));
    words[GENCTRL >> 2] = chosenRow(genctrl);
    words[GENDIV >> 2] = chosenRow(gendiv);
  }

  private writeRow(offset: number, value: number, size: AccessSize): void {
    const table = this.tableAt(offset);
    const position = offsetInRow(offset);
    if (position === 0) table.id = value & (table.rows.length - 1);
    // A write of the ID byte alone only chooses the row to read (datasheet 15.6.4.1).
    if (position === 0 && size === 1) return;
    const row = merged(table.rows[table.id], position, value, size) & ~0xff;
    if (row === table.rows[table.id]) return;
    table.rows[table.id] = row;
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }

  private tableAt(offset: number): Rows {
    if (offset < GENCTRL) return this.state.clkctrl;
    return offset < GENDIV ? this.state.genctrl : this.state.gendiv;
  }

  private generatorHz(generator: number): number {
    if (generator === 0) return CYCLES_PER_SECOND;
    const control = this.state.genctrl.rows[generator];
    const source = (control >> 8) & 31;
    const chained = source === SOURCE_GENERATOR_1 && generator !== 1;
    const hz = chained ? this.generatorHz(1) : this.oscillators.sourceHz(source);
    const division = (this.state.gendiv.rows[generator] >> 8) & 0xffff;
    return hz / (control & DIVSEL ? 2 << Math.min(division, 29) : Math.max(division, 1));
  }

  private reset(): void {
    const { clkctrl, genctrl, gendiv } = this.state;
    for (const table of [clkctrl, genctrl, gendiv]) table.rows.fill(0);
    genctrl.rows[2] = GENEN | (SOURCE_OSCULP32K << 8);
    clkctrl.rows[GCLK_WDT] = 2 << 8;
  }
}

function chosenRow({ id, rows }: Rows): number {
  return rows[id] | id;
}

function offsetInRow(offset: number): number {
  return offset < GENCTRL ? offset - CLKCTRL : offset & 3;
}
