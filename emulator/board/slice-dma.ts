import { type Clock, CYCLES_PER_MS } from "./clock.ts";
import type { MachineOptions, PanelTransfer } from "./machine.ts";
import { bytesOf, type St7735 } from "./st7735.ts";

/** At 24 MHz a byte takes 16 processor cycles. */
export const CYCLES_PER_BYTE: number = 16;
/** The library keeps one block running and two queued. */
const SLOT_COUNT = 3;

export interface DmaObserver extends Pick<MachineOptions, "compareBytes"> {
  /** Times count from reset. */
  onTransfer?(transfer: PanelTransfer): void;
  /** These rows were changed in their buffer after `send`. Asking for this costs a copy of each transfer. */
  onMisuse?(firstRow: number, lastRow: number): void;
  /** Whether to look for misuse of the transfer that is being queued. Without this, every one is checked. */
  wantsCheck?(): boolean;
}

interface Slot {
  pixels: Uint16Array;
  count: number;
  endCycle: number;
  /** Whether `asSent` holds a copy to compare with. */
  checked: boolean;
  asSent: Uint16Array;
}

/**
 * Carries a cart's pixel buffers to the panel at bus speed. A cart's own code takes no emulated time, so a buffer is
 * read when its transfer is waited for, and whatever was written to it by then shows.
 * Not modelled: the gaps between blocks.
 */
export class SliceDma {
  private readonly slots: Slot[] = Array.from({ length: SLOT_COUNT }, () => ({
    pixels: new Uint16Array(0),
    count: 0,
    endCycle: 0,
    checked: false,
    asSent: new Uint16Array(0),
  }));
  private oldest = 0;
  private queued = 0;
  private busFreeCycle = 0;

  constructor(
    private readonly clock: Clock,
    private readonly panel: St7735,
    private readonly observer: DmaObserver = {},
  ) {}

  /** Queues the first `count` byte-swapped pixels. Returns at once, unless all three slots are taken. */
  send(pixels: Uint16Array, count: number): void {
    if (this.queued === SLOT_COUNT) this.finishOldest();
    if (this.queued === 0) this.busFreeCycle = this.clock.state.cycles;
    this.busFreeCycle += count * 2 * CYCLES_PER_BYTE;
    const slot = this.slots[(this.oldest + this.queued++) % SLOT_COUNT];
    slot.pixels = pixels;
    slot.count = count;
    slot.endCycle = this.busFreeCycle;
    slot.checked = this.observer.onMisuse !== undefined && (this.observer.wantsCheck?.() ?? true);
    if (slot.checked) {
      if (slot.asSent.length < pixels.length) slot.asSent = new Uint16Array(pixels.length);
      slot.asSent.set(pixels);
    }
  }

  /** Lets time pass until every queued transfer has reached the panel. */
  wait(): void {
    while (this.queued > 0) this.finishOldest();
  }

  private finishOldest(): void {
    const slot = this.slots[this.oldest];
    const { panel, observer } = this;
    this.oldest = (this.oldest + 1) % SLOT_COUNT;
    this.queued--;
    this.clock.advanceTo(slot.endCycle);
    if (slot.checked) this.reportChanges(slot);
    const transfer = observer.onTransfer && this.describe(slot);
    panel.writePixels(slot.pixels, slot.count);
    if (transfer) observer.onTransfer?.(transfer);
  }

  private describe({ count, endCycle }: Slot): PanelTransfer {
    return {
      startMs: (endCycle - count * 2 * CYCLES_PER_BYTE) / CYCLES_PER_MS,
      endMs: endCycle / CYCLES_PER_MS,
      firstRow: this.panel.rowAhead(0),
      lastRow: this.panel.rowAhead(count - 1),
      bytes: count * 2,
    };
  }

  private reportChanges({ pixels, asSent, count }: Slot): void {
    if (this.observer.compareBytes?.(bytesOf(pixels, count), bytesOf(asSent, count)) === 0) return;
    let first = 0;
    while (first < count && pixels[first] === asSent[first]) first++;
    if (first === count) return;
    let last = count - 1;
    while (pixels[last] === asSent[last]) last--;
    this.observer.onMisuse?.(this.panel.rowAhead(first), this.panel.rowAhead(last));
  }
}
