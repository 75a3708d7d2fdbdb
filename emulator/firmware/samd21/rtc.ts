import type { Device, InterruptLine } from "../bus/bus.ts";
import type { EventQueue } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import { Counter, type CounterSetup } from "./counter.ts";
import type { PeripheralClock } from "./gclk.ts";
import {
  ENABLE,
  fromWord,
  type InterruptRegisters,
  interruptRows,
  merged,
  RegisterFile,
  SWRST,
} from "./register-file.ts";

const CTRL = 0x00;
const READREQ = 0x02;
const COUNT = 0x10;
const PER = 0x14;
const COMP = 0x18;
const MASK = 0x1c;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x06, intenset: 0x07, intflag: 0x08, size: 1 };
const REGISTERS: RegisterTable = [
  setting("CTRL", CTRL, 2),
  setting("READREQ", READREQ, 2),
  ...interruptRows(INTERRUPTS),
  setting("STATUS", 0x0a, 1),
  ["COUNT", COUNT, 4, Read.Live, Write.Acts],
  setting("PER", PER, 2),
  setting("COMP", COMP, 4),
  setting("MASK", MASK, 1),
];

const MODE_COUNT16 = 1;
const MODE_CLOCK = 2;
const MATCHCLR = 1 << 7;
const RREQ = 1 << 15;
const CMP0 = 1 << 0;
const CMP1 = 1 << 1;
const OVF = 1 << 7;
/** Outside the 8 bits of INTFLAG: the calendar's tick, which no program sees. */
const SECOND = 1 << 8;

/** How many of CLOCK's low bits the alarm compares, by MASK.SEL: seconds, then minutes too, and so on. */
const ALARM_BITS = [0, 6, 12, 17, 22, 26, 32, 32];

/**
 * The real-time counter, in its 32-bit, 16-bit and calendar modes. It starts from 0, never from the host's clock.
 * Not modelled: the 12-hour clock, frequency correction and events.
 */
export class Rtc implements Device {
  readonly table = REGISTERS;
  readonly state: object;
  private readonly registers: RegisterFile;
  private readonly counter: Counter;

  constructor(
    events: EventQueue,
    private readonly clock: PeripheralClock,
    line: InterruptLine,
  ) {
    this.registers = new RegisterFile(0x20, INTERRUPTS, line);
    this.counter = new Counter(events, this.registers, () => this.passSecond());
    this.state = { registers: this.registers.state, counter: this.counter.state };
    clock.watch(() => this.configure());
    this.configure();
  }

  read(offset: number): number {
    return this.isCount(offset) ? fromWord(offset, this.counter.count) : this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { registers, counter } = this;
    if (offset === CTRL && value & SWRST) {
      registers.reset();
      counter.count = 0;
    } else if (this.isCount(offset)) counter.count = merged(counter.count, offset, value, size) >>> 0;
    else registers.write(offset, offset === READREQ ? value & ~RREQ : value, size);
    this.configure();
  }

  private get mode(): number {
    return (this.registers.get(CTRL) >> 2) & 3;
  }

  /** In calendar mode the same register is CLOCK, which is stored like any other. */
  private isCount(offset: number): boolean {
    return (offset & ~3) === COUNT && this.mode !== MODE_CLOCK;
  }

  private configure(): void {
    const ctrl = this.registers.get(CTRL);
    const cyclesPerTick = ctrl & ENABLE ? (1 << ((ctrl >> 8) & 15)) * this.clock.periodCycles() : 0;
    this.counter.configure({ cyclesPerTick, down: false, oneShot: false, ...this.shape() });
  }

  private shape(): Pick<CounterSetup, "top" | "max" | "overflowFlag" | "matches" | "signalled"> {
    const { registers } = this;
    if (this.mode === MODE_CLOCK) return { top: 0, max: 0, overflowFlag: SECOND, matches: [], signalled: SECOND };
    if (this.mode === MODE_COUNT16) {
      const matches = [CMP0, CMP1].map((flag, n) => ({ flag, count: registers.get(COMP + 2 * n) & 0xffff }));
      return { top: registers.get(PER) & 0xffff, max: 0xffff, overflowFlag: OVF, matches, signalled: 0 };
    }
    const count = registers.get(COMP) >>> 0;
    const top = registers.get(CTRL) & MATCHCLR ? count : 0xffffffff;
    return { top, max: 0xffffffff, overflowFlag: OVF, matches: [{ flag: CMP0, count }], signalled: 0 };
  }

  private passSecond(): void {
    const { registers } = this;
    const clock = registers.get(COUNT);
    const bits = ALARM_BITS[registers.get(MASK) & 7];
    const matched = bits > 0 && (clock ^ registers.get(COMP)) << (32 - bits) === 0;
    if (matched) registers.raise(CMP0);
    registers.set(COUNT, matched && registers.get(CTRL) & MATCHCLR ? 0 : secondAfter(clock), 4);
  }
}

/** Counts CLOCK's fields on: seconds, minutes, hours, day, month and year. Year 0 is a leap year. */
function secondAfter(clock: number): number {
  const month = (clock >> 22) & 15;
  const february = (clock >>> 26) % 4 === 0 ? 29 : 28;
  const days = month === 2 ? february : 30 + ((month + (month >> 3)) & 1);
  const fields = [
    { shift: 0, bits: 6, first: 0, last: 59 },
    { shift: 6, bits: 6, first: 0, last: 59 },
    { shift: 12, bits: 5, first: 0, last: 23 },
    { shift: 17, bits: 5, first: 1, last: days },
    { shift: 22, bits: 4, first: 1, last: 12 },
  ];
  let next = clock;
  for (const { shift, bits, first, last } of fields) {
    const value = (next >> shift) & ((1 << bits) - 1);
    if (value < last) return next + (1 << shift);
    next += (first - value) << shift;
  }
  return (next + (1 << 26)) | 0;
}
