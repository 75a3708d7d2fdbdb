import type { Device } from "../../bus/bus.ts";
import type { AccessSize } from "../../bus/memory.ts";
import { Read, type RegisterTable, setting, Write } from "../../bus/registers.ts";
import type { Countdown } from "./countdown.ts";
import type { Exceptions } from "./exceptions.ts";
import { FIRST_IRQ_BIT, FIRST_IRQ_NUMBER, NMI, type Nvic, numberOf, PENDSV, SYSTICK } from "./nvic.ts";
import type { SysTick } from "./systick.ts";

export const SYSTEM_CONTROL_BASE: number = 0xe000e000;
export const SYSTEM_CONTROL_BYTES: number = 0x1000;

const SYST = 0x010;
const SYST_END = 0x020;
const ISER = 0x100;
const ICER = 0x180;
const ISPR = 0x200;
const ICPR = 0x280;
const IPR = 0x400;
const IPR_END = 0x420;
const CPUID = 0xd00;
const ICSR = 0xd04;
const VTOR = 0xd08;
const AIRCR = 0xd0c;
const SCR = 0xd10;
const CCR = 0xd14;
const SHPR2 = 0xd1c;
const SHPR_END = 0xd24;

/** Taking an exception changes those that show what is pending or active, so they are not steady. */
const REGISTERS: RegisterTable = [
  ["SYST_CSR", SYST, 4, Read.Acts, Write.Idempotent],
  setting("SYST_RVR", SYST + 4, 4),
  ["SYST_CVR", SYST + 8, 4, Read.Live, Write.Idempotent],
  setting("ISER", ISER, 4),
  setting("ICER", ICER, 4),
  ["ISPR", ISPR, 4, Read.Live, Write.Acts],
  ["ICPR", ICPR, 4, Read.Live, Write.Acts],
  setting("CPUID", CPUID, 4),
  ["ICSR", ICSR, 4, Read.Live, Write.Acts],
  setting("VTOR", VTOR, 4),
  ["AIRCR", AIRCR, 4, Read.Steady, Write.Acts],
  setting("SCR", SCR, 4),
  setting("SHPR", SHPR2, SHPR_END - SHPR2),
];

const CORTEX_M0_PLUS_R0P1 = 0x410cc601;
const ICSR_ISRPENDING = 1 << 22;
const ICSR_PENDSTCLR = 1 << 25;
const ICSR_PENDSTSET = 1 << 26;
const ICSR_PENDSVCLR = 1 << 27;
const ICSR_PENDSVSET = 1 << 28;
const ICSR_NMIPENDSET = 1 << 31;
const AIRCR_VECTKEY = 0x05fa;
const AIRCR_VECTKEYSTAT = 0xfa050000 | 0;
const AIRCR_SYSRESETREQ = 1 << 2;
const SCR_SLEEPONEXIT = 1 << 1;
const CCR_STKALIGN_AND_UNALIGN_TRP = 0x208;

/**
 * The registers of SysTick, the NVIC and the system control block (ARMv6-M manual, B3.2 to B3.4). Priorities are
 * bytes; elsewhere a narrow write counts as one of the whole word.
 * Not modelled: debug, and deep sleep, which acts as sleep.
 */
export class SystemControl implements Device {
  readonly table: RegisterTable;

  constructor(
    private readonly nvic: Nvic,
    private readonly exceptions: Exceptions,
    private readonly countdown: Countdown,
    private readonly sysTick: SysTick,
    private readonly requestReset: () => void,
  ) {
    const priorities = nvic.state.priorities.subarray(FIRST_IRQ_NUMBER / 4);
    this.table = [
      ...REGISTERS,
      ...Array.from(priorities, (_, word) => setting(`IPR${word}`, IPR + 4 * word, 4, priorities.subarray(word))),
    ];
  }

  read(offset: number): number {
    const first = rankedAt(offset);
    const word = first === undefined ? this.readWord(offset & ~3) : this.nvic.state.priorities[first >> 2];
    return word >> (8 * (offset & 3));
  }

  write(offset: number, value: number, size: AccessSize): void {
    // The Arduino core enables a serial port's interrupt again for each transfer.
    if (offset === ISER && ((value << FIRST_IRQ_BIT) & ~this.nvic.state.enabled) === 0) return;
    this.countdown.invalidate();
    const first = rankedAt(offset);
    if (first === undefined) this.writeWord(offset & ~3, value << (8 * (offset & 3)));
    else this.writePriorities(first, value, size);
  }

  private readWord(offset: number): number {
    if (offset >= SYST && offset < SYST_END) return this.sysTick.read(offset - SYST);
    switch (offset) {
      case ICSR:
        return this.readIcsr();
      case ISER:
      case ICER:
        return this.nvic.state.enabled >>> FIRST_IRQ_BIT;
      case ISPR:
      case ICPR:
        return this.nvic.state.pending >>> FIRST_IRQ_BIT;
      case CPUID:
        return CORTEX_M0_PLUS_R0P1;
      case VTOR:
        return this.exceptions.state.vectorTable;
      case AIRCR:
        return AIRCR_VECTKEYSTAT;
      case SCR:
        return this.exceptions.state.sleepOnExit ? SCR_SLEEPONEXIT : 0;
      case CCR:
        return CCR_STKALIGN_AND_UNALIGN_TRP;
      default:
        return 0;
    }
  }

  private writeWord(offset: number, value: number): void {
    const { nvic, exceptions } = this;
    const interrupts = value << FIRST_IRQ_BIT;
    if (offset >= SYST && offset < SYST_END) this.sysTick.write(offset - SYST, value);
    else if (offset === ISER) nvic.state.enabled |= interrupts;
    else if (offset === ICER) nvic.state.enabled &= ~interrupts;
    else if (offset === ISPR) nvic.setPending(interrupts);
    else if (offset === ICPR) nvic.clearPending(interrupts);
    else if (offset === ICSR) this.writeIcsr(value);
    else if (offset === VTOR) exceptions.state.vectorTable = value & ~0x7f;
    else if (offset === SCR) exceptions.state.sleepOnExit = (value & SCR_SLEEPONEXIT) !== 0;
    else if (offset === AIRCR && value >>> 16 === AIRCR_VECTKEY && value & AIRCR_SYSRESETREQ) this.requestReset();
  }

  private writePriorities(first: number, bytes: number, count: number): void {
    for (let byte = 0; byte < count; byte++) this.nvic.setPriority(first + byte, bytes >> (8 * byte));
  }

  private readIcsr(): number {
    const { pending, enabled } = this.nvic.state;
    const next = this.nvic.mostUrgent(pending & enabled);
    return (
      this.exceptions.number |
      (next ? numberOf(next) << 12 : 0) |
      (pending >>> FIRST_IRQ_BIT ? ICSR_ISRPENDING : 0) |
      (pending & SYSTICK ? ICSR_PENDSTSET : 0) |
      (pending & PENDSV ? ICSR_PENDSVSET : 0) |
      (pending & NMI ? ICSR_NMIPENDSET : 0)
    );
  }

  private writeIcsr(value: number): void {
    this.nvic.clearPending((value & ICSR_PENDSTCLR ? SYSTICK : 0) | (value & ICSR_PENDSVCLR ? PENDSV : 0));
    this.nvic.setPending(
      (value & ICSR_PENDSTSET ? SYSTICK : 0) |
        (value & ICSR_PENDSVSET ? PENDSV : 0) |
        (value & ICSR_NMIPENDSET ? NMI : 0),
    );
  }
}

/** The number of the exception whose priority is the byte at this offset, if it is such a byte. */
function rankedAt(offset: number): number | undefined {
  if (offset >= IPR && offset < IPR_END) return FIRST_IRQ_NUMBER + offset - IPR;
  return offset >= SHPR2 && offset < SHPR_END ? 8 + offset - SHPR2 : undefined;
}
