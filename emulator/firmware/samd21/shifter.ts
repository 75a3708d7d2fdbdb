import { type Alarm, type EventQueue, NEVER } from "../bus/event-queue.ts";
import type { DmaChannel } from "./dma-channel.ts";
import type { DmaClient, Dmac, DmaTrigger } from "./dmac.ts";
import type { RegisterFile } from "./register-file.ts";

export const DRE: number = 1 << 0;
export const TXC: number = 1 << 1;
const RXC = 1 << 2;
const ERROR = 1 << 7;

/** The shift register and the holding register ahead of it. The receiver holds as many. */
const PIPELINE_BYTES = 2;
/** How far ahead of the wire a DMA source is read: two rows of the screen, or a sector of the card. */
const READ_AHEAD_BYTES = 640;
/** What is received from a wire that nothing drives. */
const SILENCE = new Uint8Array(PIPELINE_BYTES + READ_AHEAD_BYTES).fill(0xff);

/** What lies at the far end of a SERCOM's wires. */
export interface SerialLine {
  /**
   * Takes `sent[start]` to `sent[end - 1]`, and puts what comes back at the same places in `received`.
   * Returns false, with `received` untouched, if nothing answers.
   */
  exchange(sent: Uint8Array, received: Uint8Array, start: number, end: number): boolean;
  /** The last two bytes of a DMA block are on their way. */
  onBlockEnding?(bytes: number, startCycle: number, endCycle: number): void;
}

export interface ShifterWiring {
  readonly events: EventQueue;
  readonly dmac: Dmac;
  /** The DMA trigger for a received byte. The next is that for an empty holding register. */
  readonly receiveTrigger: number;
  readonly dataAddress: number;
}

/**
 * The part of a SERCOM that moves bytes. It works lazily: bytes cross the wire when somebody looks, or when an alarm
 * says that a DMA block or an interrupt is due, and those that are due together cross as one block.
 */
export class Shifter implements DmaClient {
  readonly state = {
    /** 0 while the SERCOM is off. */
    cyclesPerByte: 0,
    receiving: false,
    /** From `head` on: the byte that is shifting, the one that is held, and those read ahead from a DMA source. */
    outgoing: new Uint8Array(PIPELINE_BYTES + READ_AHEAD_BYTES),
    head: 0,
    queued: 0,
    shiftEndCycle: NEVER,
    /** Received bytes, the oldest lowest. */
    received: 0,
    receivedCount: 0,
    overflowed: false,
  };
  private readonly incoming = new Uint8Array(PIPELINE_BYTES + READ_AHEAD_BYTES);
  private readonly events: EventQueue;
  private readonly dataAddress: number;
  private readonly receiveDma: DmaTrigger;
  private readonly transmitDma: DmaTrigger;
  private readonly alarm: Alarm;
  /** Set while a DMA beat that this asked for reaches DATA. */
  private serving = false;

  constructor(
    { events, dmac, receiveTrigger, dataAddress }: ShifterWiring,
    private readonly registers: RegisterFile,
    private readonly line: SerialLine,
  ) {
    this.events = events;
    this.dataAddress = dataAddress;
    this.receiveDma = dmac.connect(receiveTrigger, this);
    this.transmitDma = dmac.connect(receiveTrigger + 1, this);
    this.alarm = events.createAlarm(() => this.catchUp());
  }

  /** An idle transmitter counts as complete, so that a program may wait for TXC before its first byte. */
  start(cyclesPerByte: number): void {
    this.state.cyclesPerByte = cyclesPerByte;
    this.registers.raise(TXC);
    this.settle();
  }

  /** Drops whatever is on its way in or out. */
  stop(): void {
    const { state } = this;
    state.cyclesPerByte = state.queued = state.receivedCount = 0;
    state.shiftEndCycle = NEVER;
    state.overflowed = false;
    this.settle();
  }

  /** A byte that is written while the holding register is full is lost. */
  send(byte: number): void {
    const { state } = this;
    if (state.cyclesPerByte === 0 || state.queued >= PIPELINE_BYTES) return;
    if (state.queued === 0) state.shiftEndCycle = this.events.now + state.cyclesPerByte;
    this.rewind();
    state.outgoing[state.queued++] = byte;
    this.registers.setFlags(TXC, 0);
    this.settle();
  }

  /** With nothing new to read, gives the last byte again. */
  receive(): number {
    const { state } = this;
    const byte = state.received & 0xff;
    if (state.receivedCount === 0) return byte;
    if (--state.receivedCount > 0) state.received >>= 8;
    this.settle();
    return byte;
  }

  catchUp(): void {
    const { state } = this;
    while (state.shiftEndCycle <= this.events.now && !this.serving) {
      const due = Math.floor((this.events.now - state.shiftEndCycle) / state.cyclesPerByte) + 1;
      this.shift(Math.min(due, this.bytesUntilChange()) | 0);
      this.settle();
    }
  }

  onDmaChange(): void {
    // What was read ahead may belong to a channel that has stopped.
    this.state.queued = Math.min(this.state.queued, PIPELINE_BYTES);
    this.settle();
  }

  /** Lets the DMA do what it can, then brings the flags and the alarm up to date. */
  settle(): void {
    if (this.serving) return;
    const { state, registers } = this;
    const on = state.cyclesPerByte > 0;
    const hasDma = on && this.serveDma();
    registers.setFlags(DRE | RXC, (on && state.queued < PIPELINE_BYTES ? DRE : 0) | (state.receivedCount ? RXC : 0));
    if (hasDma || registers.state.enabled !== 0) {
      this.alarm.set(state.shiftEndCycle + (this.bytesUntilChange() - 1) * state.cyclesPerByte);
    } else if (this.alarm.due !== NEVER) this.alarm.cancel();
  }

  /** Says whether a channel still waits on this SERCOM. */
  private serveDma(): boolean {
    const { state, receiveDma, transmitDma } = this;
    if (!receiveDma.channel() && !transmitDma.channel()) return false;
    this.serving = true;
    for (let held = state.receivedCount; held > 0; held--) receiveDma.fire();
    for (let free = PIPELINE_BYTES - state.queued; free > 0; free--) transmitDma.fire();
    this.serving = false;
    const source = transmitDma.channel();
    if (state.queued === PIPELINE_BYTES && source?.feeds(this.dataAddress)) this.readAhead(source);
    return source !== undefined || receiveDma.channel() !== undefined;
  }

  private readAhead(source: DmaChannel): void {
    const count = Math.min(source.state.remaining, READ_AHEAD_BYTES);
    this.rewind();
    source.peek(this.state.outgoing, PIPELINE_BYTES, count);
    this.state.queued += count;
  }

  /** Moves the bytes in the two registers to the front of `outgoing`. */
  private rewind(): void {
    const { outgoing, head, queued } = this.state;
    for (let i = 0; i < queued; i++) outgoing[i] = outgoing[head + i];
    this.state.head = 0;
  }

  /** How many bytes can cross the wire before the processor or a DMA channel has anything to notice. */
  private bytesUntilChange(): number {
    const readAhead = this.state.queued - PIPELINE_BYTES;
    if (readAhead <= 1 || (this.registers.state.enabled & RXC && this.state.receivedCount === 0)) return 1;
    const sink = this.receiveDma.channel();
    if (!sink) return readAhead;
    return sink.drains(this.dataAddress) ? Math.min(readAhead, sink.state.remaining) : 1;
  }

  private shift(count: number): void {
    const { state } = this;
    const { head } = state;
    const source = state.queued > PIPELINE_BYTES ? this.transmitDma.channel() : undefined;
    const answered = this.line.exchange(state.outgoing, this.incoming, head, head + count);
    state.head += count;
    state.queued -= count;
    state.shiftEndCycle = state.queued > 0 ? state.shiftEndCycle + count * state.cyclesPerByte : NEVER;
    if (state.queued === 0) this.registers.raise(TXC);
    if (state.receiving) this.keep(answered ? this.incoming : SILENCE, head, count);
    if (source) this.advance(source, count);
  }

  private advance(source: DmaChannel, count: number): void {
    const { beats, remaining } = source.state;
    if (remaining === count) {
      const endCycle = this.state.shiftEndCycle + this.state.cyclesPerByte;
      this.line.onBlockEnding?.(beats, endCycle - beats * this.state.cyclesPerByte, endCycle);
    }
    source.advance(count);
  }

  private keep(incoming: Uint8Array, start: number, count: number): void {
    const { state } = this;
    const sink = count > 1 ? this.receiveDma.channel() : undefined;
    if (sink) {
      sink.store(incoming, start, count);
      return;
    }
    const kept = Math.min(count, PIPELINE_BYTES - state.receivedCount);
    for (let i = start; i < start + kept; i++) {
      state.received = state.receivedCount++ === 0 ? incoming[i] : (state.received & 0xff) | (incoming[i] << 8);
    }
    if (kept < count) {
      state.overflowed = true;
      this.registers.raise(ERROR);
    }
  }
}
