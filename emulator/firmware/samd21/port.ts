import { highestBit } from "../bus/bits.ts";
import { cutTo, type Device } from "../bus/bus.ts";
import type { AccessSize, Memory } from "../bus/memory.ts";
import { command, type RegisterTable, setting } from "../bus/registers.ts";
import { fromWord, inWord, merged, RegisterFile } from "./register-file.ts";

/** After DIR and after OUT come three companions, at the distances of CLR, SET and TGL. */
const DIR = 0x0;
const CLR = 0x4;
const SET = 0x8;
const TGL = 0xc;
const OUT = 0x10;
const IN = 0x20;
const WRCONFIG = 0x28;
const PMUX = 0x30;
const PINCFG = 0x40;
const REGISTER_BYTES = 0x60;
const GROUP_BYTES = 0x80;

const PULLEN = 1 << 2;
const PINCFG_BITS = 0x47;
const WRPMUX = 1 << 28;
const WRPINCFG = 1 << 30;

/** PA00 to PA31 are pins 0 to 31, and PB00 to PB31 are 32 to 63. */
export type Pin = number;

/** DIR or OUT after a write to it or to one of its companions. */
function changed(pins: number, offset: number, value: number, size: AccessSize): number {
  const companion = offset & 0xc;
  if (companion === SET) return pins | inWord(offset, value);
  if (companion === CLR) return pins & ~inWord(offset, value);
  return companion === TGL ? pins ^ inWord(offset, value) : merged(pins, offset, value, size);
}

function rowsOf(words: Int32Array, base: number): RegisterTable {
  return [
    ...Object.entries({ DIR, OUT }).flatMap(([name, offset]) => [
      setting(name, base + offset, 4, words.subarray(offset >> 2)),
      setting(`${name}CLR`, base + offset + CLR, 4),
      setting(`${name}SET`, base + offset + SET, 4),
      command(`${name}TGL`, base + offset + TGL, 4),
    ]),
    setting("IN", base + IN, 4),
    setting("WRCONFIG", base + WRCONFIG, 4),
    setting("PMUX", base + PMUX, 16),
    setting("PINCFG", base + PINCFG, 32),
  ];
}

/** One group of 32 pins. */
class PortGroup {
  readonly state: object;
  /** The pins whose fall may end the run. */
  stoppingPins = 0;
  private readonly registers: RegisterFile;
  private readonly listeners: ((high: boolean) => void)[] = [];
  private watched = 0;
  private pulledUp = 0;

  constructor(readonly words: Int32Array) {
    this.registers = new RegisterFile(words);
    this.state = this.registers.state;
  }

  watch(bit: number, restsHigh: boolean, listener: (high: boolean) => void): void {
    this.listeners[bit] = listener;
    this.watched |= 1 << bit;
    if (restsHigh) this.pulledUp |= 1 << bit;
  }

  read(offset: number): number {
    if (offset < IN) return fromWord(offset, this.words[(offset & OUT) >> 2]);
    return offset < IN + 4 ? fromWord(offset, this.inputs()) : this.registers.get(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const dir = this.words[DIR >> 2];
    const out = this.words[OUT >> 2];
    if (offset < OUT) this.drive(changed(dir, offset, value, size), out);
    else if (offset < IN) this.drive(dir, changed(out, offset, value, size));
    else if (offset === WRCONFIG) this.configurePins(value);
    else this.registers.set(offset, value, size);
  }

  lowersStoppingPin(offset: number, value: number, size: AccessSize): boolean {
    if (this.stoppingPins === 0 || offset >= IN) return false;
    const dir = this.words[DIR >> 2];
    const out = this.words[OUT >> 2];
    const after =
      offset < OUT
        ? this.levelsAt(changed(dir, offset, value, size), out)
        : this.levelsAt(dir, changed(out, offset, value, size));
    return (this.levels & ~after & this.stoppingPins) !== 0;
  }

  drive(dir: number, out: number): void {
    const before = this.levels;
    this.words[DIR >> 2] = dir;
    this.words[OUT >> 2] = out;
    const { levels } = this;
    let edges = (levels ^ before) & this.watched;
    while (edges !== 0) {
      const bit = highestBit(edges);
      edges ^= 1 << bit;
      this.listeners[bit](((levels >> bit) & 1) === 1);
    }
  }

  private get levels(): number {
    return this.levelsAt(this.words[DIR >> 2], this.words[OUT >> 2]);
  }

  private levelsAt(dir: number, out: number): number {
    return (out & dir) | (this.pulledUp & ~dir);
  }

  /** An input with its pull resistor on is pulled towards its bit of OUT. */
  private inputs(): number {
    let pulled = 0;
    for (let bit = 0; bit < 32; bit++) if (this.registers.get(PINCFG + bit) & PULLEN) pulled |= 1 << bit;
    return this.levels | (this.words[OUT >> 2] & pulled);
  }

  private configurePins(config: number): void {
    const { registers } = this;
    const pins = (config & 0xffff) << (config < 0 ? 16 : 0);
    for (let bit = 0; bit < 32; bit++) {
      if (!((pins >> bit) & 1)) continue;
      if (config & WRPINCFG) registers.set(PINCFG + bit, (config >> 16) & PINCFG_BITS, 1);
      if (config & WRPMUX) {
        const shift = (bit & 1) * 4;
        const otherPin = registers.get(PMUX + (bit >> 1)) & (0xf0 >> shift);
        registers.set(PMUX + (bit >> 1), otherPin | (((config >> 24) & 15) << shift), 1);
      }
    }
  }
}

/** The I/O pins. Not modelled: the multiplexer. A peripheral reaches its wires whatever PMUX says. */
export class Port implements Device {
  readonly state: object;
  readonly table: RegisterTable;
  private readonly a: PortGroup;
  private readonly b: PortGroup;

  constructor(memory: Pick<Memory, "allocate">) {
    this.a = new PortGroup(memory.allocate(REGISTER_BYTES));
    this.b = new PortGroup(memory.allocate(REGISTER_BYTES));
    this.state = { a: this.a.state, b: this.b.state };
    this.table = [...rowsOf(this.a.words, 0), ...rowsOf(this.b.words, GROUP_BYTES)];
  }

  /** Tells `listener` of each change of a pin's level. `restsHigh` is its level while it is not an output. */
  watch(pin: Pin, restsHigh: boolean, listener: (high: boolean) => void): void {
    (pin < 32 ? this.a : this.b).watch(pin & 31, restsHigh, listener);
  }

  /** Lets the listener to this pin end the run at once when it falls. */
  stopAtFall(pin: Pin): void {
    (pin < 32 ? this.a : this.b).stoppingPins |= 1 << (pin & 31);
  }

  altersExecution(offset: number, value: number, size: AccessSize): boolean {
    const written = cutTo(size, value);
    return offset < GROUP_BYTES
      ? this.a.lowersStoppingPin(offset, written, size)
      : this.b.lowersStoppingPin(offset - GROUP_BYTES, written, size);
  }

  /** Turns every pin into an input, as a reset does. */
  release(): void {
    this.a.drive(0, 0);
    this.b.drive(0, 0);
  }

  read(offset: number): number {
    return offset < GROUP_BYTES ? this.a.read(offset) : this.b.read(offset - GROUP_BYTES);
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset < GROUP_BYTES) this.a.write(offset, value, size);
    else this.b.write(offset - GROUP_BYTES, value, size);
  }
}
