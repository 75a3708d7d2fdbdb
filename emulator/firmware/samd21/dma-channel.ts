import type { Bus } from "../bus/bus.ts";
import { type AccessSize, FLASH_OFFSET } from "../bus/memory.ts";

const TCMPL = 1 << 1;
const SUSP = 1 << 2;

export const TRIGACT_BEAT: number = 2;
export const TRIGACT_TRANSACTION: number = 3;

export const DESCRIPTOR_BYTES: number = 16;

/** The words of a descriptor. The first also holds BTCNT. */
const BTCTRL = 0;
const SRCADDR = 1;
const DSTADDR = 2;
const DESCADDR = 3;

/** Bits of BTCTRL. */
const VALID = 1 << 0;
const BLOCKACT_INTERRUPT = 1 << 3;
const BLOCKACT_SUSPEND = 1 << 4;
const SRCINC = 1 << 10;
const DSTINC = 1 << 11;
const STEPSEL_SOURCE = 1 << 12;

/** What a channel needs of its controller. */
export interface DmaController {
  writeBackAddress(channel: number): number;
  /** The channel has stopped, or its flags have changed. */
  onChannelChange(channel: DmaChannel): void;
  /** It has become busy. */
  showChannels(): void;
}

/** One DMA channel: walks its list of descriptors and moves their beats (datasheet 20.6.2 and 20.6.3). */
export class DmaChannel {
  readonly state = {
    ctrlb: 0,
    enabledFlags: 0,
    flags: 0,
    enabled: false,
    suspended: false,
    /** A RESUME that comes while the channel runs cancels its next suspension. */
    resumedEarly: false,
    fetchError: false,
    /** The descriptor to fetch next, and a copy of the one under way, whose beats are all moved when none remain. */
    nextDescriptor: 0,
    btctrl: 0,
    beats: 0,
    remaining: 0,
    sourceEnd: 0,
    sourceStep: 0,
    destinationEnd: 0,
    destinationStep: 0,
  };
  private moving = false;

  constructor(
    readonly id: number,
    private readonly bus: Bus,
    private readonly controller: DmaController,
  ) {}

  get running(): boolean {
    return this.state.enabled && !this.state.suspended;
  }

  get triggerSource(): number {
    return (this.state.ctrlb >> 8) & 63;
  }

  get triggerAction(): number {
    return (this.state.ctrlb >> 22) & 3;
  }

  enable(firstDescriptor: number): void {
    const { state } = this;
    state.enabled = true;
    state.suspended = state.resumedEarly = state.fetchError = false;
    state.nextDescriptor = firstDescriptor;
    state.remaining = 0;
  }

  disable(): void {
    if (this.state.enabled && this.state.remaining > 0) this.writeBack();
    this.state.enabled = false;
  }

  suspend(): void {
    if (!this.running) return;
    this.state.suspended = true;
    this.state.flags |= SUSP;
    if (this.state.remaining > 0) this.writeBack();
  }

  resume(): void {
    const { state } = this;
    state.resumedEarly = this.running;
    state.suspended = state.fetchError = false;
  }

  /** Fetches the next descriptor unless a block is under way, and says whether there are beats to move. */
  prepare(): boolean {
    if (this.state.remaining === 0) this.fetch();
    return this.state.remaining > 0;
  }

  /** Moves one beat of a prepared block. A wild address can make the beat trigger or stop its own channel. */
  moveBeat(): void {
    if (this.moving) return;
    const size = this.beatSize;
    this.moving = true;
    this.bus.write(this.destination, this.bus.read(this.source, size), size);
    this.moving = false;
    if (this.state.remaining > 0) this.advance(1);
  }

  /** Whether the block goes to this register from memory, a byte for each trigger, so that `peek` can read it. */
  feeds(register: number): boolean {
    const { sourceStep, destinationStep, destinationEnd } = this.state;
    return destinationEnd === register && destinationStep === 0 && this.bytewise(this.source, sourceStep) >= 0;
  }

  /** Whether the block comes from this register into RAM, a byte for each trigger, so that `store` can write it. */
  drains(register: number): boolean {
    const { sourceStep, destinationStep, sourceEnd } = this.state;
    const index = this.bytewise(this.destination, destinationStep);
    return sourceEnd === register && sourceStep === 0 && index >= 0 && index < FLASH_OFFSET;
  }

  /** Copies the next `count` bytes to `target[start]` onwards. They count as moved after `advance`. */
  peek(target: Uint8Array, start: number, count: number): void {
    const { bytes } = this.bus.memory;
    const index = this.bus.locate(this.source, 1);
    if (this.state.sourceStep === 0) target.fill(bytes[index], start, start + count);
    else target.set(bytes.subarray(index, index + count), start);
  }

  /** Moves `count` beats that have these values, from `values[start]` onwards. */
  store(values: Uint8Array, start: number, count: number): void {
    const { bytes } = this.bus.memory;
    const index = this.bus.locate(this.destination, 1);
    if (this.state.destinationStep === 0) bytes[index] = values[start + count - 1];
    else bytes.set(values.subarray(start, start + count), index);
    this.advance(count);
  }

  advance(beats: number): void {
    this.state.remaining -= beats;
    if (this.state.remaining === 0) this.finishBlock();
  }

  private get beatSize(): AccessSize {
    return (1 << Math.min((this.state.btctrl >> 8) & 3, 2)) as AccessSize;
  }

  private get source(): number {
    return (this.state.sourceEnd - this.state.remaining * this.state.sourceStep) | 0;
  }

  private get destination(): number {
    return (this.state.destinationEnd - this.state.remaining * this.state.destinationStep) | 0;
  }

  /** Where the rest of the block lies in memory, or -1 unless it is moved there a byte at a time, without gaps. */
  private bytewise(address: number, step: number): number {
    if (this.beatSize !== 1 || this.triggerAction !== TRIGACT_BEAT || step > 1) return -1;
    return this.bus.locate(address, step === 0 ? 1 : this.state.remaining);
  }

  private fetch(): void {
    const { state } = this;
    const { words } = this.bus.memory;
    const descriptor = this.bus.locate(state.nextDescriptor, DESCRIPTOR_BYTES) >> 2;
    const header = descriptor < 0 ? 0 : words[descriptor + BTCTRL];
    if (!(header & VALID)) {
      state.fetchError = true;
      this.suspend();
      this.controller.onChannelChange(this);
      return;
    }
    state.btctrl = header & 0xffff;
    state.beats = state.remaining = header >>> 16 || 0x10000;
    const size = this.beatSize;
    const stride = size << (state.btctrl >> 13);
    state.sourceStep = header & SRCINC ? (header & STEPSEL_SOURCE ? stride : size) : 0;
    state.destinationStep = header & DSTINC ? (header & STEPSEL_SOURCE ? size : stride) : 0;
    state.sourceEnd = words[descriptor + SRCADDR];
    state.destinationEnd = words[descriptor + DSTADDR];
    state.nextDescriptor = words[descriptor + DESCADDR];
    this.controller.showChannels();
  }

  private finishBlock(): void {
    const { state } = this;
    const last = state.nextDescriptor === 0;
    this.writeBack();
    // The library's card driver waits for TCMPL after a last block whose BLOCKACT asks for none.
    if (last || state.btctrl & BLOCKACT_INTERRUPT) state.flags |= TCMPL;
    if (last) state.enabled = false;
    else if (state.btctrl & BLOCKACT_SUSPEND) {
      if (!state.resumedEarly) this.suspend();
      state.resumedEarly = false;
    }
    this.controller.onChannelChange(this);
  }

  private writeBack(): void {
    const { state } = this;
    const { words } = this.bus.memory;
    const copy = this.bus.locate(this.controller.writeBackAddress(this.id), DESCRIPTOR_BYTES) >> 2;
    if (copy < 0 || copy >= FLASH_OFFSET >> 2) return;
    const finished = state.remaining === 0 && state.nextDescriptor === 0;
    words[copy + BTCTRL] = (state.remaining << 16) | (finished ? state.btctrl & ~VALID : state.btctrl);
    words[copy + SRCADDR] = state.sourceEnd;
    words[copy + DSTADDR] = state.destinationEnd;
    words[copy + DESCADDR] = state.nextDescriptor;
  }
}
