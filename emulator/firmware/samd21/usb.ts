import { CYCLES_PER_MS } from "../../board/clock.ts";
import type { Bus, Device, InterruptLine } from "../bus/bus.ts";
import type { Alarm, EventQueue } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, Read, type RegisterTable, Write } from "../bus/registers.ts";
import { ENABLE, fromWord, type InterruptRegisters, RegisterFile, SWRST } from "./register-file.ts";

const CTRLA = 0x00;
const SYNCBUSY = 0x02;
const CTRLB = 0x08;
const FNUM = 0x10;
const INTFLAG = 0x1c;
const EPINTSMRY = 0x20;
const DESCADD = 0x24;
const ENDPOINTS = 0x100;
const ENDPOINT_BYTES = 0x20;

const INTERRUPTS: InterruptRegisters = { intenclr: 0x14, intenset: 0x18, intflag: INTFLAG, size: 2 };
/** Any write has the host look at the device again. */
const REGISTERS: RegisterTable = [
  command("CTRLA", CTRLA, 1),
  ["SYNCBUSY", SYNCBUSY, 1, Read.Acts, Write.Acts],
  command("CTRLB", CTRLB, 2),
  ["FNUM", FNUM, 2, Read.Live, Write.Acts],
  command("INTFLAG", INTFLAG, 2),
  command("EPINTSMRY", EPINTSMRY, 2),
  command("DESCADD", DESCADD, 4),
  command("ENDPOINTS", ENDPOINTS, 0x100),
];

/** An endpoint's registers. */
const EPCFG = 0;
const EPSTATUSCLR = 4;
const EPSTATUSSET = 5;
const EPSTATUS = 6;
const EPINTERRUPTS: InterruptRegisters = { intflag: 7, intenclr: 8, intenset: 9, size: 1 };

const DETACH = 1 << 0;
const EORST = 1 << 3;
const STALLRQ0 = 1 << 4;
const STALLRQ1 = 1 << 5;
const BK0RDY = 1 << 6;
const BK1RDY = 1 << 7;
const TRCPT0 = 1 << 0;
const TRCPT1 = 1 << 1;
const RXSTP = 1 << 4;

/** A bank's descriptor in RAM. Bank 0 receives and bank 1 sends. */
const BANK_BYTES = 16;
const PCKSIZE = 4;
const BYTE_COUNT = 0x3fff;
const PACKET_BYTES = 64;

export const ENDPOINT_COUNT: number = 8;
/** A microsecond: far quicker than a real host, so that the port is open before a game prints or allocates. */
const HOST_LATENCY_CYCLES = 48;

/** The far end of the cable. */
export interface UsbHost {
  /** The device has attached. Says whether the host resets it. */
  onAttach(): boolean;
  /** Does what the device's state allows at this cycle. Gives the cycle at which to be called even without a write. */
  poll(device: Usb, cycle: number): number;
}

/**
 * The USB controller in device mode. The host is called shortly after each write, and moves whole transfers.
 * Not modelled: addresses, start-of-frame interrupts, suspending, errors, dual banks and host mode.
 */
export class Usb implements Device {
  readonly table = REGISTERS;
  readonly state: { readonly registers: object; readonly endpoints: object[]; hostKnows: boolean; resetting: boolean };
  private readonly registers: RegisterFile;
  private readonly endpoints: RegisterFile[];
  private readonly alarm: Alarm;

  constructor(
    private readonly bus: Bus,
    private readonly events: EventQueue,
    line: InterruptLine,
    private readonly host: UsbHost,
  ) {
    const anyLine = { set: () => line.set(isInterrupting(this.registers) || this.endpointSummary() !== 0) };
    this.registers = new RegisterFile(0x2c, INTERRUPTS, anyLine);
    this.registers.set(CTRLB, DETACH, 2);
    this.endpoints = Array.from({ length: ENDPOINT_COUNT }, () => new RegisterFile(8, EPINTERRUPTS, anyLine));
    this.alarm = events.createAlarm(() => this.callHost());
    this.state = {
      registers: this.registers.state,
      endpoints: this.endpoints.map(({ state }) => state),
      hostKnows: false,
      resetting: false,
    };
  }

  read(offset: number): number {
    if (offset >= ENDPOINTS) return this.endpointAt(offset).read(offset % ENDPOINT_BYTES);
    if (offset === SYNCBUSY) return this.readSyncbusy();
    if ((offset & ~1) === FNUM) return fromWord(offset, (Math.floor(this.events.now / CYCLES_PER_MS) & 0x7ff) << 3);
    return offset === EPINTSMRY ? this.endpointSummary() : this.registers.read(offset);
  }

  write(offset: number, value: number, size: AccessSize): void {
    if (offset >= ENDPOINTS) writeEndpoint(this.endpointAt(offset), offset % ENDPOINT_BYTES, value, size);
    else if (offset === CTRLA && value & SWRST) this.reset();
    else this.registers.write(offset, value, size);
    if (!this.attached) {
      this.state.hostKnows = false;
      this.alarm.cancel();
    } else this.alarm.set(Math.min(this.alarm.due, this.events.now + HOST_LATENCY_CYCLES));
  }

  /** Offers endpoint 0 a SETUP packet, and says whether the device was done with the last and listening. */
  sendSetup(packet: number[]): boolean {
    const [control] = this.endpoints;
    if (this.registers.state.flags & EORST || !(control.state.enabled & RXSTP) || isInterrupting(control)) return false;
    if (this.bufferAddress(0, 0) === 0) return false;
    changeStatus(control, STALLRQ0 | STALLRQ1 | BK1RDY, 0);
    this.fillBank(0, packet, RXSTP);
    return true;
  }

  /** Offers endpoint 0 the empty packet that ends a control read, and says whether it had room. */
  sendStatus(): boolean {
    if (this.endpoints[0].get(EPSTATUS) & BK0RDY) return false;
    this.fillBank(0, [], TRCPT0);
    return true;
  }

  /** Offers an OUT endpoint these bytes, and says how many it had room for. */
  send(number: number, bytes: Uint8Array): number {
    if (this.endpoints[number].get(EPSTATUS) & BK0RDY) return 0;
    const multiPacketSize = (this.bus.read(this.bankAddress(number, 0) + PCKSIZE, 4) >> 14) & BYTE_COUNT;
    const taken = bytes.subarray(0, Math.max(multiPacketSize, PACKET_BYTES));
    this.fillBank(number, [...taken], TRCPT0);
    return taken.length;
  }

  /** How high in RAM the driver has put its table and its buffers. */
  get highestAddress(): number {
    const buffers = this.endpoints.map((endpoint, n) => (endpoint.get(EPCFG) & 7 ? this.bufferAddress(n, 0) : 0));
    return Math.max(this.registers.get(DESCADD), ...buffers);
  }

  /** Whether endpoint 0 answers the present request with a stall. */
  get refusesRequest(): boolean {
    return (this.endpoints[0].get(EPSTATUS) & STALLRQ1) !== 0;
  }

  /** Takes what an IN endpoint has ready, if anything. */
  receive(number: number): number[] | undefined {
    const endpoint = this.endpoints[number];
    if (!(endpoint.get(EPSTATUS) & BK1RDY)) return undefined;
    const buffer = this.bufferAddress(number, 1);
    const length = this.bus.read(this.bankAddress(number, 1) + PCKSIZE, 4) & BYTE_COUNT;
    changeStatus(endpoint, BK1RDY, 0);
    endpoint.raise(TRCPT1);
    return Array.from({ length }, (_, index) => this.bus.read(buffer + index, 1));
  }

  private get attached(): boolean {
    return (this.registers.get(CTRLA) & ENABLE) !== 0 && !(this.registers.get(CTRLB) & DETACH);
  }

  /** A reset shows as under way once, since some drivers wait to see it begin. */
  private readSyncbusy(): number {
    const { resetting } = this.state;
    this.state.resetting = false;
    return resetting ? SWRST : 0;
  }

  private endpointAt(offset: number): RegisterFile {
    return this.endpoints[Math.floor((offset - ENDPOINTS) / ENDPOINT_BYTES) % ENDPOINT_COUNT];
  }

  private endpointSummary(): number {
    return this.endpoints.reduce((bits, endpoint, n) => (isInterrupting(endpoint) ? bits | (1 << n) : bits), 0);
  }

  private bankAddress(endpoint: number, bank: number): number {
    return this.registers.get(DESCADD) + (endpoint * 2 + bank) * BANK_BYTES;
  }

  private bufferAddress(endpoint: number, bank: number): number {
    return this.bus.read(this.bankAddress(endpoint, bank), 4);
  }

  private fillBank(number: number, bytes: number[], flag: number): void {
    const { bus } = this;
    const bank = this.bankAddress(number, 0);
    const buffer = this.bufferAddress(number, 0);
    for (const [index, byte] of bytes.entries()) bus.write(buffer + index, byte, 1);
    bus.write(bank + PCKSIZE, (bus.read(bank + PCKSIZE, 4) & ~BYTE_COUNT) | bytes.length, 4);
    changeStatus(this.endpoints[number], 0, BK0RDY);
    this.endpoints[number].raise(flag);
  }

  private reset(): void {
    for (const registers of [this.registers, ...this.endpoints]) registers.reset();
    this.registers.set(CTRLB, DETACH, 2);
    this.state.resetting = true;
  }

  private callHost(): void {
    if (this.state.hostKnows) {
      this.alarm.set(this.host.poll(this, this.events.now));
      return;
    }
    this.state.hostKnows = true;
    if (!this.host.onAttach()) return;
    for (const endpoint of this.endpoints.slice(1)) endpoint.set(EPCFG, 0, 1);
    this.registers.raise(EORST);
  }
}

function isInterrupting({ state }: RegisterFile): boolean {
  return (state.flags & state.enabled) !== 0;
}

function changeStatus(endpoint: RegisterFile, cleared: number, set: number): void {
  endpoint.set(EPSTATUS, ((endpoint.get(EPSTATUS) & ~cleared) | set) & 0xff, 1);
}

function writeEndpoint(endpoint: RegisterFile, offset: number, value: number, size: AccessSize): void {
  if (offset === EPSTATUSCLR) changeStatus(endpoint, value, 0);
  else if (offset === EPSTATUSSET) changeStatus(endpoint, 0, value);
  else if (offset !== EPSTATUS) endpoint.write(offset, value, size);
}
