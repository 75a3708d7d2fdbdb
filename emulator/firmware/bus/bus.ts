import { type AccessSize, isRam, type Memory, offsetOf } from "./memory.ts";
import type { RegisterTable } from "./registers.ts";

/** A block of registers. Accesses are aligned; values are int32, so test bits rather than compare with 0x80000000. */
export interface Device {
  readonly table: RegisterTable;
  /** Bits beyond `size` bytes are ignored. */
  read(offset: number, size: AccessSize): number;
  /** `value` has been cut to `size` bytes. */
  write(offset: number, value: number, size: AccessSize): void;
  /** Whether, as it is now set, nothing changes its steady registers but writes to it and one repeating alarm of its own. */
  isPeriodic?(): boolean;
  /** Whether this write may change the code in flash or how long code takes, or must end the run at once. */
  altersExecution?(offset: number, value: number, size: AccessSize): boolean;
}

/** A device's wire to the interrupt controller. It is a level: hold it high while a flag and its enable are set. */
export interface InterruptLine {
  set(high: boolean): void;
}

export interface Mapping {
  readonly base: number;
  readonly bytes: number;
  readonly device: Device;
  /** Added to the two cycles of a load or store: -1 on the single-cycle IOBUS. */
  readonly extraCycles?: number;
}

/** A device's place on the bus. Its methods take an aligned address that lies in it. */
export class Window {
  /** Whether writes to it are counted in `Bus.watchedWrites`. */
  isWatched = false;

  constructor(
    readonly base: number,
    readonly device: Device,
    readonly extraCycles: number,
  ) {}

  offsetOf(address: number): number {
    return (address - this.base) | 0;
  }

  read(address: number, size: AccessSize): number {
    return cutTo(size, this.device.read(this.offsetOf(address), size) | 0);
  }

  write(address: number, value: number, size: AccessSize): void {
    this.device.write(this.offsetOf(address), cutTo(size, value), size);
  }
}

/** Devices are found by pages of 1 KiB, within a few sections of 1 MiB. */
const PAGE_BITS = 10;
const SECTION_BITS = 20;
const PAGES_IN_SECTION = 1 << (SECTION_BITS - PAGE_BITS);
const MAX_SECTIONS = 12;

/** The address map. Its own `read` and `write` are for the DMA controller: they take no time and never fault. */
export class Bus {
  readonly windows: Window[] = [];
  watchedWrites = 0;
  /** A section has the place of its pages in `pages`. Those at place 0 are empty. */
  private readonly sections = new Uint8Array(1 << (32 - SECTION_BITS));
  /** A page has its window's place in `windows` plus one, or 0. */
  private readonly pages = new Uint8Array(MAX_SECTIONS * PAGES_IN_SECTION);
  private sectionCount = 1;

  constructor(readonly memory: Memory) {}

  /**
   * Gives a device whole pages of 1 KiB in one section, over any that were mapped before. Reads of flash never reach a
   * device, but writes reach the one that is mapped there, and are dropped if there is none.
   */
  map({ base, bytes, device, extraCycles = 0 }: Mapping): void {
    const number = this.windows.push(new Window(base | 0, device, extraCycles));
    this.sections[base >>> SECTION_BITS] ||= this.sectionCount++;
    if (this.sectionCount > MAX_SECTIONS) throw new RangeError("There is no room for more devices.");
    this.pages.fill(number, this.pageOf(base), this.pageOf(base + bytes - 1) + 1);
  }

  find(address: number): Window | undefined {
    const number = this.pages[this.pageOf(address)];
    return number === 0 ? undefined : this.windows[number - 1];
  }

  /** Where nothing is mapped, reads 0. */
  read(address: number, size: AccessSize): number {
    const offset = offsetOf(address);
    return offset >= 0 ? this.memory.read(offset, size) : this.readDevice(address & -size, size);
  }

  write(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    if (isRam(offset)) this.memory.write(offset, value, size);
    else {
      const window = this.find(address);
      if (window) this.writeThrough(window, address & -size, value, size);
    }
  }

  writeThrough(window: Window, address: number, value: number, size: AccessSize): void {
    if (window.isWatched) this.watchedWrites++;
    window.write(address, value, size);
  }

  /** Where these bytes lie in `memory.bytes`, for a block transfer; -1 unless they are all in RAM or all in flash. */
  locate(address: number, length: number): number {
    const offset = offsetOf(address);
    return offset >= 0 && offsetOf(address + length - 1) === offset + length - 1 ? offset : -1;
  }

  private readDevice(address: number, size: AccessSize): number {
    const window = this.find(address);
    return window ? window.read(address, size) : 0;
  }

  private pageOf(address: number): number {
    const section = this.sections[address >>> SECTION_BITS];
    return (section * PAGES_IN_SECTION) | ((address >>> PAGE_BITS) & (PAGES_IN_SECTION - 1));
  }
}

export function cutTo(size: AccessSize, value: number): number {
  return value & (-1 >>> (32 - 8 * size));
}
