import type { InterruptLine } from "../bus/bus.ts";
import type { AccessSize } from "../bus/memory.ts";
import { type RegisterTable, setting } from "../bus/registers.ts";

/** Where a peripheral keeps the three interrupt registers that nearly all of them have, and how wide those are. */
export interface InterruptRegisters {
  readonly intenclr: number;
  readonly intenset: number;
  readonly intflag: number;
  readonly size: AccessSize;
}

export const SWRST: number = 1 << 0;
export const ENABLE: number = 1 << 1;

const NO_INTERRUPTS: InterruptRegisters = { intenclr: -1, intenset: -1, intflag: -1, size: 1 };
const NO_LINE: InterruptLine = { set: () => {} };

/** Their rows in a device's table. */
export function interruptRows({ intenclr, intenset, intflag, size }: InterruptRegisters): RegisterTable {
  return [setting("INTENCLR", intenclr, size), setting("INTENSET", intenset, size), setting("INTFLAG", intflag, size)];
}

/** `value`, written at `offset`, in its place within the 32-bit word. */
export function inWord(offset: number, value: number): number {
  return value << ((offset & 3) * 8);
}

/** The part of a 32-bit word that a read at `offset` sees. */
export function fromWord(offset: number, word: number): number {
  return word >> ((offset & 3) * 8);
}

/** `word` after a write to some or all of its bytes. */
export function merged(word: number, offset: number, value: number, size: AccessSize): number {
  return size === 4 ? value : (word & ~inWord(offset, size === 1 ? 0xff : 0xffff)) | inWord(offset, value);
}

/**
 * What a peripheral's registers do unless it says otherwise: they read back what was written, INTENSET and INTENCLR
 * share one value, a 1 clears its bit of INTFLAG, and the interrupt line is high while an enabled flag is set.
 * Synchronisation between clock domains takes no time, so no SYNCBUSY bit is ever set.
 */
export class RegisterFile {
  readonly state: { readonly words: Int32Array; enabled: number; flags: number };

  /** Takes its size in bytes, or else its storage. */
  constructor(
    storage: number | Int32Array,
    private readonly interrupts: InterruptRegisters = NO_INTERRUPTS,
    private readonly line: InterruptLine = NO_LINE,
  ) {
    this.state = { words: typeof storage === "number" ? new Int32Array(storage >> 2) : storage, enabled: 0, flags: 0 };
  }

  /** The register at `offset` in the low bits, and whatever follows it in its word above them. */
  get(offset: number): number {
    const { words } = this.state;
    return offset >> 2 < words.length ? fromWord(offset, words[offset >> 2]) : 0;
  }

  set(offset: number, value: number, size: AccessSize): void {
    const { words } = this.state;
    if (offset >> 2 < words.length) words[offset >> 2] = merged(words[offset >> 2], offset, value, size);
  }

  read(offset: number): number {
    const { intenclr, intenset, intflag, size } = this.interrupts;
    const register = offset & -size;
    if (register === intflag) return fromWord(offset - register, this.state.flags);
    if (register === intenset || register === intenclr) return fromWord(offset - register, this.state.enabled);
    return this.get(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { state, interrupts } = this;
    const register = offset & -interrupts.size;
    const bits = inWord(offset - register, value);
    if (register === interrupts.intflag) this.update(state.flags & ~bits, state.enabled);
    else if (register === interrupts.intenset) this.update(state.flags, state.enabled | bits);
    else if (register === interrupts.intenclr) this.update(state.flags, state.enabled & ~bits);
    else this.set(offset, value, size);
  }

  raise(flags: number): void {
    this.update(this.state.flags | flags, this.state.enabled);
  }

  /** Makes the flags in `mask` those of `flags`. */
  setFlags(mask: number, flags: number): void {
    this.update((this.state.flags & ~mask) | flags, this.state.enabled);
  }

  reset(): void {
    // The library resets its SPI port for every byte of a command, and fill() is slow to start.
    const { words } = this.state;
    for (let i = 0; i < words.length; i++) words[i] = 0;
    this.update(0, 0);
  }

  private update(flags: number, enabled: number): void {
    const { state } = this;
    const high = (flags & enabled) !== 0;
    const wasHigh = (state.flags & state.enabled) !== 0;
    state.flags = flags;
    state.enabled = enabled;
    if (high !== wasHigh) this.line.set(high);
  }
}
