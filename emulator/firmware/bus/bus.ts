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

/** A device's place on the bus. */
export interface Window {
  readonly base: number;
  readonly device: Device;
  /** The device's methods. Looking one up at each access is slow, since devices are of so many classes. */
  readonly read: Device["read"];
  readonly write: Device["write"];
  readonly altersExecution: Device["altersExecution"];
  readonly extraCycles: number;
  /** Whether writes to it are counted in `Bus.watchedWrites`. */
  isWatched: boolean;
}

/** Devices are found by pages of 1 KiB. */
const PAGE_BITS = 10;

/** The address map. Its own `read` and `write` are for the DMA controller: they take no time and never fault. */
export class Bus {
  readonly windows: Window[] = [];
  watchedWrites = 0;
  /** A page has its window's place in `windows` plus one, or 0. The host gives memory only to the parts in use. */
  private readonly pages = new Uint8Array(1 << (32 - PAGE_BITS));

  constructor(readonly memory: Memory) {}

  /**
   * Gives a device whole pages of 1 KiB, over any that were mapped before. Reads of flash never reach a device, but
   * writes reach the one that is mapped there, and are dropped if there is none.
   */
  map({ base, bytes, device, extraCycles = 0 }: Mapping): void {
    const { read, write, altersExecution } = device;
    const window = { base: base | 0, device, read, write, extraCycles, altersExecution, isWatched: false };
    const number = this.windows.push(window);
    this.pages.fill(number, base >>> PAGE_BITS, Math.ceil(((base >>> 0) + bytes) / (1 << PAGE_BITS)));
  }

  find(address: number): Window | undefined {
    const number = this.pages[address >>> PAGE_BITS];
    return number === 0 ? undefined : this.windows[number - 1];
  }

  /** Where nothing is mapped, reads 0. */
  read(address: number, size: AccessSize): number {
    const offset = offsetOf(address);
    if (offset >= 0) return this.memory.read(offset, size);
    const window = this.find(address);
    return window ? cutTo(size, window.device.read((address - window.base) & -size, size)) : 0;
  }

  write(address: number, value: number, size: AccessSize): void {
    const offset = offsetOf(address);
    if (isRam(offset)) {
      this.memory.write(offset, value, size);
      return;
    }
    const window = this.find(address);
    if (window === undefined) return;
    if (window.isWatched) this.watchedWrites++;
    window.device.write((address - window.base) & -size, cutTo(size, value), size);
  }

  /** Where these bytes lie in `memory.bytes`, for a block transfer; -1 unless they are all in RAM or all in flash. */
  locate(address: number, length: number): number {
    const offset = offsetOf(address);
    return offset >= 0 && offsetOf(address + length - 1) === offset + length - 1 ? offset : -1;
  }
}

export function cutTo(size: AccessSize, value: number): number {
  return value & (-1 >>> (32 - 8 * size));
}
