import { cutTo, type Device, type InterruptLine } from "../bus/bus.ts";
import type { AccessSize, Memory } from "../bus/memory.ts";
import { command, Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import type { PeripheralClock } from "./gclk.ts";
import { ENABLE, RegisterFile, SWRST } from "./register-file.ts";
import { DRE, type SerialLine, Shifter, type ShifterWiring, TXC } from "./shifter.ts";

const CTRLA = 0x00;
const CTRLB = 0x04;
const BAUD = 0x0c;
const INTFLAG = 0x18;
const STATUS = 0x1a;
const SYNCBUSY = 0x1c;
const ADDR = 0x24;
export const SERCOM_DATA: number = 0x28;

/** Bytes cross the wire when somebody looks, so the flags move with time. The plain registers are added to these. */
const REGISTERS: RegisterTable = [
  command("CTRLB", CTRLB, 4),
  setting("BAUD", BAUD, 2),
  ["INTFLAG", INTFLAG, 1, Read.Live, Write.Acts],
  ["STATUS", STATUS, 2, Read.Live, Write.Acts],
  ["ADDR", ADDR, 4, Read.Live, Write.Acts],
  ["DATA", SERCOM_DATA, 2, Read.Acts, Write.Acts],
];

const MODE_UNSET = 0;
const MODE_USART = 1;
const MODE_SPI_MASTER = 3;
const MODE_I2C_MASTER = 5;

const RXEN = 1 << 17;
const BUFOVF = 1 << 2;
/** A start bit, eight data bits and a stop bit. */
const USART_FRAME_BITS = 10;
const USART_OVERSAMPLING = [16, 8, 3, 3];

const I2C_MB = 1 << 0;
const I2C_RXNACK = 1 << 2;
const I2C_IDLE = 1 << 4;
const I2C_OWNER = 2 << 4;
const I2C_CMD_STOP = 3 << 16;

export interface SercomWiring extends ShifterWiring {
  readonly memory: Pick<Memory, "allocate">;
  readonly clock: PeripheralClock;
  readonly line: InterruptLine;
  /** What is on its SPI bus. Without anything, every byte reads 0xFF. */
  readonly spi?: SerialLine;
  onUsartByte(byte: number): void;
}

/**
 * A serial port: an SPI master, a USART that only sends, or an I²C master whose every address goes unanswered.
 * Until it is given a mode it is the master of its SPI bus or, without one, a USART that takes no time.
 * Not modelled: slave modes, 9-bit characters, parity, bit order and clock polarity, and the time that I²C takes.
 */
export class Sercom implements Device {
  readonly state: object;
  readonly table: RegisterTable;
  private readonly registers: RegisterFile;
  private readonly shifter: Shifter;

  constructor(private readonly wiring: SercomWiring) {
    const words = wiring.memory.allocate(SERCOM_DATA);
    this.table = [
      setting("CTRLA", CTRLA, 4, words),
      setting("SYNCBUSY", SYNCBUSY, 4, words.subarray(SYNCBUSY >> 2)),
      ...REGISTERS,
    ];
    this.registers = new RegisterFile(
      words,
      { intenclr: 0x14, intenset: 0x16, intflag: INTFLAG, size: 1 },
      wiring.line,
    );
    this.shifter = new Shifter(wiring, this.registers, {
      exchange: (sent, received, start, end) => this.exchange(sent, received, start, end),
      onBlockEnding: (bytes, startCycle, endCycle) => wiring.spi?.onBlockEnding?.(bytes, startCycle, endCycle),
    });
    this.state = { registers: this.registers.state, shifter: this.shifter.state };
  }

  /** Delivers the bytes that have crossed the wire by now. */
  catchUp(): void {
    this.shifter.catchUp();
  }

  read(offset: number): number {
    const { registers, shifter } = this;
    if (offset < INTFLAG || (offset & ~3) === SYNCBUSY) return registers.read(offset);
    shifter.catchUp();
    if (offset === INTFLAG) return this.mode === MODE_UNSET ? DRE | TXC : registers.state.flags;
    if (offset === SERCOM_DATA) return shifter.receive();
    if (offset === STATUS && this.mode !== MODE_I2C_MASTER) return shifter.state.overflowed ? BUFOVF : 0;
    return registers.get(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    const { registers, shifter } = this;
    if ((offset & ~3) === SYNCBUSY || (offset < CTRLB && value === cutTo(size, registers.get(offset)))) return;
    shifter.catchUp();
    if (offset < CTRLB) this.writeCtrla(offset, value, size);
    else if (this.mode === MODE_I2C_MASTER) this.writeI2c(offset, value, size);
    else if (offset === SERCOM_DATA && this.mode === MODE_UNSET) this.wiring.onUsartByte(value & 0xff);
    else if (offset === SERCOM_DATA) shifter.send(value);
    else if (offset === STATUS) shifter.state.overflowed = shifter.state.overflowed && !(value & BUFOVF);
    else if (!this.enabled) registers.write(offset, value, size);
    else if ((offset & ~3) !== BAUD) {
      registers.write(offset, value, size);
      this.updateReceiver();
      shifter.settle();
    }
  }

  private get mode(): number {
    const mode = (this.registers.get(CTRLA) >> 2) & 7;
    return mode === MODE_UNSET && this.wiring.spi ? MODE_SPI_MASTER : mode;
  }

  private get enabled(): boolean {
    return (this.registers.get(CTRLA) & ENABLE) !== 0;
  }

  private writeCtrla(offset: number, value: number, size: AccessSize): void {
    const wasEnabled = this.enabled;
    if (offset === CTRLA && value & SWRST) this.registers.reset();
    else this.registers.set(offset, value, size);
    if (this.enabled === wasEnabled) return;
    this.updateReceiver();
    if (wasEnabled) this.shifter.stop();
    else if (this.mode === MODE_I2C_MASTER) this.registers.set(STATUS, I2C_IDLE, 2);
    else this.shifter.start(Math.round(this.clocksPerByte() * this.wiring.clock.periodCycles()));
  }

  private updateReceiver(): void {
    this.shifter.state.receiving = this.mode === MODE_SPI_MASTER && (this.registers.get(CTRLB) & RXEN) !== 0;
  }

  /** By the baud rate equations of datasheet 25.6.2.3; 0 in a mode that waits for a master. */
  private clocksPerByte(): number {
    const baud = this.registers.get(BAUD) & 0xffff;
    if (this.mode === MODE_SPI_MASTER) return 16 * ((baud & 0xff) + 1);
    if (this.mode !== MODE_USART) return 0;
    const sampr = (this.registers.get(CTRLA) >> 13) & 7;
    const division = sampr & 1 ? Math.max((baud & 0x1fff) + (baud >> 13) / 8, 1) : 0x10000 / (0x10000 - baud);
    return USART_FRAME_BITS * USART_OVERSAMPLING[sampr >> 1] * division;
  }

  private exchange(sent: Uint8Array, received: Uint8Array, start: number, end: number): boolean {
    const { wiring } = this;
    if (this.mode !== MODE_USART) return wiring.spi?.exchange(sent, received, start, end) ?? false;
    for (let i = start; i < end; i++) wiring.onUsartByte(sent[i]);
    return false;
  }

  private writeI2c(offset: number, value: number, size: AccessSize): void {
    const { registers } = this;
    if (offset === ADDR || offset === SERCOM_DATA) {
      registers.set(STATUS, I2C_OWNER | I2C_RXNACK, 2);
      registers.raise(I2C_MB);
    } else if (offset !== STATUS) registers.write(offset, value, size);
    if ((registers.get(CTRLB) & I2C_CMD_STOP) === I2C_CMD_STOP) {
      registers.set(CTRLB, registers.get(CTRLB) & ~I2C_CMD_STOP, 4);
      registers.set(STATUS, I2C_IDLE | I2C_RXNACK, 2);
      registers.setFlags(I2C_MB, 0);
    }
  }
}
