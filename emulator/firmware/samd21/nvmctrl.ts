import type { Device, InterruptLine } from "../bus/bus.ts";
import { type AccessSize, BOOTLOADER_BYTES, FLASH_BYTES, type Memory } from "../bus/memory.ts";
import { command, type RegisterTable, setting } from "../bus/registers.ts";
import { fromWord, type InterruptRegisters, interruptRows, RegisterFile } from "./register-file.ts";

const CTRLA = 0x00;
const CTRLB = 0x04;
const PARAM = 0x08;
const INTFLAG = 0x14;
const STATUS = 0x18;
const ADDR = 0x1c;
const LOCK = 0x20;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x0c, intenset: 0x10, intflag: INTFLAG, size: 1 };
const REGISTERS: RegisterTable = [
  command("CTRLA", CTRLA, 2),
  setting("CTRLB", CTRLB, 4),
  setting("PARAM", PARAM, 4),
  ...interruptRows(INTERRUPTS),
  setting("STATUS", STATUS, 2),
  setting("ADDR", ADDR, 4),
  setting("LOCK", LOCK, 2),
];

const KEY = 0xa5;
const ERASE_ROW = 0x02;
const WRITE_PAGE = 0x04;
const CLEAR_PAGE_BUFFER = 0x44;
const MANW = 1 << 7;
const READMODE_LOW_POWER = 1;
const READMODE_DETERMINISTIC = 2;
const CACHEDIS = 1 << 18;
const READY = 1 << 0;
const ERROR = 1 << 1;
const PROGE = 1 << 2;
const LOCKE = 1 << 3;

const PAGE_BYTES = 64;
const ROW_BYTES = 256;
/** PARAM.PSZ, for a page of `PAGE_BYTES`. The number of pages lies below it. */
const PSZ_64 = 3 << 16;

/**
 * The flash controller. Writes to flash addresses fill its page buffer, and commands erase rows and program pages.
 * Not modelled: the milliseconds that those take, region locks, and writing the user row.
 */
export class Nvmctrl implements Device {
  readonly table = REGISTERS;
  readonly state: { readonly registers: object; readonly pageBuffer: Uint8Array };
  /** Goes on the bus at the flash's own addresses. */
  readonly pageBuffer: Device = {
    table: [],
    altersExecution: () => true,
    read: () => 0,
    write: (address, value, size) => this.load(address, value, size),
  };
  private readonly registers: RegisterFile;

  constructor(
    private readonly memory: Memory,
    line: InterruptLine,
    private readonly onTimingChange: () => void,
  ) {
    this.registers = new RegisterFile(0x24, INTERRUPTS, line);
    this.registers.set(CTRLB, MANW, 4);
    this.registers.set(LOCK, 0xffff, 2);
    this.registers.raise(READY);
    this.state = { registers: this.registers.state, pageBuffer: new Uint8Array(PAGE_BYTES).fill(0xff) };
  }

  /** What a read waits if it misses the cache. Low-power mode adds a cycle (datasheet, NVMCTRL, CTRLB.READMODE). */
  get waitCycles(): number {
    return ((this.registers.get(CTRLB) >> 1) & 15) + (this.readMode === READMODE_LOW_POWER ? 1 : 0);
  }

  /** In deterministic mode a hit takes as long as a miss. */
  get isCached(): boolean {
    return this.readMode !== READMODE_DETERMINISTIC && !(this.registers.get(CTRLB) & CACHEDIS);
  }

  altersExecution(): boolean {
    return true;
  }

  /** Erases whole rows, from the one that holds `start` up to `end`. */
  erase(start: number, end: number): void {
    const first = start & -ROW_BYTES;
    if (this.mayChange(first, end)) this.memory.programFlash(first, new Uint8Array(end - first).fill(0xff));
  }

  /** Programming only turns ones into zeros. */
  program(address: number, bytes: Uint8Array): void {
    if (!this.mayChange(address, address + bytes.length)) return;
    const { flash } = this.memory;
    this.memory.programFlash(
      address,
      bytes.map((byte, index) => byte & flash[address + index]),
    );
  }

  read(offset: number): number {
    if ((offset & ~3) === PARAM) return fromWord(offset, PSZ_64 | (FLASH_BYTES / PAGE_BYTES));
    return this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { registers } = this;
    if (offset === CTRLA) this.execute(value & 0x7f, (value >> 8) & 0xff);
    else if (offset === STATUS) registers.set(STATUS, registers.get(STATUS) & ~value, 4);
    else registers.write(offset, offset === INTFLAG ? value & ~READY : value, size);
    if ((offset & ~3) === CTRLB) this.onTimingChange();
  }

  private get readMode(): number {
    return (this.registers.get(CTRLB) >> 16) & 3;
  }

  private execute(cmd: number, key: number): void {
    const address = (this.registers.get(ADDR) & 0x3fffff) * 2;
    if (key !== KEY) this.fail(PROGE);
    else if (cmd === ERASE_ROW) this.erase(address, (address & -ROW_BYTES) + ROW_BYTES);
    else if (cmd === WRITE_PAGE) this.writePage(address);
    else if (cmd === CLEAR_PAGE_BUFFER) this.state.pageBuffer.fill(0xff);
  }

  private load(address: number, value: number, size: AccessSize): void {
    for (let i = 0; i < size; i++) this.state.pageBuffer[(address + i) % PAGE_BYTES] = value >> (8 * i);
    this.registers.set(ADDR, address >> 1, 4);
    if ((address + size) % PAGE_BYTES === 0 && !(this.registers.get(CTRLB) & MANW)) this.writePage(address);
  }

  private writePage(address: number): void {
    this.program(address & -PAGE_BYTES, this.state.pageBuffer);
    this.state.pageBuffer.fill(0xff);
  }

  private mayChange(start: number, end: number): boolean {
    const allowed = start >= BOOTLOADER_BYTES && start <= end && end <= FLASH_BYTES;
    if (!allowed) this.fail(LOCKE);
    return allowed;
  }

  private fail(statusBit: number): void {
    this.registers.set(STATUS, this.registers.get(STATUS) | statusBit, 4);
    this.registers.raise(ERROR);
  }
}
