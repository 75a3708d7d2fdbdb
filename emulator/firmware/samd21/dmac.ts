import { lowestBit } from "../bus/bits.ts";
import type { Bus, Device, InterruptLine } from "../bus/bus.ts";
import { type Alarm, type EventQueue, NEVER } from "../bus/event-queue.ts";
import type { AccessSize } from "../bus/memory.ts";
import { command, Read, type RegisterTable, setting, Write } from "../bus/registers.ts";
import { DESCRIPTOR_BYTES, DmaChannel, TRIGACT_BEAT, TRIGACT_TRANSACTION } from "./dma-channel.ts";
import { ENABLE, fromWord, inWord, merged, RegisterFile, SWRST } from "./register-file.ts";

const CTRL = 0x00;
const SWTRIGCTRL = 0x10;
const INTPEND = 0x20;
const INTSTATUS = 0x24;
const BUSYCH = 0x28;
const PENDCH = 0x2c;
const ACTIVE = 0x30;
const BASEADDR = 0x34;
const WRBADDR = 0x38;
const CHID = 0x3f;
const CHCTRLA = 0x40;
const CHCTRLB = 0x44;
const CHINTENCLR = 0x4c;
const CHINTENSET = 0x4d;
const CHINTFLAG = 0x4e;
const REGISTER_BYTES = 0x50;

/** The plain registers are added to these. */
const REGISTERS: RegisterTable = [
  command("CTRL", CTRL, 2),
  command("SWTRIGCTRL", SWTRIGCTRL, 4),
  setting("INTSTATUS", INTSTATUS, 4),
  setting("BUSYCH", BUSYCH, 4),
  setting("PENDCH", PENDCH, 4),
  ["ACTIVE", ACTIVE, 4, Read.Live, Write.Idempotent],
  setting("BASEADDR", BASEADDR, 4),
  setting("WRBADDR", WRBADDR, 4),
];

const CMD_MASK = 3 << 24;
const CMD_SUSPEND = 1 << 24;
const CMD_RESUME = 2 << 24;
const STATUS_BUSY = 1 << 1;
const STATUS_FERR = 1 << 2;
const ABUSY = 1 << 15;

const CHANNEL_COUNT = 12;
const TRIGGER_COUNT = 64;
/** A read and a write on the bus. */
const CYCLES_PER_BEAT = 4;

/** A peripheral's request line to the DMA controller. */
export interface DmaTrigger {
  /** The running channel that waits for this trigger, with a block prepared. */
  channel(): DmaChannel | undefined;
  fire(): void;
}

/** A peripheral that hears when a program starts or stops a channel on one of its triggers. */
export interface DmaClient {
  /** Called first: a peripheral that moves bytes lazily must move those that are due. */
  catchUp?(): void;
  onDmaChange(): void;
}

/**
 * The DMA controller. A peripheral pulls beats through its trigger; a whole block that one trigger starts is moved at
 * the moment when its last beat is due.
 * Not modelled: priority levels, the bus time taken from the processor, bus errors, events and the CRC engine.
 */
export class Dmac implements Device {
  readonly state;
  readonly table: RegisterTable;
  private readonly words: Int32Array;
  private readonly registers: RegisterFile;
  private readonly channels: DmaChannel[];
  private readonly clients: (DmaClient | undefined)[] = new Array(TRIGGER_COUNT).fill(undefined);
  private readonly blockAlarm: Alarm;

  constructor(
    bus: Bus,
    private readonly events: EventQueue,
    private readonly line: InterruptLine,
  ) {
    this.words = bus.memory.allocate(REGISTER_BYTES);
    this.registers = new RegisterFile(this.words);
    const storageOf = (offset: number): Int32Array => this.words.subarray(offset >> 2);
    this.table = [
      ...REGISTERS,
      command("INTPEND", INTPEND, 2, storageOf(INTPEND)),
      setting("CHID", CHID & ~3, 4, storageOf(CHID)),
      command("CHCTRLA", CHCTRLA, 1, storageOf(CHCTRLA)),
      command("CHCTRLB", CHCTRLB, 4, storageOf(CHCTRLB)),
      command("CHINTENCLR to CHSTATUS", CHINTENCLR, 4, storageOf(CHINTENCLR)),
    ];
    // CHID has room for 16 channels; the last four never run.
    this.channels = Array.from({ length: 16 }, (_, id) => new DmaChannel(id, bus, this));
    this.blockAlarm = events.createAlarm(() => this.moveTriggeredBlock());
    this.state = {
      registers: this.registers.state,
      channels: this.channels.map((channel) => channel.state),
      /** Sets of channels, a bit for each. */
      interrupting: 0,
      triggered: 0,
      waitingByTrigger: new Uint16Array(TRIGGER_COUNT),
    };
  }

  connect(source: number, client: DmaClient): DmaTrigger {
    this.clients[source] = client;
    const channel = (): DmaChannel | undefined => {
      // One whose descriptor is invalid drops out here. Callers count on getting the same answer twice.
      for (let waiting = this.state.waitingByTrigger[source]; waiting !== 0; waiting &= waiting - 1) {
        const first = this.channels[lowestBit(waiting)];
        if (first.prepare()) return first;
      }
      return undefined;
    };
    return { channel, fire: () => this.trigger(channel()) };
  }

  writeBackAddress(channel: number): number {
    return this.registers.get(WRBADDR) + channel * DESCRIPTOR_BYTES;
  }

  onChannelChange(channel: DmaChannel): void {
    const { state } = this;
    const bit = 1 << channel.id;
    if (channel.running && this.registers.get(CTRL) & ENABLE) state.waitingByTrigger[channel.triggerSource] |= bit;
    else state.waitingByTrigger[channel.triggerSource] &= ~bit;
    this.updateInterrupt(channel);
    this.showChannels();
  }

  /** Brings the registers that show channels up to date. A handler reads several for each row of the screen. */
  showChannels(): void {
    const { words, selected } = this;
    const { enabled, ctrlb, enabledFlags, flags } = selected.state;
    const { interrupting } = this.state;
    words[INTPEND >> 2] = interrupting === 0 ? 0 : intpendOf(this.channels[lowestBit(interrupting)]);
    words[CHCTRLA >> 2] = enabled ? ENABLE : 0;
    words[CHCTRLB >> 2] = ctrlb;
    words[CHINTENCLR >> 2] = enabledFlags | (enabledFlags << 8) | (flags << 16) | (statusOf(selected) << 24);
  }

  read(offset: number): number {
    return fromWord(offset, this.readWord(offset & ~3));
  }

  write(offset: number, value: number, size: AccessSize): void {
    const channel = this.selected;
    if (offset + size - 1 === CHID) this.registers.set(CHID, (value >> (8 * (size - 1))) & 15, 1);
    else if (offset === CHINTFLAG) this.clearFlags(channel, value);
    else if ((offset & ~3) === CHCTRLB) this.writeChctrlb(channel, merged(channel.state.ctrlb, offset, value, size));
    else if (offset === CHCTRLA) this.writeChctrla(channel, value);
    else if (offset === CHINTENSET) this.enableFlags(channel, channel.state.enabledFlags | value);
    else if (offset === CHINTENCLR) this.enableFlags(channel, channel.state.enabledFlags & ~value);
    else if (offset === INTPEND) this.clearFlags(this.channels[value & 15], value >> 8);
    else if ((offset & ~3) === SWTRIGCTRL) this.triggerBySoftware(inWord(offset, value));
    else if (offset === CTRL) this.writeCtrl(value, size);
    else if (offset < (CHID & ~3)) this.registers.set(offset, value, size);
    this.showChannels();
  }

  private get selected(): DmaChannel {
    return this.channels[(this.words[CHID >> 2] >> 24) & 15];
  }

  private readWord(offset: number): number {
    switch (offset) {
      case INTSTATUS:
        return this.state.interrupting;
      case BUSYCH:
        return this.readBusyChannels();
      case PENDCH:
        return this.state.triggered;
      case ACTIVE:
        return this.readActive();
      default:
        return this.registers.get(offset);
    }
  }

  private readBusyChannels(): number {
    return this.channels.reduce((busy, channel) => (isBusy(channel) ? busy | (1 << channel.id) : busy), 0);
  }

  private readActive(): number {
    const channel = this.channels.find(isBusy);
    if (!channel) return 0;
    this.clients[channel.triggerSource]?.catchUp?.();
    return (channel.state.remaining << 16) | ABUSY | (channel.id << 8);
  }

  private writeCtrl(value: number, size: AccessSize): void {
    for (const client of this.clients) client?.catchUp?.();
    if (value & SWRST) this.registers.reset();
    else this.registers.set(CTRL, value, size);
    for (const channel of this.channels) {
      if (value & SWRST) this.resetChannel(channel);
      this.announce(channel);
    }
  }

  private writeChctrla(channel: DmaChannel, value: number): void {
    if (channel.id >= CHANNEL_COUNT || (value & ENABLE && channel.state.enabled)) return;
    this.clients[channel.triggerSource]?.catchUp?.();
    if (value & ENABLE) channel.enable(this.registers.get(BASEADDR) + channel.id * DESCRIPTOR_BYTES);
    else channel.disable();
    this.announce(channel);
    if (value & SWRST) this.resetChannel(channel);
  }

  private writeChctrlb(channel: DmaChannel, value: number): void {
    const command = value & CMD_MASK;
    const ctrlb = value & ~CMD_MASK;
    if (command === CMD_RESUME && ctrlb === channel.state.ctrlb && channel.running) {
      // The display's ring does this for every line, and the transfer under way need not hear of it.
      channel.resume();
      return;
    }
    const formerSource = channel.triggerSource;
    this.clients[formerSource]?.catchUp?.();
    this.state.waitingByTrigger[formerSource] &= ~(1 << channel.id);
    channel.state.ctrlb = ctrlb;
    if (command === CMD_RESUME) channel.resume();
    else if (command === CMD_SUSPEND) channel.suspend();
    if (formerSource !== channel.triggerSource) this.clients[formerSource]?.onDmaChange();
    this.announce(channel);
  }

  private resetChannel(channel: DmaChannel): void {
    channel.disable();
    this.onChannelChange(channel);
    channel.state.ctrlb = channel.state.flags = 0;
    this.enableFlags(channel, 0);
  }

  private announce(channel: DmaChannel): void {
    this.onChannelChange(channel);
    this.clients[channel.triggerSource]?.onDmaChange();
  }

  private clearFlags(channel: DmaChannel, flags: number): void {
    channel.state.flags &= ~flags;
    this.updateInterrupt(channel);
  }

  private enableFlags(channel: DmaChannel, flags: number): void {
    channel.state.enabledFlags = flags & 7;
    this.updateInterrupt(channel);
  }

  private updateInterrupt({ id, state: { flags, enabledFlags } }: DmaChannel): void {
    const before = this.state.interrupting;
    const after = flags & enabledFlags ? before | (1 << id) : before & ~(1 << id);
    this.state.interrupting = after;
    if ((before === 0) !== (after === 0)) this.line.set(after !== 0);
  }

  private triggerBySoftware(channels: number): void {
    for (let rest = channels & 0xffff; rest !== 0; rest &= rest - 1) {
      const channel = this.channels[lowestBit(rest)];
      const client = this.clients[channel.triggerSource];
      client?.catchUp?.();
      // A peripheral that is being fed has raised the trigger already.
      if (client && isBusy(channel)) continue;
      if (channel.running && channel.prepare()) this.trigger(channel);
    }
  }

  private trigger(channel: DmaChannel | undefined): void {
    if (!channel) return;
    if (channel.triggerAction === TRIGACT_BEAT) channel.moveBeat();
    else {
      this.state.triggered |= 1 << channel.id;
      if (this.blockAlarm.due === NEVER) this.planBlock();
    }
  }

  private planBlock(): void {
    const { triggered } = this.state;
    if (triggered === 0) this.blockAlarm.cancel();
    else this.blockAlarm.set(this.events.now + this.channels[lowestBit(triggered)].state.remaining * CYCLES_PER_BEAT);
  }

  private moveTriggeredBlock(): void {
    const channel = this.channels[lowestBit(this.state.triggered)];
    for (let beats = channel.state.remaining; beats > 0 && isBusy(channel); beats--) channel.moveBeat();
    const goesOn = channel.triggerAction === TRIGACT_TRANSACTION && channel.running && channel.prepare();
    if (!goesOn) this.state.triggered &= ~(1 << channel.id);
    this.planBlock();
  }
}

function isBusy(channel: DmaChannel): boolean {
  return channel.running && channel.state.remaining > 0;
}

function statusOf(channel: DmaChannel): number {
  return (isBusy(channel) ? STATUS_BUSY : 0) | (channel.state.fetchError ? STATUS_FERR : 0);
}

function intpendOf(channel: DmaChannel): number {
  const { flags, fetchError } = channel.state;
  return channel.id | (flags << 8) | (fetchError ? 1 << 13 : 0) | (isBusy(channel) ? 1 << 14 : 0);
}
