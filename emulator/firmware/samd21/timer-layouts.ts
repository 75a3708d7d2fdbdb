import type { InterruptRegisters, RegisterFile } from "./register-file.ts";

/** An overflow or a match: its bit in INTFLAG, its bit in EVCTRL, and its event's number after the overflow's. */
interface OutputLayout {
  readonly flag: number;
  readonly eventEnable: number;
  readonly eventOffset: number;
}

/** How a timer counts, as its registers say. A dual-slope period passes each count twice. */
interface TimerShape {
  top: number;
  max: number;
  slopes: number;
  compares: number[];
}

/** What differs between a TC and a TCC. Plain numbers are the offsets of registers. */
export interface TimerLayout {
  readonly bytes: number;
  readonly interrupts: InterruptRegisters;
  readonly evctrl: number;
  readonly status: number;
  readonly stopBit: number;
  readonly count: number;
  readonly per: number;
  readonly perResetValue: number;
  /** The position of CMD in CTRLBSET. */
  readonly commandShift: number;
  readonly overflow: OutputLayout;
  readonly matches: readonly OutputLayout[];
  shape(registers: RegisterFile): TimerShape;
  /** The register that a write to this one ends up in. */
  unbuffered(offset: number): number;
}

const OVERFLOW: OutputLayout = { flag: 1, eventEnable: 1 << 8, eventOffset: 0 };

const TC_CTRLA = 0x00;
const TC_PER = 0x14;
const TC_CC = 0x18;
/** Bytes in COUNT and in each CC, by CTRLA.MODE. */
const TC_WIDTHS = [2, 1, 4, 4];
/** Set in both MFRQ and MPWM, where CC0 is the top. */
const TC_WAVEGEN_MATCH = 1 << 5;

export const TC_LAYOUT: TimerLayout = {
  bytes: 0x20,
  interrupts: { intenclr: 0x0c, intenset: 0x0d, intflag: 0x0e, size: 1 },
  evctrl: 0x0a,
  status: 0x0f,
  stopBit: 1 << 3,
  count: 0x10,
  per: TC_PER,
  perResetValue: 0xff,
  commandShift: 6,
  overflow: OVERFLOW,
  matches: [0, 1].map((n) => ({ flag: 1 << (4 + n), eventEnable: 1 << (12 + n), eventOffset: 1 + n })),
  shape(registers) {
    const ctrla = registers.get(TC_CTRLA);
    const width = TC_WIDTHS[(ctrla >> 2) & 3];
    const max = -1 >>> (32 - 8 * width);
    const compares = [0, 1].map((n) => (registers.get(TC_CC + n * width) & max) >>> 0);
    const period = width === 1 ? registers.get(TC_PER) & max : max;
    return { top: ctrla & TC_WAVEGEN_MATCH ? compares[0] : period, max, slopes: 1, compares };
  },
  unbuffered: (offset) => offset,
};

const TCC_WAVE = 0x3c;
const TCC_PER = 0x40;
const TCC_CC = 0x44;
const TCC_PATTB = 0x64;
const TCC_BUFFER_DISTANCE = 0x2c;
const TCC_WAVEGEN_MFRQ = 1;
const TCC_WAVEGEN_DUAL_SLOPE = 1 << 2;

export function tccLayout(bits: number, channels: number): TimerLayout {
  const max = (1 << bits) - 1;
  const numbers = Array.from({ length: channels }, (_, n) => n);
  return {
    bytes: 0x54,
    interrupts: { intenclr: 0x24, intenset: 0x28, intflag: 0x2c, size: 4 },
    evctrl: 0x20,
    status: 0x30,
    stopBit: 1 << 0,
    count: 0x34,
    per: TCC_PER,
    perResetValue: max,
    commandShift: 5,
    overflow: OVERFLOW,
    matches: numbers.map((n) => ({ flag: 1 << (16 + n), eventEnable: 1 << (24 + n), eventOffset: 3 + n })),
    shape(registers) {
      const wavegen = registers.get(TCC_WAVE) & 7;
      const compares = numbers.map((n) => registers.get(TCC_CC + 4 * n) & max);
      const top = wavegen === TCC_WAVEGEN_MFRQ ? compares[0] : registers.get(TCC_PER) & max;
      return { top, max, slopes: wavegen & TCC_WAVEGEN_DUAL_SLOPE ? 2 : 1, compares };
    },
    unbuffered: (offset) => (offset >= TCC_PATTB ? offset - TCC_BUFFER_DISTANCE : offset),
  };
}
