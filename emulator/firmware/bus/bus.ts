import { type PlainRegister, PlainRegisters } from "../cpu/fast/plain-registers.ts";
import { type AccessSize, FLASH_OFFSET, type Memory, offsetOf } from "./memory.ts";

/** A block of registers. Accesses are aligned; values are int32, so test bits rather than compare with 0x80000000. */
export interface Device {
  /** Bits beyond `size` bytes are ignored. */
  read(offset: number, size: AccessSize): number;
  /** `value` has been cut to `size` bytes. */
  write(offset: number, value: number, size: AccessSize): void;
  /** Whether a wait on this register can be skipped: reads change nothing, and only a write or an alarm changes it. */
  isSteady?(offset: number): boolean;
  /** Defined for the registers that an interrupt handler may be spared from using in the same way again. */
  routineUse?(offset: number): RoutineUse | undefined;
  /** `read` and `write` may not be called for these. Map nothing over them. */
  readonly plainRegisters?: readonly PlainRegister[];
}

export enum RoutineUse {
  /**
   * Reads change nothing, and neither does writing the same value again. Only a write to this device, or a repeating
   * alarm of its own, changes the register.
   */
  Repeatable,
  /** Sets a level outside the chip. Writes change no other register, and writing the same value again does nothing. */
  Output,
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
  readonly extraCycles: number;
  writeCount: number;
  /** Whether the processor's plans rest on what the device holds. */
  isWatched: boolean;
}

/** Devices are found by pages of 1 KiB, in a table for each 16 MiB. */
const PAGE_BITS = 10;
const PAGES_PER_AREA = 1 << (24 - PAGE_BITS);

/** The address map. Its own `read` and `write` are for the DMA controller: they take no time and never fault. */
export class Bus {
  readonly plain: PlainRegisters;
  private readonly windows: (Window | undefined)[] = [undefined];
  private readonly areas: Uint8Array[] = new Array(256).fill(new Uint8Array(0));

  constructor(readonly memory: Memory) {
    this.plain = new PlainRegisters(memory);
  }

  /**
   * Gives a device whole pages of 1 KiB, over any that were mapped before. Reads of flash never reach a device, but
   * writes reach the one that is mapped there, and are dropped if there is none.
   */
  map({ base, bytes, device, extraCycles = 0 }: Mapping): Window {
    const { read, write } = device;
    const window = { base: base | 0, device, read, write, extraCycles, writeCount: 0, isWatched: false };
    const number = this.windows.push(window) - 1;
    for (let address = base; address < base + bytes; address += 1 << PAGE_BITS) {
      if (this.areas[address >>> 24].length === 0) this.areas[address >>> 24] = new Uint8Array(PAGES_PER_AREA);
      this.areas[address >>> 24][(address >> PAGE_BITS) & (PAGES_PER_AREA - 1)] = number;
    }
    for (const { offset, storage } of device.plainRegisters ?? [])
      this.plain.enter(base + offset, storage, extraCycles);
    return window;
  }

  find(address: number): Window | undefined {
    const pages = this.areas[address >>> 24];
    return pages.length === 0 ? undefined : this.windows[pages[(address >> PAGE_BITS) & (PAGES_PER_AREA - 1)]];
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
    if (offset >= 0 && offset < FLASH_OFFSET) {
      this.memory.write(offset, value, size);
      return;
    }
    const window = this.find(address);
    if (window === undefined) return;
    window.writeCount++;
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
